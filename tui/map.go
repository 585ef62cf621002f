package tui

import (
	"fmt"
	"math"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/tool/braille"
	"ksbuild/internal/tool/look"
)

// footprint is a collider's own box, or a line, seen from above.
type footprint struct {
	node   int32
	style  int
	points [][2]float32 // the corners of the box, or the line
}

func (s *surface) footprint(node int32) footprint {
	f := footprint{node: node, style: s.style}
	add := func(local vec.V3) {
		p := s.world.Apply(local)
		f.points = append(f.points, [2]float32{float32(p.X), float32(p.Z)})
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

func (f *footprint) edges(draw func(a, b [2]float32)) {
	for i, a := range f.points {
		if f.style >= look.Trail {
			draw(a, f.points[max(i-1, 0)])
			continue
		}
		for bit := 1; bit < 8; bit <<= 1 {
			if i&bit == 0 {
				draw(a, f.points[i|bit])
			}
		}
	}
}

func (m *model) footprints() []footprint {
	if m.drawing.footprint != nil {
		return m.drawing.footprint
	}
	out := []footprint{}
	for i := range m.doc.count() {
		for _, s := range m.doc.surfaces(i, false) {
			if len(s.vertices) > 0 {
				out = append(out, s.footprint(i))
			}
		}
	}
	if mesh := m.shownMesh(); mesh != nil {
		out = append(out, navigationFootprints(mesh, m.session != nil && m.session.Published.Coordinates == "unity")...)
	}
	m.drawing.footprint = out
	return out
}

// shownMesh returns the navigation mesh on the map, or nil.
func (m *model) shownMesh() *route.Mesh {
	if s := &m.survey; s.agent < len(s.Navigation) {
		return s.Navigation[s.agent]
	}
	return nil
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

func (d *drawing) moveMap(a action) {
	d.pan = d.pan.Add(map[action]vec.V3{left: {X: -1}, right: {X: 1}, up: {Z: -1}, down: {Z: 1}}[a].Scale(0.1 / d.mapZoom))
	switch a {
	case increase, decrease:
		d.mapZoom = zoomed(d.mapZoom, a)
	case reset:
		d.pan, d.mapZoom = vec.V3{}, 1
	}
}

func (m *model) mapView(width, height int) []string {
	d, selected := &m.drawing, m.tree.current()
	state := fmt.Sprint(width, height, d.pan, d.mapZoom, selected)
	if d.footprint != nil && d.mapFor == state {
		return d.mapLines
	}
	lo, hi := vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))
	for _, f := range m.footprints() {
		for _, c := range f.points {
			p := vec.V3{X: float64(c[0]), Z: float64(c[1])}
			lo, hi = lo.Min(p), hi.Max(p)
		}
	}
	canvas := braille.New(width-2, height-3)
	w, h := canvas.Size()
	size := hi.Sub(lo).Max(vec.One.Scale(1e-3))
	center, scale := lo.Add(hi).Scale(0.5).Add(d.pan.Mul(size)), d.mapZoom*min((w-1)/size.X, (h-1)/size.Z)
	onCanvas := func(p [2]float32) (x, y float64) {
		return w/2 + (float64(p[0])-center.X)*scale, h/2 + (float64(p[1])-center.Z)*scale
	}
	for _, f := range d.footprint {
		ink := uint8(inkBody + f.style)
		if selected >= 0 && f.node >= selected && f.node < m.doc.node(selected).end && m.doc.node(selected).style >= 0 {
			ink = inkSelected
		}
		f.edges(func(a, b [2]float32) {
			ax, ay := onCanvas(a)
			bx, by := onCanvas(b)
			canvas.Line(ax, ay, bx, by, 1, ink)
		})
	}
	legend := strings.Join([]string{"", m.legend(), " " + m.paint(inkSelected, "selected")}, " ")
	if mesh := m.shownMesh(); mesh != nil {
		legend = " " + text.Safe(mesh.Agent.Name) + ":"
		for style := look.Link; style < len(look.Styles); style++ {
			legend += "  " + m.theme.bodies[style].Render("─ "+look.Styles[style].Name)
		}
	}
	d.mapFor, d.mapLines = state, m.theme.frame(fmt.Sprintf("From above, %.3g m across; X right, Z down", w/scale), append(canvas.Lines(m.paint), legend), width, height, true)
	return d.mapLines
}
