// Package resolve decides which nodes are entities and which colliders they
// have. It reads no geometry: it lists the shapes to build.
package resolve

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Scene is a scene's entities, in the order of their nodes.
type Scene struct {
	*author.Scene
	Entities []Entity
	// Owner has, for each node, the entity at or above it: an index, graph.None or Hidden.
	Owner  []int32
	Jobs   []Job
	Joints []Joint
	Spawns []sceneconfig.PlayerSpawn
	// Targets has the entity that each valid reference names.
	Targets  map[string]int32
	specs    []Spec // by profile
	resolver *resolver
}

// Hidden is the Owner of a node that is left out.
const Hidden = -2

// Entity is an entity before its shapes are built.
type Entity struct {
	Node                   int32
	Parent                 int32 // an index in Entities, or graph.None
	Spec                   *Spec
	Body                   sceneconfig.BodyType
	Colliders              []Collider
	Gravity                *sceneconfig.GravityVolume
	ClientOnly, ServerOnly bool

	ownsSolid bool // it has a marked solid collider
}

// Existence returns where the entity exists: "both", "client" or "server".
func (e *Entity) Existence() string {
	switch {
	case e.ClientOnly:
		return "client"
	case e.ServerOnly:
		return "server"
	}
	return "both"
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

type resolver struct {
	*Scene
	diags *diag.List
	nodes []graph.Node
	plain *ColliderSpec // that of a node with no collider settings
	bare  Spec          // that of a node with no settings
	// taken marks the nodes whose meshes a collider above them stands for.
	taken     []bool
	standIns  []int32
	pathBytes int
	jobs      jobTable
}

// Run resolves a scene.
func Run(scene *author.Scene, diags *diag.List) *Scene {
	nodes := scene.Graph.Nodes
	r := &resolver{
		Scene: &Scene{Scene: scene, Owner: make([]int32, len(nodes)), specs: make([]Spec, len(scene.Profiles))},
		diags: diags, nodes: nodes, plain: compileCollider(scene, "", nil), taken: make([]bool, len(nodes)),
	}
	r.bare = r.compile(nil)
	parallel.Chunks(scene.Workers, len(r.specs), func(lo, hi int) (none struct{}) {
		for p := lo; p < hi; p++ {
			r.specs[p] = r.specOf(scene.Profiles[p])
		}
		return none
	})
	r.Entities, r.Targets, r.Scene.resolver = make([]Entity, 0, len(nodes)), map[string]int32{}, r
	r.resolve(0, int32(len(nodes)))
	r.checkRooms()
	r.checkIDs()
	return r.Scene
}

// resolve appends the entities of a range of nodes that is whole subtrees.
func (r *resolver) resolve(lo, hi int32) {
	first := len(r.Entities)
	r.standIns, r.pathBytes = nil, 0
	for i := lo; i < hi; i++ {
		r.findOwner(i)
	}
	for _, i := range r.standIns {
		r.Owner[i] = r.Owner[r.Spec(i).StandsFor]
	}
	entities := r.Entities[first:]
	r.addColliders(entities, lo, hi)
	for i := lo; i < hi; i++ {
		if r.Owner[i] != Hidden && r.Spec(i).Joint {
			r.addJoint(i)
		}
	}
	for i := range entities {
		if e := &entities[i]; e.Spec.Gravity {
			e.Gravity = r.gravityVolume(e)
		}
	}
	r.checkEntities(entities)
	r.checkEffects(lo, hi)
	r.Jobs = r.jobs.list
}

// Spec returns what the settings of a node ask for.
func (s *Scene) Spec(node int32) *Spec { return &s.specs[s.Profile[node]] }

// EntityAt returns the index of the entity that a node is, or graph.None.
func (s *Scene) EntityAt(node int32) int32 {
	if e := s.Owner[node]; e >= 0 && s.Entities[e].Node == node {
		return e
	}
	return graph.None
}

func (r *resolver) findOwner(i int32) {
	n, above := &r.nodes[i], int32(graph.None)
	if n.Parent != graph.None {
		above, r.taken[i] = r.Owner[n.Parent], r.takesBelow(n.Parent)
	}
	if r.Owner[i] = Hidden; above == Hidden {
		return
	}
	spec := r.Spec(i)
	if spec.Ignore || spec.AutoSpawn && r.spawns(i) {
		return
	}
	if n.World.M == (vec.M3{}) {
		r.diags.Add(diag.ZeroScale, n.Place(), "the node is scaled to zero, so it is left out").On(n.Path)
		return
	}
	if r.Owner[i] = above; spec.StandsFor != graph.None {
		r.standIns = append(r.standIns, i)
		return
	}
	marked := len(spec.Named) > 0 || spec.Main.Marked && spec.Main.Type != "none"
	if spec.Entity || i == 0 && r.IsTemplate || above == graph.None && (marked || spec.HasStandIn || r.UnmarkedAt(i) != "none" && r.hasUnmarkedMesh(i)) {
		r.addEntity(i, above)
	}
	if marked && r.Owner[i] != Hidden {
		e := &r.Entities[r.Owner[i]]
		e.ownsSolid = e.ownsSolid || spec.Main.Marked && spec.Main.Type != "none" && spec.Main.Solid()
		for _, c := range spec.Named {
			e.ownsSolid = e.ownsSolid || c.Solid()
		}
	}
}

// maxPathBytes limits the paths of all entities. Each is written three times, and
// in a deep hierarchy their total grows with the square of the file's size.
const maxPathBytes = 128 << 20

func (r *resolver) addEntity(i, above int32) {
	if r.pathBytes += len(r.nodes[i].Path); r.pathBytes > maxPathBytes {
		if r.Owner[i] = Hidden; r.pathBytes-len(r.nodes[i].Path) <= maxPathBytes {
			r.diags.Add(diag.TooLarge, r.nodes[i].Place(), "the paths of the entities are over %d MiB together", maxPathBytes>>20).Fix("flatten the hierarchy, or shorten its names")
		}
		return
	}
	e := Entity{Node: i, Parent: above, Spec: r.Spec(i), Body: r.Spec(i).Body}
	if e.Body == "" {
		e.Body = sceneconfig.Static
		if above != graph.None && r.Entities[above].Body != sceneconfig.Static {
			e.Body = sceneconfig.Kinematic
		}
	}
	e.ClientOnly, e.ServerOnly = e.Spec.Existence == "client", e.Spec.Existence == "server"
	if above != graph.None && r.Entities[above].Existence() != "both" {
		parent := &r.Entities[above]
		if at := e.Spec.Settings.Get(keys.Existence); at != nil && e.Existence() != parent.Existence() {
			r.diags.Add(diag.NetworkConflict, r.Place(i, at), "its parent exists only on the %s", parent.Existence()).On(r.nodes[i].Path).Fix("move it out from under %q", r.nodes[parent.Node].Path)
		}
		e.ClientOnly, e.ServerOnly = parent.ClientOnly, parent.ServerOnly
	}
	if e.Spec.Body == "" && e.Body == sceneconfig.Kinematic && e.Spec.Settings.Bool(keys.Permanent) {
		r.diags.Add(diag.NetworkConflict, r.Place(i, e.Spec.Settings.Get(keys.Permanent)), "a permanent entity never moves, and this one's parent does").On(r.nodes[i].Path)
	}
	r.Owner[i], r.taken[i] = int32(len(r.Entities)), false
	r.Entities = append(r.Entities, e)
}

// takesBelow reports whether the unmarked meshes below node i belong to a collider at or above it.
func (r *resolver) takesBelow(i int32) bool {
	if r.Owner[i] == Hidden {
		return false
	}
	main := r.Spec(i).Main
	return r.taken[i] || main.Marked && main.takesMeshes() && !r.HasMesh(i)
}

func (r *resolver) hasUnmarkedMesh(i int32) bool {
	return r.HasMesh(i) && !r.Spec(i).Main.Marked && !r.taken[i]
}

func (r *resolver) checkIDs() {
	first := map[uint32]int32{}
	for i, e := range r.Entities {
		if e.Spec.ID == 0 || r.Owner[e.Node] != int32(i) {
			continue
		}
		if other, taken := first[e.Spec.ID]; taken {
			r.diags.Add(diag.DuplicateID, r.Place(e.Node, e.Spec.Settings.Get(keys.ID)), "%q has the ID %d too", r.nodes[other].Path, e.Spec.ID).On(r.nodes[e.Node].Path)
		} else {
			first[e.Spec.ID] = e.Node
		}
	}
}
