package check

import (
	"math"
	"slices"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

const (
	// shrink is how far a body is shrunk toward its centre before it is tested,
	// so that resting and nearly resting contacts are not reported.
	shrink = 0.85
	// mostCandidates keeps a pile of bodies from taking quadratic time.
	mostCandidates = 64
)

// overlaps finds the dynamic bodies that start inside something.
type overlaps struct {
	*checker
	solids *solids
	tree   *bvh.Tree
	joined map[[2]int32]bool // the pairs of entities that a joint keeps from colliding
	meshes sync.Map          // from *collider.Mesh to a func that returns its *bvh.Tree
}

// overlap is a dynamic entity, and one that it is inside.
type overlap struct{ body, other int32 }

func (c *checker) checkOverlaps(all *solids) {
	o := overlaps{checker: c, solids: all, tree: bvh.New(all.boxes), joined: map[[2]int32]bool{}}
	for _, j := range c.Resolved.Joints {
		if !j.Published.Collide {
			o.joined[j.Joined] = true
			o.joined[[2]int32{j.Joined[1], j.Joined[0]}] = true
		}
	}
	found := slices.Concat(parallel.Chunks(c.Workers, len(all.items), o.find)...)
	for _, first := range slices.CompactFunc(found, func(a, b overlap) bool { return a.body == b.body }) {
		c.warn(diag.StartsInside, c.entities[first.body].Node, "the body starts inside %q", c.pathOf(first.other))
	}
}

func (o *overlaps) solid(it item) solid {
	e := &o.built[it.entity]
	return place(e.Pose(), &e.Parts[it.part])
}

// find returns an overlap for each part in a range that has any.
func (o *overlaps) find(lo, hi int) (found []overlap) {
	for i := lo; i < hi; i++ {
		it := o.solids.items[i]
		if o.entities[it.entity].Body != sceneconfig.Dynamic {
			continue
		}
		if !shapes.Of(o.built[it.entity].Parts[it.part].Shape.Type).Convex {
			continue
		}
		if other := o.firstAround(it, o.solids.boxes[i]); other != graph.None {
			found = append(found, overlap{it.entity, other})
		}
	}
	return found
}

// firstAround returns an entity that a part is inside, or graph.None.
func (o *overlaps) firstAround(it item, box bvh.Box) int32 {
	var body solid // made when first needed, as most bodies are near nothing
	var center vec.V3
	filter := o.filter(o.built[it.entity].From[it.part])
	around, tested := int32(graph.None), 0
	test := func(other item) (goOn bool) {
		if other.entity == it.entity || o.isMisplaced(other) {
			return true
		}
		tested++
		if filter.Collides(o.filter(o.built[other.entity].From[other.part])) && !o.related(it.entity, other.entity) {
			if body.shape == nil {
				body, center = shrunk(o.solid(it))
			}
			if o.inside(&body, center, box, other) {
				around = other.entity
				return false
			}
		}
		return tested < mostCandidates
	}
	for _, plane := range o.solids.planes {
		if !test(plane) {
			return around
		}
	}
	o.tree.Query(box, func(j int32) bool { return test(o.solids.items[j]) })
	return around
}

// isMisplaced reports whether a part may be where it is only because a transform could not be read.
func (o *overlaps) isMisplaced(it item) bool {
	node := o.built[it.entity].From[it.part].Node
	return len(o.Authored.FileOf(node).Own.Source.BadTransforms) > 0 && o.Resolved.Flawed(node)
}

// related reports whether two entities are joined, or the second follows the first as its child.
func (o *overlaps) related(body, other int32) bool {
	e := &o.entities[other]
	follows := e.Parent == body && e.Body == sceneconfig.Kinematic
	return follows || o.joined[[2]int32{body, other}]
}

func shrunk(s solid) (solid, vec.V3) {
	center := s.T
	if s.shape.Mesh != nil {
		var sum vec.V3
		for _, v := range s.shape.Mesh.Vertices {
			sum = sum.Add(vec.From32(v))
		}
		center = s.Apply(sum.Scale(1 / float64(len(s.shape.Mesh.Vertices))))
	}
	s.M = s.M.Scaled(vec.One.Scale(shrink))
	s.T = center.Add(s.T.Sub(center).Scale(shrink))
	return s, center
}

func (o *overlaps) inside(body *solid, center vec.V3, bounds bvh.Box, it item) bool {
	other := o.solid(it)
	switch other.shape.Type {
	case collider.Plane:
		return body.support(other.M.Y.Neg()).Sub(other.T).Dot(other.M.Y) < 0
	case collider.TriangleMesh:
	default:
		return intersects(func(d vec.V3) vec.V3 { return body.support(d).Sub(other.support(d.Neg())) })
	}
	mesh, hit := other.shape.Mesh, false
	tree := o.triangles(mesh)
	back, _ := other.Inverse() // a published scale is positive
	tree.Query(transformed(vec.From32(bounds.Lo), vec.From32(bounds.Hi), &back), func(t int32) bool {
		a, b, c := corners(mesh, t)
		a, b, c = other.Apply(a), other.Apply(b), other.Apply(c)
		hit = intersects(func(d vec.V3) vec.V3 {
			least := a
			for _, p := range [2]vec.V3{b, c} {
				if p.Dot(d) < least.Dot(d) {
					least = p
				}
			}
			return body.support(d).Sub(least)
		})
		return !hit
	})
	fit := o.Built.Fits[o.built[it.entity].From[it.part].Job].Collider
	return hit || !fit.Open && !fit.InsideOut && encloses(mesh, tree, back.Apply(center))
}

func corners(m *collider.Mesh, t int32) (a, b, c vec.V3) {
	return vec.From32(m.Vertices[m.Triangles[t][0]]), vec.From32(m.Vertices[m.Triangles[t][1]]), vec.From32(m.Vertices[m.Triangles[t][2]])
}

func (o *overlaps) triangles(m *collider.Mesh) *bvh.Tree {
	get, ok := o.meshes.Load(m)
	if !ok {
		get, _ = o.meshes.LoadOrStore(m, sync.OnceValue(func() *bvh.Tree {
			boxes := make([]bvh.Box, len(m.Triangles))
			for t := range boxes {
				a, b, c := corners(m, int32(t))
				boxes[t] = bvh.Around(a.Min(b).Min(c), a.Max(b).Max(c))
			}
			return bvh.New(boxes)
		}))
	}
	return get.(func() *bvh.Tree)()
}

// transformed returns the box around what becomes of the one from lo to hi.
func transformed(lo, hi vec.V3, by *vec.Affine) bvh.Box {
	c, h, m := lo.Add(hi).Scale(0.5), hi.Sub(lo).Scale(0.5), &by.M
	center := m.X.Scale(c.X).Add(m.Y.Scale(c.Y)).Add(m.Z.Scale(c.Z)).Add(by.T)
	half := m.X.Abs().Scale(h.X).Add(m.Y.Abs().Scale(h.Y)).Add(m.Z.Abs().Scale(h.Z))
	return bvh.Around(center.Sub(half), center.Add(half))
}

// encloses reports whether a ray up from p leaves a closed mesh more often than it enters.
func encloses(m *collider.Mesh, tree *bvh.Tree, p vec.V3) bool {
	// The nudge keeps the ray off the edges of meshes on a grid.
	p = p.Add(vec.V3{X: 1.37e-6, Z: 0.71e-6})
	winding := 0
	tree.Query(bvh.Around(p, vec.V3{X: p.X, Y: math.Inf(1), Z: p.Z}), func(t int32) bool {
		a, b, c := corners(m, t)
		a, b, c = a.Sub(p), b.Sub(p), c.Sub(p)
		ab, bc, ca, volume := a.Cross(b).Y, b.Cross(c).Y, c.Cross(a).Y, a.Dot(b.Cross(c))
		if min(ab, bc, ca, volume) > 0 {
			winding++
		} else if max(ab, bc, ca, volume) < 0 {
			winding--
		}
		return true
	})
	return winding > 0
}
