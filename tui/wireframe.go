package tui

import (
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/braille"
	"ksbuild/internal/tool/look"
)

// wireframePane draws the colliders of the node under the cursor.
type wireframePane struct {
	on         bool // it replaces the settings
	yaw, pitch float64
	zoom       float64
	surfaces   []surface // nil until they are drawn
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

func (d *wireframePane) turn(a action) {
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
	for i := uint32(1); s.isLine() && int(i) < len(s.vertices); i++ {
		draw(point(i-1), point(i))
	}
	var sample [][3]uint32
	for i := 0; i < len(s.triangles); i += 1 + len(s.triangles)/20_000 {
		sample = append(sample, s.triangles[i])
	}
	for _, edge := range look.Edges(s.vertices, sample) {
		draw(point(edge[0]), point(edge[1]))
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

func (m *model) wireframeView(width, height int) []string {
	d, i := &m.wireframe, m.tree.current()
	title := ""
	if i >= 0 {
		title = text.Safe(m.doc.node(i).path)
	}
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
		lo, hi = lo.Min(a), hi.Max(b)
		if s.isCollider() {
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
	pitch := vec.Quat{X: math.Sin(d.pitch / 2), W: math.Cos(d.pitch / 2)}
	view := pitch.Mul(vec.Quat{Y: math.Sin(d.yaw / 2), W: math.Cos(d.yaw / 2)})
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
	about := fmt.Sprintf(" %s, %s, fit error %.3g m", kind, text.Count(vertices, "vertex"), off)
	if parts == 0 {
		about = " No collider"
	}
	size := hi.Sub(lo)
	lines := append(canvas.Lines(m.paint), about+m.otherStyles(d.surfaces),
		m.theme.dim.Render(fmt.Sprintf(" %.3g x %.3g x %.3g m; the source mesh is dotted", size.X, size.Y, size.Z)))
	return m.theme.frame(title, lines, width, height, m.inDetail)
}

// otherStyles is a legend of the surfaces that are no colliders.
func (m *model) otherStyles(surfaces []surface) (legend string) {
	for style := look.Hitbox; style < len(look.Styles); style++ {
		if slices.ContainsFunc(surfaces, func(s surface) bool { return s.style == style }) {
			legend += "  " + m.theme.bodies[style].Render("─ "+look.Styles[style].Name)
		}
	}
	return legend
}
