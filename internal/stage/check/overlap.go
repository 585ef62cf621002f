package check

import (
	"math"
	"slices"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/vec"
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

// item is a solid part of an entity.
type item struct{ entity, part int32 }

type overlaps struct {
	*linter
	items  []item
	boxes  []bvh.Box
	planes []item
	tree   *bvh.Tree
	joined map[[2]int32]bool
	meshes sync.Map // from *collider.Mesh to a func that returns its *bvh.Tree
}

// checkOverlaps warns of dynamic bodies that start inside something.
func (l *linter) checkOverlaps(items []item, boxes []bvh.Box, planes []item) {
	o := overlaps{linter: l, items: items, boxes: boxes, planes: planes, tree: bvh.New(boxes), joined: map[[2]int32]bool{}}
	for _, j := range l.Joints {
		if !j.Collide {
			o.joined[j.Joined], o.joined[[2]int32{j.Joined[1], j.Joined[0]}] = true, true
		}
	}
	reported := int32(-1)
	for _, pair := range slices.Concat(parallel.Chunks(l.workers, len(items), o.find)...) {
		if pair[0] != reported {
			reported = pair[0]
			l.warn(diag.StartsInside, l.Entities[pair[0]].Node, "the body starts inside %q", l.Graph.Nodes[l.Entities[pair[1]].Node].Path)
		}
	}
}

func (o *overlaps) solid(it item) solid {
	e := &o.built[it.entity]
	return place(e.Pose(), &e.Parts[it.part])
}

// find returns pairs of a dynamic entity and one that it is inside, for a range of items.
func (o *overlaps) find(lo, hi int) (pairs [][2]int32) {
	for i := lo; i < hi; i++ {
		it := o.items[i]
		if o.Entities[it.entity].Body != sceneconfig.Dynamic || o.built[it.entity].Parts[it.part].Shape.Type == collider.TriangleMesh {
			continue
		}
		var body solid
		var center vec.V3
		filter, left := o.filter(o.built[it.entity].From[it.part]), mostCandidates
		test := func(other item) (goOn bool) {
			if other.entity == it.entity {
				return true
			}
			if left--; !filter.Collides(o.filter(o.built[other.entity].From[other.part])) || o.related(it.entity, other.entity) {
				return left > 0
			}
			if body.shape == nil {
				body, center = shrunk(o.solid(it))
			}
			if o.inside(&body, center, o.boxes[i], other) {
				pairs, left = append(pairs, [2]int32{it.entity, other.entity}), 0
			}
			return left > 0
		}
		if !slices.ContainsFunc(o.planes, func(plane item) bool { return !test(plane) }) {
			o.tree.Query(o.boxes[i], func(j int32) bool { return test(o.items[j]) })
		}
	}
	return pairs
}

// related reports whether two entities are joined, or the second follows the first as its child.
func (o *overlaps) related(body, other int32) bool {
	e := &o.Entities[other]
	return e.Parent == body && e.Body == sceneconfig.Kinematic || len(o.joined) > 0 && o.joined[[2]int32{body, other}]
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
	s.M, s.T = s.M.Scaled(vec.One.Scale(shrink)), center.Add(s.T.Sub(center).Scale(shrink))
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
	fit := o.fits[o.built[it.entity].From[it.part].Job].Collider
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
