package author

import (
	"cmp"
	"slices"
	"strings"

	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
)

// Part is one file's share of a level. The level's own file has one too, without a name.
type Part struct {
	// Own is the file as a scene of its own, with the paths that its sidecar and its lock have.
	Own *Scene
	// Name is that of its root in the level, and Prefix starts the paths of its nodes there.
	Name, Prefix string
	// First is the node of the level that its node 0 is. The others follow in order.
	First int32
}

// Path returns that of the part's file.
func (p Part) Path() string { return p.Own.Source.Path }

// HasParts reports whether the scene includes other files.
func (s *Scene) HasParts() bool { return s.parts != nil }

// Files returns the scene's own file, and then those that it includes, by name.
func (s *Scene) Files() []Part {
	if s.parts == nil {
		return []Part{{Own: s}}
	}
	return s.parts
}

// FileOf returns the file that places a node. The root of a part counts as the part's.
func (s *Scene) FileOf(node int32) Part {
	if s.parts == nil {
		return Part{Own: s}
	}
	byRoot := func(p Part, node int32) int { return cmp.Compare(p.First-1, node) }
	before, _ := slices.BinarySearchFunc(s.parts[1:], node+1, byRoot)
	return s.parts[before]
}

// OwnPath returns the path that a node has in its own file. That is empty for the root of a part.
func (s *Scene) OwnPath(node int32) string {
	path := s.Graph.Nodes[node].Path
	return path[min(len(s.FileOf(node).Prefix), len(path)):]
}

// cutFile splits a path that starts with the name of a part, or with that of the level. The
// second form reaches a node of the level from a part that has one with the same path.
func (s *Scene) cutFile(path string) (_ Part, rest string, ok bool) {
	for _, part := range s.parts {
		prefix := part.Prefix
		if prefix == "" {
			prefix = s.levelPrefix()
		}
		if rest, ok := strings.CutPrefix(path, prefix); ok {
			return part, rest, true
		}
	}
	return Part{}, "", false
}

func (s *Scene) levelPrefix() string { return graph.Escape(project.Name(s.Source.Path)) + "/" }

// findInParts is Find for a path that no node of a level with parts has.
func (s *Scene) findInParts(path string) (int32, bool) {
	if part, rest, ok := s.cutFile(path); ok {
		if i, found := part.Own.Find(rest); found {
			return part.First + i, true
		}
	}
	return s.parts[0].Own.Find(path)
}

// Named returns the nodes with a name. FILE/NAME gives those of one file of a level.
func (s *Scene) Named(name string) []int32 {
	named := s.Graph.ByName(name)
	part, rest, isInFile := s.cutFile(name)
	if named != nil || !isInFile {
		return named
	}
	if i, isPath := part.Own.Graph.ByPath(rest); isPath {
		return []int32{part.First + i}
	}
	for _, i := range part.Own.Graph.ByName(rest) {
		named = append(named, part.First+i)
	}
	return named
}

// Reference returns what one file of the level must write to refer to a node.
func (s *Scene) Reference(from Part, node int32) string {
	path := s.Graph.Nodes[node].Path
	switch file := s.FileOf(node); {
	case file.Name == from.Name:
		return cmp.Or(s.OwnPath(node), path)
	case file.Name == "" && (namesNode(from.Own.Graph, path) || from.Own.leadsToNode(path)):
		return s.levelPrefix() + path
	}
	return path
}

// HasBrokenSidecar reports whether the sidecar of any file of the scene could not be parsed.
func (s *Scene) HasBrokenSidecar() bool {
	return slices.ContainsFunc(s.Files(), func(p Part) bool { return p.Own.Sidecar.Broken })
}

// ClipNames returns the names of the animations of the scene's file and of its parts.
func (s *Scene) ClipNames() (names []string) {
	for _, file := range s.Files() {
		names = append(names, file.Own.Source.ClipNames()...)
	}
	return names
}
