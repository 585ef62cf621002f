// Package preview draws shaded pictures of colliders, or of any coloured triangles, without a GPU.
package preview

import (
	"image"
	"image/color"
	"math"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
)

// object is triangles of one colour, with an outline around them. Both sides are drawn.
type object struct {
	Vertices    [][3]float32
	Triangles   [][3]uint32
	Transform   vec.Affine // to the world; the zero value leaves the vertices where they are
	Colour      [3]uint8   // sRGB
	Translucent bool
	IsLine      bool // it has no shading, and shows faintly through what is in front of it
}

func (o *object) transform() vec.Affine {
	if o.Transform == (vec.Affine{}) {
		return vec.Affine{M: vec.Diagonal(vec.One)}
	}
	return o.Transform
}

var (
	paper = vec.V3{X: 246, Y: 247, Z: 250}
	ink   = vec.V3{X: 30, Y: 35, Z: 48}
)

func mix(a, b vec.V3, t float64) vec.V3 { return a.Add(b.Sub(a).Scale(t)) }

func rgb(c [3]uint8) vec.V3 { return vec.V3{X: float64(c[0]), Y: float64(c[1]), Z: float64(c[2])} }

func pixel(c vec.V3) color.RGBA {
	c = c.Add(vec.One.Scale(0.5)).Min(vec.One.Scale(255))
	return color.RGBA{R: uint8(c.X), G: uint8(c.Y), B: uint8(c.Z), A: 255}
}

// stage is the layers of one picture.
type stage struct {
	objects                  []object
	solid, glass, sun, lines *layer
	toSun                    vec.Affine // from the solid layer's space
	light                    vec.V3     // toward the sun, in that space
}

// render draws objects as a camera sees them. Of several translucent surfaces, only the nearest shows.
func render(objects []object, camera viewpoint, w, h int) *image.RGBA {
	over := 2 // samples along a pixel's side
	if w*h <= 1<<20 {
		over = 3
	}
	perMetre := camera.Scale * float64(over)
	inView := func() *layer { return newLayer(camera, w*over, h*over, perMetre) }
	s := stage{objects: objects, solid: inView(), glass: inView(), lines: inView()}
	s.light = vec.V3{X: -0.5, Y: -0.72, Z: 0.62}.Unit()
	if camera.Toward.Abs().Largest() > 0.99 { // in a plan or an elevation, long shadows would hide the shapes
		s.light = vec.V3{X: -0.16, Y: -0.22, Z: 1}.Unit()
	}
	sun := looking(camera.Right.Scale(s.light.X).Add(camera.Up.Scale(-s.light.Y)).Add(camera.Toward.Scale(s.light.Z)))
	sun.Centre = camera.Centre
	const shadowSide = 2560
	s.sun = newLayer(sun, shadowSide, shadowSide, camera.Scale*shadowSide/(1.4*float64(max(w, h))))
	back, _ := s.solid.view.Inverse() // only a camera without a scale has none, and it sees nothing
	s.toSun = s.sun.view.Mul(back)

	workers, layers := parallel.New(3), []*layer{s.solid, s.sun, s.glass, s.lines}
	workers.Each(len(layers), func(n int) {
		for i := range objects {
			if s.shows(layers[n], &objects[i]) {
				layers[n].draw(&objects[i], i)
			}
		}
	})
	img := image.NewRGBA(image.Rect(0, 0, w, h))
	workers.Each(h, func(y int) {
		for x := range w {
			var sum vec.V3
			for i := range over * over {
				sum = sum.Add(s.shade(x*over+i%over, y*over+i/over))
			}
			img.SetRGBA(x, y, pixel(sum.Scale(1/float64(over*over))))
		}
	})
	return img
}

func (s *stage) shows(l *layer, o *object) bool {
	switch {
	case o.IsLine:
		return l == s.lines
	case o.Translucent:
		return l == s.glass
	}
	return l == s.solid || l == s.sun
}

func (s *stage) shade(x, y int) vec.V3 {
	c, solid := paper, s.solid.at(x, y)
	if solid.object != 0 {
		n := solid.facing()
		direct := max(0, n.Dot(s.light))
		if direct > 0 {
			direct *= s.sunlit(vec.V3{X: float64(x) + 0.5, Y: float64(y) + 0.5, Z: float64(solid.depth)}, n)
		}
		// A cool sky and a warm sun.
		sky := vec.V3{X: 0.64, Y: 0.66, Z: 0.72}.Scale(1 + n.Dot(vec.V3{X: -0.08, Y: -0.16}))
		c = rgb(s.objects[solid.object-1].Colour).Mul(sky.Add(vec.V3{X: 0.52, Y: 0.48, Z: 0.4}.Scale(direct)))
		c = mix(c, ink, s.solid.outline(x, y))
	}
	if glass := s.glass.at(x, y); glass.object != 0 && (solid.object == 0 || glass.depth > solid.depth-0.5) {
		tint := rgb(s.objects[glass.object-1].Colour)
		c = mix(c, tint, 0.4-float64(0.16*max(0, glass.facing().Dot(s.light))))
		c = mix(c, tint.Scale(0.7), s.glass.outline(x, y))
	}
	if line := s.lines.at(x, y); line.object != 0 {
		const sunk = 12 // samples; a line that lies on a surface counts as in front of it
		tint, strength := mix(rgb(s.objects[line.object-1].Colour), ink, s.lines.edge(x, y)), 1.0
		if solid.object != 0 && line.depth < solid.depth-sunk {
			strength = 0.45
		}
		c = mix(c, tint, strength)
	}
	return c
}

// sunlit returns how much of the sun reaches a point, filtered between four samples of the shadow map.
func (s *stage) sunlit(p, normal vec.V3) (lit float64) {
	// Leaving the surface keeps it from shading itself.
	q := s.toSun.Apply(p).Add(s.toSun.M.Apply(normal).Unit().Scale(2))
	if !(q.Abs().Largest() < 1e9) {
		return 1
	}
	x, y := math.Floor(q.X-0.5), math.Floor(q.Y-0.5)
	for i := range 4 {
		if o := s.sun.at(int(x)+i%2, int(y)+i/2); o.object == 0 || float64(o.depth) < q.Z {
			lit += float64((1 - math.Abs(q.X-0.5-x-float64(i%2))) * (1 - math.Abs(q.Y-0.5-y-float64(i/2))))
		}
	}
	return lit
}
