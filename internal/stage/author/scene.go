package author

import (
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
)

// Scene is a graph with settings: a level, or a prefab whose root is node 0.
type Scene struct {
	Declared *Declarations
	Prefab   *project.Prefab // nil for a level
	Source   *graph.Source   // the file that the scene is drawn in
	Sidecar  *project.Sidecar
	Graph    *graph.Graph
	Nodes    []Node // one for each of the graph's
	// Profiles holds each distinct combination of layers once. Most nodes of a
	// level share a few, so later stages do their per-setting work by profile.
	Profiles []keys.Set
	// MatchedRules marks the rules of the sidecar that met a node.
	MatchedRules []bool

	parts []Part // nil unless it includes other files

	history func() History // nil for a prefab, which has no lock
	// moved has the present path for each path of the sidecar that the lock binds to
	// another node than the one that has it. That is empty if the node is gone.
	moved map[string]string
}

// Node is what authoring knows of a node.
type Node struct {
	Profile int32
	// Unmarked is the collider that its mesh gets if it asks for none. It depends on the node's file.
	Unmarked Shape
	// Adopted says that its mesh counts as its parent's, and Adopter that it is such a parent.
	Adopted, Adopter bool
	// Flawed says that it lost a setting or its pose to an error. Warnings about it would mislead.
	Flawed bool
	// inDetail says that it is at or below a level of detail, so that its settings decide which siblings are left out.
	inDetail bool
}

// Shape is a word of collider.type.
type Shape struct {
	Type collider.Type
	None bool // no collider; Type is then unused
}

// ShapeNamed returns the shape for a word of collider.type.
func ShapeNamed(word string) Shape {
	t, known := shapes.Number[collider.Type](word)
	return Shape{Type: t, None: !known}
}

func (s Shape) String() string {
	if s.None {
		return keys.NoShape
	}
	return s.Type.String()
}

// Settings returns a node's settings.
func (s *Scene) Settings(node int32) keys.Set { return s.Profiles[s.Nodes[node].Profile] }

// Place returns where a node's setting was written.
func (s *Scene) Place(node int32, setting *keys.Setting) diag.Place {
	return s.Graph.Nodes[node].Locate(setting.Place())
}

// HasMesh reports whether a node has a mesh of its own, adopted ones included.
func (s *Scene) HasMesh(node int32) bool {
	n := &s.Nodes[node]
	return n.Adopter || s.Graph.Nodes[node].HasMesh && !n.Adopted
}

// Find returns the node that has a path, or once had it.
func (s *Scene) Find(path string) (int32, bool) {
	i, ok := s.Graph.ByPath(path)
	if !ok && s.parts != nil {
		return s.findInParts(path)
	}
	if ok || s.history == nil {
		return i, ok
	}
	return s.history().Follow(path)
}

// Silence returns diags without the warnings and notes that the project, the
// sidecar, or a node at or above their entity lists under `silence`.
func (s *Scene) Silence(diags diag.List) diag.List {
	everywhere := project.Silenced(s.Sidecar.Settings, keys.SilenceAll)
	return slices.DeleteFunc(s.Declared.Project.Silence(diags), func(d diag.Diagnostic) bool {
		if d.Code.Severity == diag.Error {
			return false
		}
		return slices.Contains(everywhere, d.Code.Name) || s.silencedAt(d.Entity, d.Code) || s.silencedInPart(&d)
	})
}

func (s *Scene) silencedAt(path string, code *diag.Code) bool {
	i, ok := s.Graph.ByPath(path)
	for ; ok && i != graph.None; i = s.Graph.Nodes[i].Parent {
		if slices.Contains(project.Silenced(s.Settings(i), keys.Silence), code.Name) {
			return true
		}
	}
	return false
}

// addProfile returns the number of a new profile. Profile 0 is the empty one.
func (s *Scene) addProfile(settings keys.Set) int32 {
	if len(settings) == 0 {
		return 0
	}
	s.Profiles = append(s.Profiles, settings)
	return int32(len(s.Profiles) - 1)
}

// concat joins layers, without a copy when only one has settings.
func concat(layers ...keys.Set) keys.Set {
	var only keys.Set
	for _, layer := range layers {
		if len(layer) == 0 {
			continue
		}
		if only != nil {
			return slices.Concat(layers...)
		}
		only = layer
	}
	return only
}

// without returns a copy of settings that lacks some keys.
func without(settings keys.Set, unwanted ...*keys.Key) keys.Set {
	return slices.DeleteFunc(slices.Clone(settings), func(s keys.Setting) bool {
		return slices.Contains(unwanted, s.Key)
	})
}
