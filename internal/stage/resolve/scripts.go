package resolve

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/value"
)

// checkEntity checks scripts and network settings.
func (r *resolver) checkEntity(e *Entity) {
	spec, n := e.Spec, &r.nodes[e.Node]
	if !spec.checked { // places inside the node stay relative, so the result serves every node with the spec
		spec.checked = true
		r.checkScripts(spec.Settings, spec.Scripts, &spec.problems)
		r.checkNetwork(spec, &spec.problems)
	}
	for _, d := range spec.problems {
		d.Place = n.Locate(d.Place)
		d.Entity = n.Path
		*r.diags = append(*r.diags, d)
	}
	if spec.Network {
		r.checkOwnedChildren(e)
		r.checkLayerNames(e)
	}
}

// checkRooms checks the scripts and the network settings of rooms and assets.
func (r *resolver) checkRooms() {
	registry := r.declared.Project.Scripts
	for _, room := range r.declared.Rooms {
		for _, group := range []*keys.Key{keys.RoomScripts, keys.PlayerScripts} {
			r.checkScripts(room.Settings, registry.Attached(room.Settings, group), r.diags)
		}
		checkRoomPredictors(room.Settings, r.diags)
		checkSynced(room.Settings, keys.RoomSynced, r.diags)
		checkSynced(room.Settings, keys.PlayerSynced, r.diags)
	}
	for _, asset := range registry.Assets {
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
		first := slices.IndexFunc(settings, func(s keys.Setting) bool { return s.Key.Script == script.Keys.Script })
		attach := &settings[first]
		for _, name := range script.Requires {
			isDeclared := r.declared.Project.Scripts.Script(name) != nil
			if isDeclared && !hasScript(attached, name) {
				diags.Add(diag.MissingScript, attach.Place(), "%s needs the script %s beside it", script.Name, name).
					Fix("attach %s too", name)
			}
		}
		for _, k := range script.Checked {
			r.checkProperty(settings, k, attach, diags)
		}
	}
}

// hasScript reports whether a script of a type, or of one derived from it, is attached.
func hasScript(attached []*scripts.Script, name string) bool {
	return slices.ContainsFunc(attached, func(s *scripts.Script) bool { return s.Is(name) })
}

// checkProperty checks a property that is required or holds references. attach is the setting that attached its script.
func (r *resolver) checkProperty(settings keys.Set, k *keys.Key, attach *keys.Setting, diags *diag.List) {
	if isStruct := k.Type == nil; isStruct {
		if !settings.Has(k) {
			diags.Add(diag.MissingKey, attach.Place(), "%s is required", k.Path).Fix("set it to %s", k.Field.Type)
		}
		return
	}
	s := settings.Get(k)
	if k.Field.Required && (s == nil || isNoRef(s.Value)) {
		// A key of the script that was refused may have been meant for this property.
		wasRefused := slices.ContainsFunc(settings, func(s keys.Setting) bool { return s.Failed && s.Key.Script == k.Script })
		if !wasRefused {
			diags.Add(diag.MissingKey, attach.Place(), "%s is required", k.Path).Fix("set it to %s", k.Type)
		}
	}
	if s == nil {
		s = &keys.Setting{Key: k, Value: k.Default, Origin: attach.Origin, Node: attach.Node}
	}
	k.Type.Refs(s.Value, func(t *value.Type, ref value.Ref) {
		ref.Node = cmp.Or(ref.Node, s.Node)
		r.checkRef(s, t, ref, diags)
	})
}
