package dialect

import (
	"slices"
	"strings"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
)

// Each extension's names, newest first.
var (
	khronosBodies = []string{"KHR_physics_rigid_bodies", "KHR_rigid_bodies"}
	khronosShapes = []string{"KHR_implicit_shapes", "KHR_collision_shapes"}
	omiShapes     = []string{"OMI_physics_shape", "OMI_collider"}
	nodePhysics   = slices.Concat(khronosBodies, omiShapes, []string{omiBody, omiJoint, omiGravity})
)

const (
	omiBody    = "OMI_physics_body"
	omiJoint   = "OMI_physics_joint"
	omiGravity = "OMI_physics_gravity"
)

// HasPhysics reports whether a node has a physics extension.
func HasPhysics(n *gltf.Node) bool {
	if n.Extensions == "" {
		return false
	}
	return slices.ContainsFunc(nodePhysics, func(name string) bool { return strings.Contains(n.Extensions, name) })
}

// Physics is what the physics extensions of a file say.
type Physics struct {
	Used bool
	// Room is the settings that every room starts from.
	Room keys.Set

	source       *graph.Source
	graph        *graph.Graph
	tables       *project.Tables
	khronos, omi family
	inScene      map[int32]int32 // from a glTF node to a node of the graph; made on first use
	state        []nodeState
	partFilter   map[int]object // by glTF node: the filter of the compound trigger that it is part of
	shared       map[string]reading
}

// family is the top-level tables of Khronos's extensions or OMI's.
type family struct {
	prefix             string // of the names that its filters and materials get
	shapes, joints     []object
	constraints        []object // of OMI's first joint extension
	filters, materials []string
}

// nodeState is what a node passes down.
type nodeState struct {
	inBody    bool
	inTrigger bool // the nearest body is a trigger, in OMI's first spelling
}

type reading struct {
	settings keys.Set
	body     bool
}

// ReadPhysics reads the top-level tables, and adds the filters and materials to tables,
// under names that start with prefix.
func ReadPhysics(source *graph.Source, g *graph.Graph, tables *project.Tables, prefix string, diags *diag.List) *Physics {
	root := parse(source.Extensions, source.Path)
	p := &Physics{
		Used:       usesPhysics(source, root),
		source:     source,
		graph:      g,
		tables:     tables,
		partFilter: map[int]object{},
		shared:     map[string]reading{},
	}
	warnOfUnreadPhysics(source, diags)
	if !p.Used {
		return p
	}
	p.state = make([]nodeState, len(g.Nodes))
	bodies := root.get(khronosBodies...)
	omiBodies := root.get(omiBody)
	p.khronos = family{
		prefix: prefix + "khr",
		shapes: root.get(khronosShapes...).get("shapes").items(),
		joints: bodies.get("physicsJoints").items(),
	}
	p.omi = family{
		prefix:      prefix + "omi",
		shapes:      root.get(omiShapes...).get("shapes", "colliders").items(),
		joints:      root.get(omiJoint).get("physicsJoints").items(),
		constraints: root.get(omiJoint).get("constraints").items(),
	}
	w := &writer{diags: diags}
	w.only(bodies, "physicsMaterials", "collisionFilters", "physicsJoints")
	w.only(omiBodies, "physicsMaterials", "collisionFilters")
	p.addSystems(w, slices.Concat(bodies.get("collisionFilters").items(), omiBodies.get("collisionFilters").items()))
	p.readTables(w, &p.khronos, bodies)
	p.readTables(w, &p.omi, omiBodies)
	if world := root.get(omiGravity); world.exists() {
		w.readWorldGravity(world)
		p.Room = w.set
	}
	return p
}

// usesPhysics also looks at the nodes, since a file may not declare its extensions.
func usesPhysics(source *graph.Source, root object) bool {
	hasTables := root.get(slices.Concat(nodePhysics, khronosShapes)...).exists()
	isDeclared := slices.ContainsFunc(source.ExtensionsUsed, func(name string) bool {
		return slices.Contains(nodePhysics, name)
	})
	if hasTables || isDeclared {
		return true
	}
	for i := range source.Nodes {
		if HasPhysics(&source.Nodes[i]) {
			return true
		}
	}
	return false
}

func warnOfUnreadPhysics(source *graph.Source, diags *diag.List) {
	place := diag.Place{File: source.Path, Pointer: "/extensionsUsed"}
	for _, name := range source.ExtensionsUsed {
		isRead := slices.Contains(nodePhysics, name) || slices.Contains(khronosShapes, name)
		if !isRead && soundsLikePhysics(name) {
			diags.Add(diag.NotExpressible, place, "the physics in the extension %s is not read", name).
				Fix("export with KHR_physics_rigid_bodies or OMI_physics_body")
		}
	}
}

