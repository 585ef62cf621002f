package preview

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/look"
)

// lineObject returns a line as points without triangles, which a camera can be fitted to.
func lineObject(line look.Line) object {
	o := object{Colour: look.Styles[line.Style].Colour, IsLine: true}
	for _, point := range line.Points {
		o.Vertices = append(o.Vertices, point.To32())
	}
	return o
}

// widen gives a line's object triangles that face a camera, and are some metres wide.
func (o *object) widen(camera viewpoint, width float64) {
	points := o.inWorld()
	o.Vertices = nil
	for i, to := range points {
		from := points[max(i-1, 0)] // the first point is a dot, as is a stretch that is seen end on
		across := to.Sub(from).Cross(camera.Toward)
		if across.Len() < width/100 {
			across = camera.Right
		}
		across = across.Unit().Scale(width / 2)
		along := camera.Toward.Cross(across) // stretches overlap, so that corners have no gaps

		first := uint32(len(o.Vertices))
		for _, corner := range []vec.V3{
			from.Sub(along).Sub(across), from.Sub(along).Add(across), to.Add(along).Add(across), to.Add(along).Sub(across),
		} {
			o.Vertices = append(o.Vertices, corner.To32())
		}
		o.Triangles = append(o.Triangles, [3]uint32{first, first + 1, first + 2}, [3]uint32{first, first + 2, first + 3})
	}
}
