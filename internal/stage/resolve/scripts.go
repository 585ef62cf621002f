package resolve

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// checkEntities checks scripts and network settings.
func (r *resolver) checkEntities(entities []Entity) {
	for i := range entities {
		e := &entities[i]
		spec, n := e.Spec, &r.nodes[e.Node]
		if !spec.checked { // places inside the node stay relative, so the result serves every node with the spec
			spec.checked = true
			r.checkScripts(spec.Settings, spec.Scripts, &spec.problems)
			r.checkNetwork(spec, &spec.problems)
		}
		for _, d := range spec.problems {
			d.Place, d.Entity = n.Locate(d.Place), n.Path
			*r.diags = append(*r.diags, d)
		}
		if spec.Network {
			r.checkOwnedChildren(e)
		}
	}
}

// checkRooms checks the scripts and the network settings of rooms and assets.
func (r *resolver) checkRooms() {
	if r.IsTemplate {
		return
	}
	for _, room := range r.Rooms {
		for _, group := range []*keys.Key{keys.RoomScripts, keys.PlayerScripts} {
			r.checkScripts(room.Settings, r.Project.Scripts.Attached(room.Settings, group), r.diags)
		}
		checkRoomPredictors(room.Settings, r.diags)
		checkSynced(room.Settings, keys.RoomSynced, r.diags)
		checkSynced(room.Settings, keys.PlayerSynced, r.diags)
	}
	for _, asset := range r.Project.Scripts.Assets {
		if asset.Script != nil {
			r.checkScripts(asset.Settings, []*scripts.Script{asset.Script}, r.diags)
		}
	}
}

func (r *resolver) checkScripts(settings keys.Set, attached []*scripts.Script, diags *diag.List) {
	for _, script := range attached {
		if script.Requires == nil && script.Checked == nil {
			continue
		}
		attach := &settings[slices.IndexFunc(settings, func(s keys.Setting) bool { return s.Key.Script == script.Keys.Script })]
		for _, name := range script.Requires {
			if !slices.ContainsFunc(attached, func(s *scripts.Script) bool { return s.Is(name) }) && r.Project.Scripts.Script(name) != nil {
				diags.Add(diag.MissingScript, attach.Place(), "%s needs the script %s beside it", script.Name, name).Fix("attach %s too", name)
			}
		}
		for _, k := range script.Checked {
			if k.Type == nil {
				if !settings.Has(k) {
					diags.Add(diag.MissingKey, attach.Place(), "%s is required", k.Path).Fix("set it to %s", k.Field.Type)
				}
				continue
			}
			s := settings.Get(k)
			if k.Field.Required && (s == nil || isNoRef(s.Value)) && !slices.ContainsFunc(settings, func(s keys.Setting) bool { return s.Failed && s.Key.Script == k.Script }) {
				diags.Add(diag.MissingKey, attach.Place(), "%s is required", k.Path).Fix("set it to %s", k.Type)
			}
			if s == nil {
				s = &keys.Setting{Key: k, Value: k.Default, Origin: attach.Origin, Node: attach.Node}
			}
			k.Type.Refs(s.Value, func(t *value.Type, ref value.Ref) {
				ref.Node = cmp.Or(ref.Node, s.Node)
				r.checkRef(s, t, ref, diags)
			})
		}
	}
}

func isNoRef(v any) bool {
	ref, ok := v.(value.Ref)
	return ok && ref.Target == ""
}

func (r *resolver) checkRef(s *keys.Setting, t *value.Type, ref value.Ref, diags *diag.List) {
	place := func() diag.Place { return s.Origin.Doc.Place(ref.Node) }
	switch t.Kind {
	case value.EntityRef:
		r.checkEntityRef(s, t, ref, diags)
	case value.PrefabRef:
		if names := r.Project.PrefabNames(); !slices.Contains(names, ref.Target) {
			diags.Add(diag.UnknownName, place(), "%s: there is no prefab %q", s.Path(), ref.Target).Fix("%s", text.Suggest(ref.Target, names, "declare it under `prefabs` in ksbuild.yaml"))
		}
	default:
		names := r.AssetNames(t)
		if asset := r.Project.Scripts.Asset(ref.Target); asset == nil {
			diags.Add(diag.UnknownName, place(), "%s: there is no asset %q", s.Path(), ref.Target).Fix("%s", text.Suggest(ref.Target, names, "declare it under `assets` in ksbuild.yaml"))
		} else if asset.Script != nil && !slices.Contains(names, ref.Target) {
			diags.Add(diag.BadReference, place(), "%s: the asset %q has the type %s, not %s", s.Path(), ref.Target, asset.Script.Name, t.Target).Fix("%s", text.Suggest("", names, "declare an asset of that type"))
		}
	}
}

// AssetNames returns the assets that a reference of a type may name.
func (s *Scene) AssetNames(t *value.Type) (names []string) {
	for _, asset := range s.Project.Scripts.Assets {
		if t.Target == "" || asset.Script.Is(t.Target) {
			names = append(names, asset.Name)
		}
	}
	slices.Sort(names)
	return names
}

// Accepts reports whether a reference of a type may name an entity.
func (s *Scene) Accepts(t *value.Type, e *Entity) bool {
	return !e.ClientOnly && (t.Target == "" || slices.ContainsFunc(e.Spec.Scripts, func(script *scripts.Script) bool { return script.Is(t.Target) }))
}

func (r *resolver) checkEntityRef(s *keys.Setting, t *value.Type, ref value.Ref, diags *diag.List) {
	node, ok := r.lookup(graph.None, s, ref, diags)
	if !ok {
		return
	}
	e := r.EntityAt(node)
	if e != graph.None && r.Accepts(t, &r.Entities[e]) {
		r.Targets[ref.Target] = e
		return
	}
	refuse := func(why string) *diag.Diagnostic {
		return diags.Add(diag.BadReference, s.Origin.Doc.Place(ref.Node), "%s: %q %s", s.Path(), ref.Target, why)
	}
	switch owner := r.Owner[node]; {
	case r.Sidecar.Broken: // it may hold what is missing
	case r.Flawed[node] && e == graph.None: // the refused setting may be what makes it an entity
	case owner == Hidden:
		refuse("is left out of the scene")
	case e == graph.None && owner != graph.None:
		refuse("is not an entity").Fix("refer to %q, which it is part of, or give it a body", r.nodes[r.Entities[owner].Node].Path)
	case e == graph.None:
		refuse("is not an entity").Fix("give it `body: static`")
	case r.Entities[e].ClientOnly:
		refuse("exists only on clients")
	default:
		refuse("has no script "+t.Target).Fix("attach %s to it, or refer to an entity that has it", t.Target)
	}
}