func soundsLikePhysics(extension string) bool {
	for _, word := range []string{"physics", "rigid", "colli"} {
		if strings.Contains(strings.ToLower(extension), word) {
			return true
		}
	}
	return strings.HasPrefix(extension, "OMI_vehicle")
}

func (w *writer) readWorldGravity(world object) {
	const standardGravity = 9.80665 // m/s²
	w.only(world, "gravity", "direction")
	down := vec.V3{Y: -1}
	if v, ok := w.decode(keys.Gravity.Type, world.get("direction")).([]float64); ok {
		down = vec.From64([3]float64(v)).Unit()
	}
	strength := w.number(&anyNumber, world.get("gravity"), standardGravity)
	w.put(keys.Gravity, floats(down.Scale(strength).Denoised()), world)
}

func floats(v vec.V3) []float64 { return []float64{v.X, v.Y, v.Z} }

// nodeReader reads the extensions of one node.
type nodeReader struct {
	writer
	*Physics
	node  *graph.Node
	state *nodeState
	// placed is set when the settings depend on more than the extension's text.
	placed bool
}

// Of returns the settings that a node's extensions give it. It must be called for parents first.
func (p *Physics) Of(i int32, diags *diag.List) keys.Set {
	if !p.Used {
		return nil
	}
	n := &p.graph.Nodes[i]
	state := &p.state[i]
	if n.Parent != graph.None {
		*state = p.state[n.Parent]
	}
	if !HasPhysics(n.Raw()) {
		return nil
	}
	r := nodeReader{writer: writer{diags: diags}, Physics: p, node: n, state: state}
	r.placed = state.inTrigger || p.partFilter[int(n.Index)].exists() || r.upsideDown()
	if known, ok := p.shared[n.Raw().Extensions]; ok && !r.placed {
		state.inBody = state.inBody || known.body
		return known.settings
	}
	before := len(*diags)
	root := parse(n.Raw().Extensions, "")
	if khronos := root.get(khronosBodies...); khronos.exists() {
		r.readKhronos(khronos)
	} else {
		r.readOMI(root)
	}
	r.readGravity(root.get(omiGravity))
	// A reading with problems is not shared, since each node must report them.
	if !r.placed && len(*diags) == before {
		p.shared[n.Raw().Extensions] = reading{r.set, r.set.Get(keys.BodyType) != nil}
	}
	return r.set
}

func (r *nodeReader) upsideDown() bool {
	return r.node.Raw().Matrix == nil && r.node.Raw().Scale[1] < 0
}

// readContacts reads the collider and the trigger of a node. Both extensions spell them alike.
func (r *nodeReader) readContacts(f *family, body object) {
	solid := body.get("collider")
	trigger := body.get("trigger")
	r.only(solid, "geometry", "shape", "physicsMaterial", "collisionFilter")
	r.only(trigger, "geometry", "shape", "nodes", "collisionFilter")
	if solid.exists() && r.readGeometry(f, solid) {
		if i, ok := r.index(solid.get("physicsMaterial"), len(f.materials), "physics materials"); ok {
			r.put(keys.ColliderMaterial, f.materials[i], solid.get("physicsMaterial"))
		}
		if i, ok := r.index(solid.get("collisionFilter"), len(f.filters), "collision filters"); ok {
			r.put(keys.ColliderFilter, f.filters[i], solid.get("collisionFilter"))
		}
		r.name = "trigger"
	} else if solid.exists() && !solid.get("geometry", "shape").exists() {
		r.group(solid)
	}
	if trigger.exists() && r.readGeometry(f, trigger) {
		r.makeTrigger(f, trigger)
	} else if trigger.exists() && !trigger.get("geometry").exists() {
		r.group(trigger)
		for _, part := range trigger.get("nodes").items() {
			if i, ok := r.index(part, len(r.source.Nodes), "nodes"); ok {
				r.partFilter[i] = trigger.get("collisionFilter")
			}
		}
	}
	r.name = ""
}

// group makes a compound's node the entity of its parts, unless they have a body.
func (r *nodeReader) group(at object) {
	r.placed = true
	if !r.state.inBody {
		r.put(keys.BodyType, "static", at)
		r.state.inBody = true
	}
}

func (r *nodeReader) makeTrigger(f *family, trigger object) {
	r.put(keys.Trigger, true, trigger)
	filter := trigger.get("collisionFilter")
	if !filter.exists() {
		filter = r.partFilter[int(r.node.Index)]
	}
	base := "default"
	if i, ok := r.index(filter, len(f.filters), "collision filters"); ok {
		base = f.filters[i]
	}
	r.put(keys.ColliderFilter, r.triggerFilter(base), trigger)
}
