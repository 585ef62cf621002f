package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
)

func isNoRef(v any) bool {
	ref, ok := v.(value.Ref)
	return ok && ref.Target == ""
}

// reportRef adds a diagnostic about one reference in a setting.
func reportRef(diags *diag.List, code *diag.Code, s *keys.Setting, ref value.Ref, format string, args ...any) *diag.Diagnostic {
	return diags.Add(code, s.Origin.Doc.Place(ref.Node), "%s: %s", s.Path(), fmt.Sprintf(format, args...))
}

func (r *resolver) checkRef(s *keys.Setting, t *value.Type, ref value.Ref, diags *diag.List) {
	switch t.Kind {
	case value.EntityRef:
		r.checkEntityRef(s, t, ref, diags)
	case value.PrefabRef:
		if prefabs := &r.declared.Prefabs; prefabs.Find(ref.Target) == nil {
			reportRef(diags, diag.UnknownName, s, ref, "there is no prefab %q", ref.Target).Fix("%s", prefabs.Suggest(ref.Target))
		}
	case value.ClipRef:
		r.checkClipRef(s, ref, diags)
	default:
		r.checkAssetRef(s, t, ref, diags)
	}
}

func (r *resolver) checkAssetRef(s *keys.Setting, t *value.Type, ref value.Ref, diags *diag.List) {
	registry := r.declared.Project.Scripts
	asset, suitable := registry.Asset(ref.Target), registry.AssetNames(t)
	switch {
	case asset == nil:
		reportRef(diags, diag.UnknownName, s, ref, "there is no asset %q", ref.Target).
			Fix("%s", text.Suggest(ref.Target, suitable, "declare it under `assets` in ksbuild.yaml"))
	case asset.Script != nil && !slices.Contains(suitable, ref.Target):
		reportRef(diags, diag.BadReference, s, ref, "the asset %q has the type %s, not %s", ref.Target, asset.Script.Name, t.Target).
			Fix("%s", text.Suggest("", suitable, "declare an asset of that type"))
	}
}

// Suits reports whether a reference of a type may name the entity.
func (e *Entity) Suits(t *value.Type) bool {
	hasItsScript := t.Target == "" || hasScript(e.Spec.Scripts, t.Target)
	return e.Existence != ClientOnly && hasItsScript && (!t.NeedsCurve || e.Spec.Curve)
}

func (r *resolver) checkEntityRef(s *keys.Setting, t *value.Type, ref value.Ref, diags *diag.List) {
	node, ok := r.lookup(graph.None, s, ref, diags)
	if !ok {
		return
	}
	e, owner := r.EntityAt(node), r.Owner[node]
	if e != graph.None && r.Entities[e].Suits(t) {
		r.Targets[ref.Target] = e
		return
	}
	refuse := func(why string) *diag.Diagnostic {
		return reportRef(diags, diag.BadReference, s, ref, "%q %s", ref.Target, why)
	}
	switch {
	case r.authored.HasBrokenSidecar(): // it may hold what is missing
	case e == graph.None && r.Flawed(node): // the refused setting may be what makes it an entity
	case owner == LeftOut:
		refuse("is left out of the scene").Fix("`ksbuild explain` on it shows what leaves it out, such as `ignore`")
	case t.NeedsCurve && !r.Spec(node).Curve:
		refuse("is not a curve").Fix("%s", r.suggestCurve(ref.Target))
	case owner == graph.None:
		refuse("is not an entity").Fix("give it `body: static`")
	case e == graph.None:
		refuse("is not an entity").Fix("refer to %q, which it is part of, or give it a body", r.nodes[r.Entities[owner].Node].Path)
	case r.Entities[e].Existence == ClientOnly:
		refuse("exists only on clients").Fix("remove its %s, or refer to an entity that the server has", keys.Existence.Path)
	default:
		refuse("has no script "+t.Target).Fix("attach %s to it, or refer to an entity that has it", t.Target)
	}
}

// suggestCurve returns a fix for a reference to a node without a curve.
func (r *resolver) suggestCurve(target string) string {
	const mostListed = 5
	var curves []string
	for i := 0; i < len(r.Entities) && len(curves) < mostListed; i++ {
		if e := &r.Entities[i]; e.Spec.Curve {
			curves = append(curves, r.nodes[e.Node].Path)
		}
	}
	if len(curves) == 0 {
		return "set `curve: true` on it"
	}
	return "set `curve: true` on it, or " + text.Suggest(target, curves, "")
}

// lookup returns the node that a reference names: by path, by a unique name, or
// by former path. It reports a reference that dangles or depends on order.
// from is the node that has the setting, or graph.None.
func (r *resolver) lookup(from int32, s *keys.Setting, ref value.Ref, diags *diag.List) (int32, bool) {
	report := func(code *diag.Code, format string, args ...any) *diag.Diagnostic {
		d := reportRef(diags, code, s, ref, format, args...)
		if from != graph.None {
			d.Place = r.nodes[from].Locate(d.Place)
			d.Entity = r.nodes[from].Path
		}
		return d
	}
	i, ok := r.Graph.ByPath(ref.Target)
	if !ok && ref.Relative != "" {
		report(diag.UnknownNode, "%q leads to %q, and no node has that path", ref.Relative, ref.Target).
			Fix("%s", cmp.Or(r.Graph.Suggest(ref.Target), "../NAME is a sibling of this node, and ./NAME a child"))
		return graph.None, false
	}
	if !ok {
		named := r.authored.Named(ref.Target)
		if len(named) == 1 {
			return named[0], true
		}
		if len(named) > 1 {
			some := r.Graph.Paths(named[:min(len(named), 5)])
			report(diag.UnknownNode, "%d nodes are named %q", len(named), ref.Target).Fix("use a path: %s", text.Or(some))
			return graph.None, false
		}
		i, ok = r.authored.Find(ref.Target)
	}
	if !ok && author.IsRelative(ref.Target) {
		report(diag.UnknownNode, "%q leads to no node of the scene", ref.Target).
			Fix("use a full path; a relative one works only in a node's own settings, and cannot leave a prefab")
		return graph.None, false
	}
	if !ok {
		report(diag.UnknownNode, "no node has the path or the name %q", ref.Target).
			Fix("%s", cmp.Or(r.Graph.Suggest(ref.Target), "use a node's path, or its name if that is unique"))
		return graph.None, false
	}
	if r.nodes[i].Positional && !ref.Exact {
		report(diag.UnstablePath, "%q depends on the order of nodes in the file", ref.Target)
	}
	return i, true
}
