package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/tool/braille"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// mapPane is the level seen from above, with a cross that selects. Points have X and Z.
type mapPane struct {
	center, cross vec.V3 // from the middle of the level
	zoom          float64
	agent         int // whose mesh shows; past the last for none
	hidesLabels   bool

	footprints []footprint // nil until the map is drawn
	lo, hi     vec.V3
	lines      []string
	drawnFor   string
}

// forget drops what was worked out from the scene.
func (p *mapPane) forget() { p.footprints, p.drawnFor = nil, "" }

// projection takes points of the level to dots of the canvas.
type projection struct {
	middle, center vec.V3
	width, height  float64
	scale          float64 // dots to a metre
}

func (m *model) mapCanvas() *braille.Canvas { return braille.New(m.width-2, m.page()-1) }

func (m *model) projection() projection {
	p := &m.plan
	m.traceFootprints()
	w, h := m.mapCanvas().Size()
	size := p.hi.Sub(p.lo).Max(vec.One.Scale(1e-3))
	middle := p.lo.Add(p.hi).Scale(0.5)
	return projection{middle, middle.Add(p.center), w, h, p.zoom * min((w-1)/size.X, (h-1)/size.Z)}
}

func (v projection) toDots(p vec.V3) (x, y float64) {
	return v.width/2 + (p.X-v.center.X)*v.scale, v.height/2 + (p.Z-v.center.Z)*v.scale
}

func (v projection) shows(p vec.V3) bool {
	x, y := v.toDots(p)
	return x >= 0 && x < v.width && y >= 0 && y < v.height
}

// shownMesh returns the navigation mesh on the map, or nil.
func (m *model) shownMesh() *route.Mesh {
	if meshes := m.doc.navigation(); m.plan.agent < len(meshes) {
		return meshes[m.plan.agent]
	}
	return nil
}

// crossSteps says how far each action moves the cross.
var crossSteps = map[action]vec.V3{
	left: {X: -1}, right: {X: 1}, up: {Z: -1}, down: {Z: 1}, pageUp: {Z: -5}, pageDown: {Z: 5},
}

func (m *model) mapAction(a action) {
	p, view := &m.plan, m.projection()
	const step = 4 // dots: a line down, or two characters across
	move := crossSteps[a].Scale(step / view.scale)
	p.cross = p.cross.Add(move)
	if !view.shows(view.middle.Add(p.cross)) {
		p.center = p.center.Add(move)
	}
	switch a {
	case increase, decrease:
		zoom := zoomed(p.zoom, a)
		p.center = p.cross.Add(p.center.Sub(p.cross).Scale(p.zoom / zoom)) // the cross stays where it is
		p.zoom = zoom
	case reset:
		p.center, p.cross, p.zoom = vec.V3{}, vec.V3{}, 1
	case toggleLabels:
		p.hidesLabels = !p.hidesLabels
	case nextAgent:
		p.agent = (p.agent + 1) % (len(m.doc.navigation()) + 1)
		p.forget()
	case choose:
		m.selectOnMap()
	case mark:
		if node := m.underCross(); node >= 0 {
			m.toggleMark(node)
		}
	}
}

// clickMap takes a character of the canvas.
func (m *model) clickMap(column, row int) {
	view := m.projection()
	dots := vec.V3{X: float64(2*column+1) - view.width/2, Z: float64(4*row+2) - view.height/2}
	m.plan.cross = m.plan.center.Add(dots.Scale(1 / view.scale))
	m.selectOnMap()
}

// selectOnMap moves the tree's cursor to what is under the cross. If it is there already, it opens its settings.
func (m *model) selectOnMap() {
	switch node := m.underCross(); {
	case node < 0:
	case node == m.tree.current():
		m.openTab(entitiesTab)
	default:
		m.reveal(node)
		m.say("Selected %s; enter shows its settings", m.doc.node(node).path)
	}
}

// underCross returns the smallest entity within a character of the cross, or -1.
func (m *model) underCross() int32 {
	view := m.projection()
	at, reach := view.middle.Add(m.plan.cross), 2.5/view.scale
	var best *footprint
	for i := range m.plan.footprints {
		f := &m.plan.footprints[i]
		if f.node >= 0 && (best == nil || f.area() < best.area()) && f.touches(at, reach) {
			best = f
		}
	}
	if best == nil {
		return -1
	}
	return best.node
}

