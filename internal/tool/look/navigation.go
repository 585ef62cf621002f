package look

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
)

// Ground is the polygons of a navigation mesh that have one style.
type Ground struct {
	Style     int
	Vertices  [][3]float32
	Triangles [][3]uint32
	Rim       [][2]uint32 // the edges that lead nowhere
	Size      float64     // square metres
}

// Grounds returns a navigation mesh by style, a little above the floor so that it shows.
func Grounds(m *route.Mesh) (grounds []Ground) {
	lift := vec.V3{Y: float64(1.6 * m.Agent.CellSize)} // its triangles follow the floor to within 1.5 cells
	byStyle := make([]Ground, len(Styles))
	for i, style := range groundStyles(m) {
		p, g := &m.Polygons[i], &byStyle[style]
		add := func(point vec.V3) uint32 {
			g.Vertices = append(g.Vertices, point.Add(lift).To32())
			return uint32(len(g.Vertices) - 1)
		}
		g.Style, g.Size = style, g.Size+p.Size()
		for t := range p.Triangles() {
			g.Triangles = append(g.Triangles, [3]uint32{add(t[0]), add(t[1]), add(t[2])})
		}
		for from, to := range p.Walls() {
			g.Rim = append(g.Rim, [2]uint32{add(from), add(to)})
		}
	}
	for _, g := range byStyle {
		if g.Vertices != nil {
			grounds = append(grounds, g)
		}
	}
	return grounds
}

// groundStyles returns the style of each polygon. Without a spawn, nothing counts as cut off.
func groundStyles(m *route.Mesh) []int {
	reached, styles := reachedFromSpawns(m), make([]int, len(m.Polygons))
	for i := range m.Polygons {
		switch p := &m.Polygons[i]; {
		case reached != nil && !reached[i]:
			styles[i] = CutOff
		case p.Source.Doors != nil:
			styles[i] = UnderDoor
		case p.Area != 0:
			styles[i] = InArea
		default:
			styles[i] = Walkable
		}
	}
	return styles
}

func reachedFromSpawns(m *route.Mesh) []bool {
	var spawns []int32
	for _, place := range m.Places {
		if at, ok := m.Find(place); ok && place.IsSpawn {
			spawns = append(spawns, at.Polygon)
		}
	}
	if spawns == nil {
		return nil
	}
	return m.NewQuery().Reached(spawns...)
}

// Links returns a line for each link of a mesh, but for the drops that no agent gets to.
func Links(m *route.Mesh) (lines []Line) {
	reached := reachedFromSpawns(m)
	for i := range m.Polygons {
		for _, exit := range m.Polygons[i].Exits {
			if exit.Link == nil || exit.Link.Entity == 0 && reached != nil && !reached[i] {
				continue
			}
			from, to := exit.Right, exit.Left
			isWayBack := from.Sub(vec.From32(exit.Link.From)).Len() > to.Sub(vec.From32(exit.Link.From)).Len()
			if !isWayBack {
				top := from.Add(to).Scale(0.5)
				top.Y = max(from.Y, to.Y) + m.Agent.Step
				lines = append(lines, Line{Points: []vec.V3{from, top, to}, Style: Link})
			}
		}
	}
	return lines
}

// PinHeight is that of the pin on a problem, in metres.
const PinHeight = 3

// Marks returns the lines of a problem: a pin in a ring at its first point, and a cross at each of the others.
func Marks(problem tileset.Problem) (lines []Line) {
	const ringSides, radius, half = 16, 0.7, 0.15
	for i, point := range problem.Points {
		shape := []vec.V3{{X: -half}, {X: half}, {}, {Z: -half}, {Z: half}}
		if i == 0 {
			shape = []vec.V3{{Y: PinHeight}, {}}
			for side := range ringSides + 1 {
				sin, cos := vec.Circle(side, ringSides)
				shape = append(shape, vec.V3{X: cos, Z: sin}.Scale(radius))
			}
		}
		for k := range shape {
			shape[k] = shape[k].Add(vec.From32(point))
		}
		lines = append(lines, Line{Points: shape, Style: Problem})
	}
	return lines
}
