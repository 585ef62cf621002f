package tui

import (
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/tool/look"
)

// footprint is a collider's own box, or a line, seen from above.
type footprint struct {
	node   int32 // -1 for a part of a navigation mesh
	style  int
	points [][2]float32 // the corners of the box, or the line
	lo, hi vec.V3
}

func onGround(p [2]float32) vec.V3 { return vec.V3{X: float64(p[0]), Z: float64(p[1])} }

func (s *surface) footprint(node int32) footprint {
	f := footprint{node: node, style: s.style, lo: vec.One.Scale(math.Inf(1)), hi: vec.One.Scale(math.Inf(-1))}
	add := func(local vec.V3) {
		p := s.world.Apply(local)
		p.Y = 0
		f.points = append(f.points, [2]float32{float32(p.X), float32(p.Z)})
		f.lo, f.hi = f.lo.Min(p), f.hi.Max(p)
	}
	if s.isLine() {
		for _, v := range s.vertices {
			add(vec.From32(v))
		}
		return f
	}
	lo, hi := (&surface{vertices: s.vertices, world: vec.Identity}).bounds()
	f.points = make([][2]float32, 0, 8)
	for c := range 8 {
		add(lo.Add(hi.Sub(lo).Mul(vec.V3{X: float64(c & 1), Y: float64(c >> 1 & 1), Z: float64(c >> 2)})))
	}
	return f
}

func (f *footprint) isLine() bool   { return f.style >= look.Trail }
func (f *footprint) middle() vec.V3 { return f.lo.Add(f.hi).Scale(0.5) }
func (f *footprint) area() float64  { return (f.hi.X - f.lo.X) * (f.hi.Z - f.lo.Z) }

func (f *footprint) edges(draw func(a, b vec.V3)) {
	for i, a := range f.points {
		if f.isLine() {
			draw(onGround(a), onGround(f.points[max(i-1, 0)]))
			continue
		}
		for bit := 1; bit < 8; bit <<= 1 {
			if i&bit == 0 {
				draw(onGround(a), onGround(f.points[i|bit]))
			}
		}
	}
}

// touches reports whether a point is within reach of a line, or of the inside of a box.
func (f *footprint) touches(p vec.V3, reach float64) bool {
	if p.Sub(p.Max(f.lo).Min(f.hi)).Len() > reach {
		return false
	}
	isNear, isOutside := false, false
	f.edges(func(a, b vec.V3) {
		along := b.Sub(a)
		t := min(max(p.Sub(a).Dot(along)/max(along.Dot(along), 1e-12), 0), 1)
		isNear = isNear || p.Sub(a.Add(along.Scale(t))).Len() <= reach

		// The box's outline is convex, and made of its edges. So one of those parts it from any point outside.
		across := vec.V3{X: -along.Z, Z: along.X}
		least, most := math.Inf(1), math.Inf(-1)
		for _, corner := range f.points[:min(len(f.points), 8)] {
			least, most = min(least, onGround(corner).Dot(across)), max(most, onGround(corner).Dot(across))
		}
		isOutside = isOutside || p.Dot(across) < least || p.Dot(across) > most
	})
	return isNear || !f.isLine() && !isOutside
}

// traceFootprints works out what the map shows, unless that has been done for the present scene.
func (m *model) traceFootprints() {
	p := &m.plan
	if p.footprints != nil {
		return
	}
	p.footprints = []footprint{}
	for i := range m.doc.count() {
		for _, s := range m.doc.surfaces(i, false) {
			if len(s.vertices) > 0 {
				p.footprints = append(p.footprints, s.footprint(i))
			}
		}
	}
	if mesh := m.shownMesh(); mesh != nil {
		isMirrored := m.session != nil && m.session.Published.Coordinates == "unity"
		p.footprints = append(p.footprints, navigationFootprints(mesh, isMirrored)...)
	}
	p.lo, p.hi = vec.V3{X: -1, Z: -1}, vec.V3{X: 1, Z: 1} // for a level without colliders
	for i, f := range p.footprints {
		if i == 0 {
			p.lo, p.hi = f.lo, f.hi
		}
		p.lo, p.hi = p.lo.Min(f.lo), p.hi.Max(f.hi)
	}
}

// navigationFootprints returns the rims of a mesh's ground, its links and its problems.
func navigationFootprints(mesh *route.Mesh, isMirrored bool) (out []footprint) {
	lines := look.Links(mesh)
	for _, g := range look.Grounds(mesh) {
		for _, edge := range g.Rim {
			ends := []vec.V3{vec.From32(g.Vertices[edge[0]]), vec.From32(g.Vertices[edge[1]])}
			lines = append(lines, look.Line{Points: ends, Style: g.Style})
		}
	}
	for _, problem := range mesh.Problems {
		lines = append(lines, look.Marks(problem)...)
	}
	for _, line := range lines {
		s := lineSurface(line)
		if isMirrored {
			s.world.M.X.X = -1
		}
		out = append(out, s.footprint(-1))
	}
	return out
}
