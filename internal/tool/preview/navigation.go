package preview

import (
	"fmt"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/tool/look"
)

// addNavigation adds an agent's mesh, links and problems to the colliders, which it makes pale. It returns the legend's keys.
func (all *collector) addNavigation(m *route.Mesh) (keys []key) {
	for _, o := range [][]object{all.objects, all.planes} {
		for i := range o {
			pale := pixel(mix(rgb(o[i].Colour), paper, 0.55))
			o[i].Colour = [3]uint8{pale.R, pale.G, pale.B}
		}
	}
	keys = append(keys, key{label: m.Agent.Name})
	for _, problem := range m.Problems {
		all.addLines(look.Marks(problem)...)
		all.labels = append(all.labels, label{problem.Code, vec.From32(problem.Points[0]).Add(vec.V3{Y: look.PinHeight})})
	}
	if count := len(m.Problems); count > 0 {
		keys = append(keys, key{fmt.Sprint("problem ", count), &look.Styles[look.Problem].Colour})
	}
	for _, g := range look.Grounds(m) {
		style := &look.Styles[g.Style]
		all.objects = append(all.objects, object{Vertices: g.Vertices, Triangles: g.Triangles, Colour: style.Colour})
		keys = append(keys, key{fmt.Sprintf("%s %.0f m²", style.Name, g.Size), &style.Colour})
	}
	all.addLines(look.Links(m)...)
	for _, style := range []int{look.Link, look.Spawn, look.Goal} {
		if count := all.styles[style]; count > 0 {
			keys = append(keys, key{fmt.Sprint(look.Styles[style].Name, " ", count), &look.Styles[style].Colour})
		}
	}
	return keys
}
