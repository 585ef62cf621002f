package author

import (
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// IsRelative reports whether a path starts from the node that has it, as ./Handle and ../Door do.
func IsRelative(path string) bool {
	if path == "" || path[0] != '.' {
		return false
	}
	first, _, _ := strings.Cut(path, "/")
	return first == "." || first == ".."
}

// needsAnchor reports whether what a reference means can depend on the node that has it.
func needsAnchor(t *value.Type, ref value.Ref) bool {
	isAnchored := ref.Exact || ref.Relative != ""
	return t.Kind == value.EntityRef && !isAnchored && (ref.Object || IsRelative(ref.Target))
}

func settingNeedsAnchor(s *keys.Setting) (needs bool) {
	if s.Key.Type.HasRefs() {
		s.Key.Type.Refs(s.Value, func(t *value.Type, ref value.Ref) { needs = needs || needsAnchor(t, ref) })
	}
	return needs
}

func anyNeedsAnchor(settings keys.Set) bool {
	for i := range settings {
		if settingNeedsAnchor(&settings[i]) {
			return true
		}
	}
	return false
}

// anchorReferences turns the references that depend on their node into full paths. Copies
// of a kit share their settings until then, and later stages need not know whose they read.
func (s *Scene) anchorReferences() {
	needs := make([]bool, len(s.Profiles))
	for p, settings := range s.Profiles {
		needs[p] = anyNeedsAnchor(settings)
	}
	if !slices.Contains(needs, true) {
		return
	}
	for i := range int32(len(s.Nodes)) {
		if node := &s.Nodes[i]; needs[node.Profile] {
			node.Profile = s.addProfile(s.anchored(i, s.Settings(i)))
		}
	}
}

// anchored returns a copy of a node's settings with full paths.
// A reference that has none is left for resolve to report.
func (s *Scene) anchored(node int32, settings keys.Set) keys.Set {
	if n := &s.Graph.Nodes[node]; n.Instance > 0 { // the settings were written for the node that lists it
		node = n.Parent
	}
	anchor := func(t *value.Type, ref value.Ref) value.Ref {
		switch {
		case !needsAnchor(t, ref):
			return ref
		case ref.Object:
			return s.anchorObject(node, ref)
		}
		return s.anchorPath(node, ref)
	}
	settings = slices.Clone(settings)
	for i := range settings {
		if setting := &settings[i]; settingNeedsAnchor(setting) {
			setting.Value = setting.Key.Type.MapRefs(setting.Value, anchor)
		}
	}
	return settings
}

func (s *Scene) anchorPath(from int32, ref value.Ref) value.Ref {
	g := s.Graph
	if _, isPath := g.ByPath(ref.Target); isPath || len(g.ByName(ref.Target)) > 0 {
		return ref // some node is really called that
	}
	base, rest := from, ref.Target
	for IsRelative(rest) {
		var step string
		step, rest, _ = strings.Cut(rest, "/")
		if step == "." {
			continue
		}
		if base == graph.None {
			return ref
		}
		base = g.Nodes[base].Parent
	}
	path := rest
	if base != graph.None {
		path = g.Nodes[base].Path
		if rest != "" {
			path += "/" + rest
		}
		ref.Exact = g.Nodes[base].Positional // the order of the nodes above does not matter to a relative path
	}
	if path == "" {
		return ref
	}
	if target, found := s.Find(path); found { // perhaps by a former path
		path = g.Nodes[target].Path
	}
	ref.Relative = ref.Target
	ref.Target = path
	return ref
}

// anchorObject finds a Blender object by its name. Each instance of a collection repeats
// the names in it, so of several nodes the one that shares the nearest ancestor is meant.
func (s *Scene) anchorObject(from int32, ref value.Ref) value.Ref {
	g := s.Graph
	named := g.ByName(ref.Target)
	nearest := named
	for at := from; at != graph.None && len(named) > 1; at = g.Nodes[at].Parent {
		lo, _ := slices.BinarySearch(named, at)
		hi, _ := slices.BinarySearch(named, g.Nodes[at].End)
		if lo < hi {
			nearest = named[lo:hi]
			break
		}
	}
	if len(nearest) == 1 {
		ref.Target = g.Nodes[nearest[0]].Path
		ref.Exact = true
	}
	return ref
}
