package tui

import (
	"fmt"
	"math"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/braille"
	"ksbuild/internal/tool/look"
)

// drawing is the state of the wireframe and of the map.
type drawing struct {
	on         bool // the wireframe replaces the settings
	yaw, pitch float64
	zoom       float64
	surfaces   []surface // of the node under the cursor; nil until they are drawn

	pan       vec.V3
	mapZoom   float64
	footprint []footprint // nil until the map is drawn
	mapLines  []string
	mapFor    string // what mapLines was drawn for
}

// Inks, weakest first. A body's is inkBody plus its style.
const (
	inkSource = iota + 1
	inkBody
)

var inkSelected = uint8(inkBody + len(look.Styles))

func (m *model) paint(ink uint8, run string) string {
	switch ink {
	case 0:
		return run
	case inkSource:
		return m.theme.dim.Render(run)
	case inkSelected:
		return m.theme.cursor.Render(run)
	}
	return m.theme.bodies[ink-inkBody].Render(run)
}

func zoomed(zoom float64, a action) float64 {
	return min(max(zoom*map[action]float64{increase: 1.25, decrease: 0.8}[a], 0.25), 1000)
}

func (d *drawing) turn(a action) {
	const step = math.Pi / 12
	d.yaw += map[action]float64{left: step, right: -step}[a]
	d.pitch = min(max(d.pitch+map[action]float64{up: step, down: -step}[a], -math.Pi/2), math.Pi/2)
	if a == increase || a == decrease {
		d.zoom = zoomed(d.zoom, a)
	}
}

// edges calls draw for each edge of a surface that is not inside a flat face. It
// takes an even sample of a surface too large to tell apart in dots.
func (s *surface) edges(draw func(a, b vec.V3)) {
	point := func(i uint32) vec.V3 { return s.world.Apply(vec.From32(s.vertices[i])) }
	first := map[[2]vec.V3]vec.V3{} // from an edge to the normal beside it
	for i := 0; i < len(s.triangles); i += 1 + len(s.triangles)/20_000 {
		p := [3]vec.V3{point(s.triangles[i][0]), point(s.triangles[i][1]), point(s.triangles[i][2])}
		normal := p[1].Sub(p[0]).Cross(p[2].Sub(p[0])).Unit()
		for k, a := range p {
			b := p[(k+1)%3]
			if other, ok := first[[2]vec.V3{b, a}]; ok && other.Dot(normal) > 0.9995 {
				delete(first, [2]vec.V3{b, a})
			} else if !ok {
				first[[2]vec.V3{a, b}] = normal
			}
		}
	}
	for edge := range first {
		draw(edge[0], edge[1])
	}
}

func (s *surface) bounds() (lo, hi vec.V3) {
	lo, hi = vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))
	for _, v := range s.vertices {
		p := s.world.Apply(vec.From32(v))
		lo, hi = lo.Min(p), hi.Max(p)
	}
	return lo, hi
}

