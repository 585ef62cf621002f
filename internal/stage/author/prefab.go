package author

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// derive returns a scene like s for another graph, with no settings yet.
func (s *Scene) derive(g *graph.Graph) *Scene {
	out := *s
	out.Graph, out.Follow, out.Profiles = g, nil, []keys.Set{nil}
	count := len(g.Nodes)
	out.Profile, out.Adopted, out.Adopter, out.Flawed = make([]int32, count), make([]bool, count), make([]bool, count), make([]bool, count)
	return &out
}

func (s *Scene) addProfile(settings keys.Set) int32 {
	if len(settings) == 0 {
		return 0
	}
	s.Profiles = append(s.Profiles, settings)
	return int32(len(s.Profiles) - 1)
}

func (s *Scene) copyMarks(i int32, from *Scene, j int32) {
	s.Adopted[i], s.Adopter[i], s.Flawed[i] = from.Adopted[j], from.Adopter[j], s.Flawed[i] || from.Flawed[j]
}

// Template returns a prefab made from a node of s or, for graph.None, from all its roots.
// Its root is node 0, with the declaration's settings on top.
func (s *Scene) Template(prefab *project.Prefab, root int32, diags *diag.List) *Scene {
	g, origins := s.Graph.Extract(root, graph.Group(s.Source.Path, prefab.Name), diags)
	out := s.derive(g)
	out.IsTemplate, out.unplaced = true, nil
	for i, origin := range origins {
		if origin.Node != graph.None {
			settings := s.located(origin.Node)
			if i == 0 { // these keep the root out of the scene that it is drawn in
				settings = slices.DeleteFunc(settings, func(s keys.Setting) bool { return s.Key == keys.Ignore || s.Key == keys.DefinePrefab })
			}
			moved, _ := s.rebase(settings, root, out, 0)
			out.Profile[i] = out.addProfile(moved)
			out.copyMarks(int32(i), s, origin.Node)
		}
	}
	out.checkNames(prefab.Set, diags)
	out.Profile[0] = out.addProfile(concat(out.Settings(0), prefab.Set))
	return out
}

// located returns a copy of a node's settings whose places no longer depend on the node.
func (s *Scene) located(node int32) keys.Set {
	settings := slices.Clone(s.Settings(node))
	for i := range settings {
		if origin := *settings[i].Origin; origin.Doc.File == "" {
			place := s.Graph.Nodes[node].Locate(diag.Place{Pointer: origin.Doc.Pointer})
			origin.Doc = &tree.Doc{File: place.File, Pointer: place.Pointer, Same: origin.Doc}
			settings[i].Origin = &origin
		}
	}
	return settings
}

// rebase returns settings whose references to the nodes at and below root name
// their copies in another scene, where that subtree starts at node at. With
// graph.None for root, at is the parent of the copies.
func (s *Scene) rebase(settings keys.Set, root int32, to *Scene, at int32) (out keys.Set, changed bool) {
	end := int32(len(s.Graph.Nodes))
	if root != graph.None {
		end = s.Graph.Nodes[root].End
	}
	inside := func(i int32) bool { return i >= root && i < end }
	move := func(t *value.Type, ref value.Ref) value.Ref {
		if t.Kind != value.EntityRef {
			return ref
		}
		i, ok := s.Find(ref.Target)
		if named := slices.DeleteFunc(slices.Clone(s.Graph.ByName(ref.Target)), func(i int32) bool { return !inside(i) }); len(named) == 1 && (!ok || !inside(i)) {
			i, ok = named[0], true
		}
		if ok && inside(i) {
			ref.Target, ref.Exact, changed = to.Graph.Nodes[at+i-root].Path, true, true
		}
		return ref
	}
	out = slices.Clone(settings)
	for i := range out {
		if target, ok := out[i].Value.(int32); ok && out[i].Key == keys.StandsFor {
			if out[i].Value, changed = at+target-root, true; !inside(target) {
				out[i].Value = int32(graph.None)
			}
		} else if out[i].Key.Type.HasRefs() {
			out[i].Value = out[i].Key.Type.MapRefs(out[i].Value, move)
		}
	}
	return out, changed
}

// Expand returns s with the nodes of each instance's prefab, or nil past a limit.
// template returns the prefab with a name, or nil if it has reported why not.
func (s *Scene) Expand(template func(name string, at diag.Place, node string) *Scene, diags *diag.List) *Scene {
	templates, found := make([]*Scene, len(s.Graph.Nodes)), false
	for i := range int32(len(templates)) {
		if at := s.Settings(i).Get(keys.Prefab); at != nil && at.Value != "" {
			templates[i] = template(at.Value.(string), s.Place(i, at), s.Graph.Nodes[i].Path)
			s.Flawed[i], found = s.Flawed[i] || templates[i] == nil, found || templates[i] != nil
		}
	}
	if !found {
		return s
	}
	g, origins := s.Graph.Graft(func(i int32) *graph.Graph {
		if templates[i] == nil {
			return nil
		}
		return templates[i].Graph
	}, diags)
	if g == nil {
		return nil
	}
	out, moved := s.derive(g), make([]int32, len(templates))
	out.Profiles = slices.Clone(s.Profiles)
	for i, origin := range origins {
		if origin.Node != graph.None {
			moved[origin.Node] = int32(i)
		}
	}
	type pair struct {
		template     *Scene
		inner, outer int32
	}
	shared := map[pair]int32{}
	for i, origin := range origins {
		i, own := int32(i), int32(0)
		if origin.Node != graph.None {
			own = s.Profile[origin.Node]
			out.copyMarks(i, s, origin.Node)
			if target, ok := s.Profiles[own].Value(keys.StandsFor).(int32); ok && target != graph.None {
				setting := *s.Profiles[own].Get(keys.StandsFor)
				setting.Value = moved[target]
				own = out.addProfile(append(slices.Clone(s.Profiles[own]), setting))
			}
			if parent := s.Graph.Nodes[origin.Node].Parent; s.Adopted[origin.Node] && templates[parent] != nil {
				g.Nodes[i].HasMesh, out.Adopted[i] = false, false // an instance's own mesh is a placeholder
			}
		}
		if out.Profile[i] = own; origin.Inner == graph.None {
			continue
		}
		t := templates[origins[origin.Root].Node]
		out.copyMarks(i, t, origin.Inner)
		key := pair{t, origin.Inner, own}
		p, ok := shared[key]
		if !ok {
			inner, perInstance := t.rebase(t.Settings(origin.Inner), 0, out, origin.Root)
			inner = slices.DeleteFunc(inner, func(s keys.Setting) bool { return s.Key == keys.ID }) // it is local to the prefab
			if p = out.addProfile(concat(inner, out.Profiles[own])); !perInstance {
				shared[key] = p
			}
		}
		out.Profile[i] = p
	}
	return out
}
