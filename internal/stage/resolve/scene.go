package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// Scene is the entities of a level or a prefab, in the order of their nodes.
type Scene struct {
	Graph    *graph.Graph // that node numbers refer to
	IsPrefab bool
	Entities []Entity
	// Owner has, for each node, the entity at or above it: an index, graph.None or LeftOut.
	Owner      []int32
	Jobs       []Job
	Joints     []Joint
	AgentLinks []AgentLink
	Skeletons  []Skeleton
	Spawns     []sceneconfig.PlayerSpawn
	// Targets has the entity that each valid reference names.
	Targets map[string]int32

	authoredNodes []author.Node
	specs         []Spec    // by profile
	resolver      *resolver // for Revise
}

// LeftOut is the Owner of a node that is not part of the published scene.
const LeftOut = -2

// Entity is an entity before its shapes are built.
type Entity struct {
	Node      int32
	Parent    int32 // an index in Entities, or graph.None
	Spec      *Spec
	Body      sceneconfig.BodyType
	Colliders []Collider
	// ForShow is the nodes whose unmarked meshes would collide, had it no marked collider.
	ForShow   []int32
	Gravity   *sceneconfig.GravityVolume
	Existence Existence
	// HasClientCollider says that one of its colliders is ClientOnly.
	HasClientCollider bool
	HasSkeleton       bool // it is the Entity of one of the scene's Skeletons

	hasMarkedSolid bool
}

// Collider is a request for a shape on an entity.
type Collider struct {
	Spec     *ColliderSpec
	Node     int32 // whose settings ask for it
	Frame    int32 // the node in whose space the job's shape is
	Job      int32
	Filter   sceneconfig.Index
	Material sceneconfig.Index
}

// Existence says which side of the network has an entity or a collider.
type Existence uint8

// The sides.
const (
	Everywhere Existence = iota
	ServerOnly
	ClientOnly
)

var existenceWords = [...]string{Everywhere: "both", ServerOnly: "server", ClientOnly: "client"}

// String returns the word that settings and the published format use.
func (e Existence) String() string { return existenceWords[e] }

func existenceNamed(word string) Existence { return Existence(slices.Index(existenceWords[:], word)) }

// Spec returns what the settings of a node ask for.
func (s *Scene) Spec(node int32) *Spec { return &s.specs[s.authoredNodes[node].Profile] }

// Flawed reports whether a node lost a setting to an error. Warnings about it would mislead.
func (s *Scene) Flawed(node int32) bool { return s.authoredNodes[node].Flawed }

// MeshHolder returns the node whose settings a node's mesh goes by: itself, or the parent that adopted the mesh.
func (s *Scene) MeshHolder(node int32) int32 {
	if s.authoredNodes[node].Adopted {
		return s.Graph.Nodes[node].Parent
	}
	return node
}

// EntityAt returns the index of the entity that a node is, or graph.None.
func (s *Scene) EntityAt(node int32) int32 {
	if e := s.Owner[node]; e >= 0 && s.Entities[e].Node == node {
		return e
	}
	return graph.None
}

// Stretch returns the most by which a node's world transform lengthens any direction.
func (s *Scene) Stretch(node int32) float64 {
	return s.Graph.Nodes[node].World.M.Stretch()
}

// ReportNode adds a diagnostic about a node.
func (s *Scene) ReportNode(diags *diag.List, code *diag.Code, node int32, format string, args ...any) *diag.Diagnostic {
	n := &s.Graph.Nodes[node]
	return diags.Add(code, n.Place(), format, args...).On(n.Path)
}

// ReportSetting adds a diagnostic about one of a node's settings.
func (s *Scene) ReportSetting(diags *diag.List, code *diag.Code, node int32, at *keys.Setting, format string, args ...any) *diag.Diagnostic {
	n := &s.Graph.Nodes[node]
	return diags.Add(code, n.Locate(at.Place()), format, args...).On(n.Path)
}
