package collider

import (
	"container/heap"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// probes is how many points of a collider's surface are tried, beyond one on each face.
const probes = 2000

// Measure returns how far c is from the mesh that it was fitted to, in the node's
// units: the larger of how far the mesh reaches outside c, and how far c reaches
// outside the mesh. The second is the worst that a search finds; see docs/geometry.md.
func (c *Collider) Measure(mesh *Mesh) (float64, error) {
	if c.Tolerance > 0 || len(c.Parts) == 0 || !c.Parts[0].Shape.Type.facts().Convex {
		return c.deviation, nil
	}
	points, err := mesh.usedVertices()
	if err != nil {
		return 0, err
	}
	clean, err := mesh.cleaned()
	if err != nil { // only points and lines, which have no outside
		return c.Error, nil //nolint:nilerr
	}
	return newGauge(clean, points).measure(c, math.Inf(1))
}

// gauge measures colliders against one cleaned mesh.
type gauge struct {
	*surface
	points   [][3]float32
	diagonal float64
}

func newGauge(clean *Mesh, points [][3]float32) *gauge {
	s := newSurface(clean)
	return &gauge{s, points, s.nodes[0].hi.Sub(s.nodes[0].lo).Len()}
}

// measure may stop as soon as the result is over limit.
func (g *gauge) measure(c *Collider, limit float64) (float64, error) {
	// Below this a distance is only the rounding of coordinates.
	noise := float64(1e-5*g.diagonal) + float64(float32Noise*g.nodes[0].center().Len())
	s := search{gauge: g, worst: c.Error, noise: noise} // Error is exact for hulls
	for i := range c.Parts {
		v, err := newVolume(&c.Parts[i], noise/2)
		if err != nil {
			return 0, err
		}
		s.volumes = append(s.volumes, v)
	}
	if c.Parts[0].Shape.Type != Convex {
		for _, p := range g.points {
			if s.worst = s.volumes[0].beyond(vec.From32(p), s.worst); s.worst > limit {
				return s.worst, nil
			}
		}
	}
	if s.probeSurface(limit); g.mesh.sealed && s.worst <= limit {
		s.probeHollows()
	}
	if s.worst <= noise {
		return 0, nil
	}
	return s.worst, nil
}

// search looks for the point of a collider that is farthest outside a mesh, by branch and bound.
type search struct {
	*gauge
	volumes      []*volume
	queue        patches
	worst, noise float64
}

// patch is part of a face. None of its points is farther outside than bound.
type patch struct {
	triangle
	volume int
	normal vec.V3
	bound  float64
}

type patches []*patch

func (q *patches) Len() int           { return len(*q) }
func (q *patches) Less(i, j int) bool { return (*q)[i].bound > (*q)[j].bound }
func (q *patches) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *patches) Push(p any)         { *q = append(*q, p.(*patch)) }
func (q *patches) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

func (s *search) probeSurface(limit float64) {
	for i, v := range s.volumes {
		for f, t := range v.faces {
			if s.visit(patch{t, i, v.planes[f].normal, 0}); s.worst > limit {
				return
			}
		}
	}
	for n := 0; n < probes && len(s.queue) > 0 && s.worst <= limit; n += 3 {
		p := heap.Pop(&s.queue).(*patch)
		if s.settled(p.bound) {
			return
		}
		t := p.triangle
		for range 2 { // the longest edge comes first
			if edge := t[1].Sub(t[0]).Len(); edge < t[2].Sub(t[1]).Len() || edge < t[0].Sub(t[2]).Len() {
				t = triangle{t[1], t[2], t[0]}
			}
		}
		middle := t[0].Add(t[1]).Scale(0.5)
		s.probe(s.volumes[p.volume].onSurface(middle), p)
		s.visit(patch{triangle{t[0], middle, t[2]}, p.volume, p.normal, 0})
		s.visit(patch{triangle{middle, t[1], t[2]}, p.volume, p.normal, 0})
	}
}

func (s *search) settled(bound float64) bool { return bound <= float64(1.002*s.worst)+s.noise }

// visit probes the middle of a patch, and queues the patch if it may hold a worse point.
func (s *search) visit(p patch) {
	v, center := s.volumes[p.volume], p.center()
	d, near := s.probe(v.onSurface(center), &p)
	reach, fromNear := 0.0, 0.0
	for _, corner := range p.triangle {
		reach, fromNear = max(reach, corner.Sub(center).Len()), max(fromNear, near.distance(corner))
	}
	if p.bound = d + reach; v.radius == 0 {
		p.bound = min(p.bound, fromNear) // the distance to one triangle is convex, so it peaks at a corner
	}
	if !s.settled(p.bound) {
		heap.Push(&s.queue, &p)
	}
}

// probe returns a bound on how far a point of a patch is outside, and the mesh's nearest triangle.
func (s *search) probe(at vec.V3, p *patch) (float64, triangle) {
	d, near := s.nearest(at)
	if d <= s.worst {
		return d, near
	}
	if s.contains(at) {
		return -d, near
	}
	lifted := at.Add(p.normal.Scale(s.noise)) // into the neighbour, from a cut between two parts
	for i, v := range s.volumes {
		if i != p.volume && v.contains(lifted) {
			return 0, near
		}
	}
	s.worst = d
	return d, near
}

// probeHollows finds a closed hollow, such as a room, that the collider has filled.
func (s *search) probeHollows() {
	const steps = 5
	lo, step := s.nodes[0].lo, s.nodes[0].hi.Sub(s.nodes[0].lo).Scale(1./steps)
	for i := range steps * steps * steps {
		x, y, z := i%steps, i/steps%steps, i/(steps*steps)
		p := lo.Add(step.Mul(vec.V3{X: float64(x) + 0.5, Y: float64(y) + 0.5, Z: float64(z) + 0.5}))
		if slices.ContainsFunc(s.volumes, func(v *volume) bool { return v.contains(p) }) && !s.contains(p) {
			d, _ := s.nearest(p)
			s.worst = max(s.worst, d)
		}
	}
}
