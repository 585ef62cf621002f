package world

import (
	"fmt"
	"slices"
	"sort"

	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/raytree"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// part is what an index holds: a collider of a body, or all its hitboxes.
type part struct {
	solid    collide.Solid // where it is now
	body     *Body
	collider *sceneconfig.Collider // nil for hitboxes
	filter   *sceneconfig.Filter
	// coveredBy has the skeletons whose hitboxes stand in for the collider.
	coveredBy []*skeleton

	local pose
	scale vec.V3
	// reach is how far from the body's origin the part can be.
	reach float64
	// ends has, for each run of the shape's faces, the number of triangles up to its end.
	ends []int64

	index  *index
	place  int         // in the index's tree, or -1
	bounds raytree.Box // that the index has for it

	touching []*part // the triggers that it is in or, if it is one, what is in it
}

// checkGeometry refuses a scene whose geometry file has not been read.
func checkGeometry(s *sceneconfig.Scene) error {
	lacksMesh := slices.ContainsFunc(s.Meshes, func(m sceneconfig.Mesh) bool { return len(m.Vertices) == 0 })
	lacksHeights := slices.ContainsFunc(s.Heightfields, func(h sceneconfig.HeightGrid) bool { return h.Samples == nil })
	if lacksMesh || lacksHeights {
		return fmt.Errorf("world: %s has no geometry; load it with sceneconfig.Load, and not json.Unmarshal", s.Name)
	}
	return nil
}

func primitive(s *sceneconfig.Shape) collide.Shape {
	switch s.Type {
	case sceneconfig.Box:
		return collide.Box(vec.From32(s.Size))
	case sceneconfig.Plane:
		return collide.HalfSpace()
	case sceneconfig.Sphere:
		return collide.Capsule(float64(s.Radius), 0)
	}
	return collide.Capsule(float64(s.Radius), float64(s.Height))
}

// shape returns one of the scene's shapes. A cylinder or a cone is its hull, as it is in Jolt and PhysX.
func (w *World) shape(i sceneconfig.Index) *collide.Shape {
	if w.shapes[i] != nil {
		return w.shapes[i]
	}
	switch s := &w.scene.Shapes[i]; s.Type {
	case sceneconfig.Heightfield:
		grid := &w.scene.Heightfields[s.Heightfield]
		w.shapes[i] = new(collide.Heightfield(grid.Samples, int(grid.Columns), vec.From32(s.Size), twoSided(grid.Faces)))
	case sceneconfig.TriangleMesh:
		mesh := &w.scene.Meshes[s.Mesh]
		w.shapes[i] = new(collide.Mesh(mesh.Vertices, mesh.Triangles, twoSided(mesh.Faces)))
	case sceneconfig.Convex, sceneconfig.Cylinder, sceneconfig.Cone:
		w.shapes[i] = new(collide.Hull(w.scene.Triangles(s)))
	default:
		w.shapes[i] = new(primitive(s))
	}
	return w.shapes[i]
}

func twoSided(faces []sceneconfig.Faces) (byTriangle []bool) {
	if !slices.ContainsFunc(faces, func(run sceneconfig.Faces) bool { return run.TwoSided }) {
		return nil
	}
	for _, run := range faces {
		byTriangle = append(byTriangle, slices.Repeat([]bool{run.TwoSided}, int(run.Count))...)
	}
	return byTriangle
}

func (w *World) filter(i sceneconfig.Index) *sceneconfig.Filter {
	if i == sceneconfig.None {
		i = w.room.Filter
	}
	return &w.scene.Filters[i]
}

func (w *World) material(i sceneconfig.Index) *sceneconfig.Material {
	if i == sceneconfig.None {
		i = w.room.Material
	}
	return &w.scene.Materials[i]
}

// addCollider leaves out one that has no size, or is out of range.
func (b *Body) addCollider(c *sceneconfig.Collider) {
	w := b.world
	p := &part{
		solid: collide.Solid{Shape: w.shape(c.Shape)}, body: b, collider: c, filter: w.filter(c.Filter),
		local: poseOf(c.Pose()), scale: vec.From32(c.Scale),
	}
	p.putAt(&p.solid, still)
	middle, half := p.solid.Bounds()
	p.reach = middle.Len() + half.Len()
	if !(p.scale.Smallest() > 0 && p.reach < farthest && isInRange(b.pose.position)) {
		return
	}
	end := int64(0)
	for _, run := range w.scene.FacesOf(&w.scene.Shapes[c.Shape]) {
		end += run.Count
		p.ends = append(p.ends, end)
	}
	p.putAt(&p.solid, b.pose)
	b.parts = append(b.parts, p)
}

// putAt puts a solid where the collider is when its body has a pose.
func (p *part) putAt(solid *collide.Solid, body pose) {
	at := body.then(p.local)
	solid.Place(at.position, at.rotation, p.scale)
}

// update follows a move of the body.
func (p *part) update() {
	if p.collider != nil {
		p.putAt(&p.solid, p.body.pose)
	}
	if around := p.around(p.body.pose.position); !p.bounds.Holds(&around) {
		p.index.grow(p, &around)
	}
}

// around returns a box that holds the part however its body is turned at a position.
func (p *part) around(position vec.V3) raytree.Box {
	reach := vec.One.Scale(p.reach)
	return raytree.Around(position.Sub(reach), position.Add(reach))
}

// measure returns a box that holds the part now, and at any time that Rewind can go back to.
func (p *part) measure() raytree.Box {
	b := p.body
	horizon := b.world.Time() - b.world.history
	hasMoved := b.pose != b.recorded || len(b.past) > 0 && b.past[len(b.past)-1].time > horizon
	if p.collider != nil && !hasMoved {
		middle, half := p.solid.Bounds()
		return raytree.Around(middle.Sub(half), middle.Add(half))
	}
	box := p.around(b.pose.position)
	box.Add(new(p.around(b.recorded.position)))
	for i := len(b.past) - 1; i > 0 && b.past[i].time > horizon; i-- {
		box.Add(new(p.around(b.past[i-1].position)))
	}
	return box
}

// face returns the body and the material of a triangle of a collider. Joined scenery has those of many.
func (p *part) face(triangle int32) (*Body, *sceneconfig.Material) {
	w, body, material := p.body.world, p.body, p.collider.Material
	if p.ends != nil {
		at := sort.Search(len(p.ends)-1, func(i int) bool { return p.ends[i] > int64(triangle) })
		run := &w.scene.FacesOf(&w.scene.Shapes[p.collider.Shape])[at]
		if run.Material != sceneconfig.None {
			material = run.Material
		}
		if piece := w.bodies[run.Entity]; piece != nil {
			body = piece
		}
	}
	return body, w.material(material)
}

// isSolid reports whether the part is a collider that can be run into.
func (p *part) isSolid() bool {
	return p.collider != nil && p.collider.Simulation && !p.collider.Trigger
}

// blocks reports whether two colliders are obstacles to each other.
func (p *part) blocks(other *part) bool { return other.isSolid() && p.filter.Collides(*other.filter) }