func (m *model) mapView(width, height int) []string {
	p, view := &m.plan, m.projection()
	// The cross is put on afterwards, so that moving it does not draw a large level again.
	state := fmt.Sprint(width, height, p.center, p.zoom, p.hidesLabels, m.tree.current(), len(m.tree.marked))
	if p.drawnFor != state {
		p.lines, p.drawnFor = m.drawMap(view), state
	}
	lines := slices.Clone(p.lines)
	if cross := view.middle.Add(p.cross); view.shows(cross) {
		x, y := view.toDots(cross)
		line, column := &lines[int(y)/4], int(x)/2
		*line = ansi.Cut(*line, 0, column) + m.paint(inkSelected, "+") + ansi.Cut(*line, column+1, width)
	}
	title := fmt.Sprintf("From above, %.3g m across; X right, Z down", view.width/view.scale)
	if node := m.underCross(); node >= 0 {
		title = "+ " + text.Safe(m.doc.node(node).path) + " · " + title
	}
	return m.theme.frame(title, append(lines, m.mapLegend()), width, height, true)
}

func (m *model) drawMap(view projection) []string {
	canvas := m.mapCanvas()
	for i := range m.plan.footprints {
		f := &m.plan.footprints[i]
		ink := m.inkOf(f)
		f.edges(func(a, b vec.V3) {
			ax, ay := view.toDots(a)
			bx, by := view.toDots(b)
			canvas.Line(ax, ay, bx, by, 1, ink)
		})
	}
	if !m.plan.hidesLabels {
		m.label(canvas, view)
	}
	return canvas.Lines(m.paint)
}

// inkOf stresses the marked nodes, or else the entity under the tree's cursor.
func (m *model) inkOf(f *footprint) uint8 {
	isSelected := false
	if selected := m.tree.current(); f.node >= 0 && len(m.tree.marked) > 0 {
		isSelected = m.tree.marked[m.doc.node(f.node).path]
	} else if f.node >= selected && selected >= 0 {
		n := m.doc.node(selected)
		isSelected = f.node < n.end && n.style >= 0
	}
	if isSelected {
		return inkSelected
	}
	return uint8(inkBody + f.style)
}

// label writes the names of entities where there is room: the selected first, then what is not scenery, then the large.
func (m *model) label(canvas *braille.Canvas, view projection) {
	type candidate struct {
		*footprint
		ink uint8
	}
	var shown []candidate
	for i := range m.plan.footprints {
		if f := &m.plan.footprints[i]; f.node >= 0 && view.shows(f.middle()) {
			shown = append(shown, candidate{f, m.inkOf(f)})
		}
	}
	rank := func(c candidate) int {
		switch {
		case c.ink == inkSelected:
			return 0
		case c.style != look.StyleFor(sceneconfig.Static, true):
			return 1
		}
		return 2
	}
	slices.SortStableFunc(shown, func(a, b candidate) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(b.area(), a.area()))
	})

	const dotsInACharacter = 8
	characters := int(view.width*view.height) / dotsInACharacter
	room := characters / 10 // more would hide the map
	isLabelled := map[int32]bool{}
	for _, c := range shown {
		if room <= 0 {
			break
		}
		if isLabelled[c.node] {
			continue
		}
		name := ansi.Truncate(text.Safe(m.doc.node(c.node).label), 14, "…")
		x, y := view.toDots(c.middle())
		if c.hi.Z-c.lo.Z < 12/view.scale { // the name would hide it
			_, y = view.toDots(c.hi)
			y += 4
		}
		width := ansi.StringWidth(name)
		if canvas.Text(x, y, name, width, c.ink) {
			isLabelled[c.node] = true
			room -= width
		}
	}
}

func (m *model) mapLegend() string {
	mesh := m.shownMesh()
	if mesh == nil {
		return " " + m.legend() + "  " + m.paint(inkSelected, "selected")
	}
	legend := " " + text.Safe(mesh.Agent.Name) + ":"
	for style := look.Link; style < len(look.Styles); style++ {
		legend += "  " + m.theme.bodies[style].Render("─ "+look.Styles[style].Name)
	}
	return legend
}
