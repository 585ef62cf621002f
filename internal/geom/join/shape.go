package join

import (
	"math"
	"sync"

	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// Shape is a mesh that pieces share, in metres. It is safe for concurrent use.
type Shape struct {
	load      func() (mesh *surface.Mesh, moved float64)
	solid     bool
	tolerance float64
	lo, hi    vec.V3
	size      float64

	// The rest is made when a neighbour first comes close, which most props never have.
	prepared sync.Once
	mesh     *surface.Mesh // without its small bevels
	moved    float64       // from where it was authored
	normals  []vec.V3
	edges    []edgeKind
	closed   bool
	tree     *bvh.Tree
}

// edgeKind is how much the surface bends at an edge.
type edgeKind uint8

const (
	flat edgeKind = iota
	bent
	sharp
	border
)

// Cosines of the angles between two faces.
const (
	flatCos     = 0.999999 // 0.08 degrees
	parallelCos = 0.995    // 6 degrees
	sharpCos    = 0.94     // 20 degrees
)

// Source is what a shape is made from.
type Source struct {
	Lo, Hi vec.V3 // the bounds of the mesh as authored
	// Load returns the mesh, and a bound on how far it is from that. It is called once at most.
	Load func() (mesh *surface.Mesh, moved float64)
	// Solid says that engines treat it as filled, as they do a box, and not as a hollow surface.
	Solid bool
}

// SourceOf returns the source of a hollow mesh that has triangles.
func SourceOf(mesh *surface.Mesh) Source {
	lo, hi := mesh.Bounds()
	return Source{Lo: lo, Hi: hi, Load: func() (*surface.Mesh, float64) { return mesh, 0 }}
}

// NewShape returns a shape whose pieces may be joined within a tolerance.
func NewShape(from Source, tolerance float64) *Shape {
	return &Shape{load: from.Load, solid: from.Solid, tolerance: tolerance, lo: from.Lo, hi: from.Hi, size: from.Hi.Sub(from.Lo).Len()}
}

func (s *Shape) prepare() {
	s.prepared.Do(func() {
		s.mesh, s.moved = s.load()
		twins := s.mesh.Twins()
		if sharp, moved := sharpened(s.mesh, twins, s.tolerance, float64(bevelShare*s.tolerance)-s.moved); moved > 0 {
			s.mesh = sharp
			s.moved += moved
			twins = sharp.Twins()
		}
		s.normals = make([]vec.V3, len(s.mesh.Triangles))
		boxes := make([]bvh.Box, len(s.mesh.Triangles))
		for t := range s.mesh.Triangles {
			s.normals[t] = s.mesh.Normal(t)
			corners := s.mesh.Corners(t)
			boxes[t] = boxAround(corners[:], 0)
		}
		s.tree = bvh.New(boxes)
		s.classifyEdges(twins)
	})
}

func (s *Shape) classifyEdges(twins []surface.Edge) {
	s.closed = true
	s.edges = make([]edgeKind, len(twins))
	for e, twin := range twins {
		if twin == surface.NoEdge {
			s.edges[e] = border
			s.closed = false
			continue
		}
		switch cos := s.normals[e/3].Dot(s.normals[twin.Triangle()]); {
		case cos < sharpCos:
			s.edges[e] = sharp
		case cos < flatCos:
			s.edges[e] = bent
		}
	}
}

// slack is how far the vertices of a prepared shape may still move.
func (s *Shape) slack() float64 { return slackAfter(s.moved, s.tolerance) }

func slackAfter(moved, tolerance float64) float64 {
	return min(float64(slackShare*tolerance), max(tolerance-moved, float64(2*noiseShare*tolerance)))
}

// face is a triangle of a shape, in any space.
type face struct {
	corners [3]vec.V3
	normal  vec.V3
	edges   [3]edgeKind
}

// faceUnder returns a triangle under a rigid transform.
func (s *Shape) faceUnder(pose *vec.Affine, t int) face {
	f := face{corners: s.mesh.Corners(t), normal: pose.M.Apply(s.normals[t]), edges: [3]edgeKind(s.edges[3*t:])}
	for k, corner := range f.corners {
		f.corners[k] = pose.Apply(corner)
	}
	return f
}

// boxUnder returns the box around the shape under a transform, grown by a margin.
func (s *Shape) boxUnder(pose vec.Affine, margin float64) bvh.Box {
	center, half := pose.Apply(s.lo.Add(s.hi).Scale(0.5)), s.hi.Sub(s.lo).Scale(0.5)
	reach := pose.M.X.Abs().Scale(half.X).Add(pose.M.Y.Abs().Scale(half.Y)).Add(pose.M.Z.Abs().Scale(half.Z))
	return boxAround([]vec.V3{center.Sub(reach), center.Add(reach)}, margin)
}

// boxAround returns the box around points, grown by a margin and by what rounding it to float32 may take.
func boxAround(points []vec.V3, margin float64) bvh.Box {
	lo, hi := points[0], points[0]
	for _, p := range points[1:] {
		lo, hi = lo.Min(p), hi.Max(p)
	}
	growth := vec.One.Scale(margin).Add(lo.Abs().Max(hi.Abs()).Scale(2e-7))
	return bvh.Around(lo.Sub(growth), hi.Add(growth))
}

// exit is where a ray from inside a shape leaves it.
type exit struct {
	found    bool    // the ray leaves through more faces than it enters
	distance float64 // to the first that it leaves through, or else to the shape's bounds
}

func (s *Shape) exitAlong(from, direction vec.V3) exit {
	// The nudge keeps the ray off the edges of meshes on a grid.
	from = from.Add(vec.V3{X: 1.37e-7, Y: 0.71e-7, Z: 1.93e-7})
	length := s.distanceToBounds(from, direction)
	first, balance := length, 0
	end := from.Add(direction.Scale(length + s.tolerance))
	s.tree.Query(boxAround([]vec.V3{from, end}, 0), func(t int32) bool {
		distance, hit := rayHit(from, direction, s.mesh.Corners(int(t)))
		switch {
		case !hit:
		case s.normals[t].Dot(direction) > 0:
			balance++
			first = min(first, distance)
		default:
			balance--
		}
		return true
	})
	return exit{found: balance > 0, distance: first}
}

func (s *Shape) distanceToBounds(from, direction vec.V3) float64 {
	distance := math.Inf(1)
	for axis := range 3 {
		switch step := direction.At(axis); {
		case step > 1e-9:
			distance = min(distance, (s.hi.At(axis)-from.At(axis))/step)
		case step < -1e-9:
			distance = min(distance, (s.lo.At(axis)-from.At(axis))/step)
		}
	}
	return min(max(distance, 0), s.size)
}

// rayHit is the test of Möller and Trumbore (1997), for both sides.
func rayHit(from, direction vec.V3, c [3]vec.V3) (distance float64, hit bool) {
	ab, ac := c[1].Sub(c[0]), c[2].Sub(c[0])
	across := direction.Cross(ac)
	det := ab.Dot(across)
	if det == 0 {
		return 0, false
	}
	offset := from.Sub(c[0])
	lever := offset.Cross(ab)
	u, v := offset.Dot(across)/det, direction.Dot(lever)/det
	distance = ac.Dot(lever) / det
	return distance, u >= 0 && v >= 0 && u+v <= 1 && distance >= 0
}