func (m *model) wireframeView(title string, width, height int) []string {
	d, i := &m.drawing, m.tree.current()
	if d.surfaces == nil && i >= 0 {
		d.surfaces = m.doc.surfaces(i, true)
	}
	if len(d.surfaces) == 0 {
		return m.theme.frame(title, []string{m.theme.dim.Render(" No collider")}, width, height, m.inDetail)
	}
	lo, hi := d.surfaces[0].bounds()
	parts, vertices, off := 0, 0, 0.0
	for _, s := range d.surfaces {
		a, b := s.bounds()
		if lo, hi = lo.Min(a), hi.Max(b); s.style != plain {
			parts++
			off = max(off, s.off)
			if !shapes.Named(s.kind).Round { // its vertices are only for drawing
				vertices += len(s.vertices)
			}
		}
	}
	canvas := braille.New(width-2, height-4)
	w, h := canvas.Size()
	center, scale := lo.Add(hi).Scale(0.5), d.zoom*(min(w, h)-1)/max(hi.Sub(lo).Len(), 1e-9)
	view := vec.Quat{X: math.Sin(d.pitch / 2), W: math.Cos(d.pitch / 2)}.Mul(vec.Quat{Y: math.Sin(d.yaw / 2), W: math.Cos(d.yaw / 2)})
	for _, s := range d.surfaces {
		ink, spacing := uint8(inkBody+s.style), 1.0
		if s.style == plain {
			spacing = 3 // dotted, to differ without colour too
		}
		s.edges(func(a, b vec.V3) {
			a, b = view.Rotate(a.Sub(center)).Scale(scale), view.Rotate(b.Sub(center)).Scale(scale)
			canvas.Line(w/2+a.X, h/2-a.Y, w/2+b.X, h/2-b.Y, spacing, ink)
		})
	}
	kind := text.Count(parts, "part")
	if parts == 1 {
		kind = d.surfaces[0].kind
	}
	size := hi.Sub(lo)
	lines := append(canvas.Lines(m.paint), fmt.Sprintf(" %s, %s, fit error %.3g m", kind, text.Count(vertices, "vertex"), off),
		m.theme.dim.Render(fmt.Sprintf(" %.3g x %.3g x %.3g m; the source mesh is dotted", size.X, size.Y, size.Z)))
	return m.theme.frame(title, lines, width, height, m.inDetail)
}

// footprint is a collider's own box, seen from above.
type footprint struct {
	node    int32
	style   int
	corners [8][2]float32
}

func (m *model) footprints() []footprint {
	if m.drawing.footprint != nil {
		return m.drawing.footprint
	}
	out := []footprint{}
	for i := range m.doc.count() {
		for _, s := range m.doc.surfaces(i, false) {
			local := surface{vertices: s.vertices, world: vec.Identity}
			lo, hi := local.bounds()
			f := footprint{node: i, style: s.style}
			for c := range f.corners {
				p := s.world.Apply(lo.Add(hi.Sub(lo).Mul(vec.V3{X: float64(c & 1), Y: float64(c >> 1 & 1), Z: float64(c >> 2)})))
				f.corners[c] = [2]float32{float32(p.X), float32(p.Z)}
			}
			if len(s.vertices) > 0 {
				out = append(out, f)
			}
		}
	}
	m.drawing.footprint = out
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
		for _, c := range f.corners {
			p := vec.V3{X: float64(c[0]), Z: float64(c[1])}
			lo, hi = lo.Min(p), hi.Max(p)
		}
	}
	canvas := braille.New(width-2, height-3)
	w, h := canvas.Size()
	size := hi.Sub(lo).Max(vec.One.Scale(1e-3))
	center, scale := lo.Add(hi).Scale(0.5).Add(d.pan.Mul(size)), d.mapZoom*min((w-1)/size.X, (h-1)/size.Z)
	for _, f := range d.footprint {
		ink := uint8(inkBody + f.style)
		if selected >= 0 && f.node >= selected && f.node < m.doc.node(selected).end && m.doc.node(selected).style >= 0 {
			ink = inkSelected
		}
		for c, a := range f.corners {
			for bit := 1; bit < 8; bit <<= 1 {
				if b := f.corners[c|bit]; c&bit == 0 {
					canvas.Line(w/2+(float64(a[0])-center.X)*scale, h/2+(float64(a[1])-center.Z)*scale, w/2+(float64(b[0])-center.X)*scale, h/2+(float64(b[1])-center.Z)*scale, 1, ink)
				}
			}
		}
	}
	legend := strings.Join([]string{"", m.legend(), " " + m.paint(inkSelected, "selected")}, " ")
	d.mapFor, d.mapLines = state, m.theme.frame(fmt.Sprintf("From above, %.3g m across; X right, Z down", w/scale), append(canvas.Lines(m.paint), legend), width, height, true)
	return d.mapLines
}
