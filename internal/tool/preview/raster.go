package preview

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// sample is the nearest surface at one point of a layer.
type sample struct {
	depth  float32 // greater is nearer
	object int32   // counted from 1; 0 is nothing
	normal [3]int8 // in the layer's space, facing the viewer
	tiny   bool    // the object would vanish under an outline
}

func (s *sample) facing() vec.V3 {
	return vec.V3{X: float64(s.normal[0]), Y: float64(s.normal[1]), Z: float64(s.normal[2])}.Scale(1.0 / 127)
}

// layer is a z-buffer. In its space X is right, Y is down and Z is toward the viewer, all in samples.
type layer struct {
	w, h    int
	view    vec.Affine
	samples []sample // nil until something is drawn
	points  []vec.V3
}

func newLayer(c viewpoint, w, h int, perMetre float64) *layer {
	m := vec.M3{X: c.Right.Scale(perMetre), Y: c.Up.Scale(-perMetre), Z: c.Toward.Scale(perMetre)}.Transpose()
	middle := vec.V3{X: float64(w), Y: float64(h)}.Scale(0.5)
	return &layer{w: w, h: h, view: vec.Affine{M: m, T: middle.Sub(m.Apply(c.Centre))}}
}

var nothing sample

func (l *layer) at(x, y int) *sample {
	if l.samples == nil || x < 0 || y < 0 || x >= l.w || y >= l.h {
		return &nothing
	}
	return &l.samples[y*l.w+x]
}

func (l *layer) draw(o *object, index int) {
	if l.samples == nil {
		l.samples = make([]sample, l.w*l.h)
	}
	to, box := l.view.Mul(o.transform()), emptyBounds
	l.points = l.points[:0]
	for _, v := range o.Vertices {
		p := to.Apply(vec.From32(v))
		l.points = append(l.points, p)
		box.add(p)
	}
	size := box.size()
	if box.hi.X < 0 || box.hi.Y < 0 || box.lo.X > float64(l.w) || box.lo.Y > float64(l.h) || !size.Fits32() {
		return
	}
	across := max(size.X, size.Y)
	s := sample{object: int32(index + 1), tiny: across < 16}
	if across < 3 { // a dot, which its triangles might miss
		s.depth, s.normal = float32(box.hi.Z), [3]int8{0, -90, 90}
		p := box.middle()
		for i := range 4 {
			if old := l.at(int(p.X)+i%2, int(p.Y)+i/2); old != &nothing && (old.object == 0 || s.depth > old.depth) {
				*old = s
			}
		}
		return
	}
	for _, t := range o.Triangles {
		l.triangle(l.points[t[0]], l.points[t[1]], l.points[t[2]], s)
	}
}

// triangle draws the side of a triangle that faces the viewer.
func (l *layer) triangle(a, b, c vec.V3, s sample) {
	n := b.Sub(a).Cross(c.Sub(a))
	unit := n.Scale(math.Copysign(127, n.Z) / n.Len())
	s.normal = [3]int8{int8(unit.X), int8(unit.Y), int8(unit.Z)}
	scan(a, b, c, l.w, l.h, func(x, y int, depth float64) {
		s.depth = float32(depth)
		// The margin gives coplanar faces to the first object, instead of to rounding.
		if old := &l.samples[y*l.w+x]; old.object == 0 || s.depth > old.depth+0.02 {
			*old = s
		}
	})
}

// scan visits the samples of a grid whose centres a triangle covers, with the triangle's Z there.
func scan(a, b, c vec.V3, w, h int, visit func(x, y int, z float64)) {
	if a.Y > b.Y {
		a, b = b, a
	}
	if b.Y > c.Y {
		b, c = c, b
	}
	if a.Y > b.Y {
		a, b = b, a
	}
	top, end := firstFrom(a.Y, h), firstFrom(c.Y, h)
	n := b.Sub(a).Cross(c.Sub(a))
	if top == end || n.Z == 0 {
		return
	}
	dx, dy := -n.X/n.Z, -n.Y/n.Z
	for y := top; y < end; y++ {
		at, from, to := float64(y)+0.5, b, c
		if at < b.Y {
			from, to = a, b
		}
		long, short := crossing(a, c, at), crossing(from, to, at)
		z := a.Z + float64(dy*(at-a.Y))
		for x, right := firstFrom(min(long, short), w), firstFrom(max(long, short), w); x < right; x++ {
			visit(x, y, z+float64(dx*(float64(x)+0.5-a.X)))
		}
	}
}

// firstFrom returns the first of n samples whose centre is at or after v.
func firstFrom(v float64, n int) int {
	if v <= 0 {
		return 0
	} else if v < float64(n) {
		return int(math.Ceil(v - 0.5))
	}
	return n
}

// crossing returns an edge's X at a Y. Triangles that share the edge get the same value, so there are no cracks.
func crossing(a, b vec.V3, y float64) float64 { return a.X + (b.X-a.X)*(y-a.Y)/(b.Y-a.Y) }

// outline returns how strong a line is at a sample: most on silhouettes, less on creases.
func (l *layer) outline(x, y int) (strength float64) {
	const creaseCos = 0.85
	s := l.at(x, y)
	for _, d := range [4][2]int{{1, 0}, {0, 1}, {-1, 0}, {0, -1}} {
		nx, ny := x+d[0], y+d[1]
		o := l.at(nx, ny)
		if s.tiny || o.tiny || nx < 0 || ny < 0 || nx >= l.w || ny >= l.h {
			continue
		}
		if o.object != s.object {
			return 0.8
		}
		// A step in depth that neither surface's slope explains is a silhouette within one object.
		if step := math.Abs(float64(o.depth - s.depth)); step > 4 && step*float64(min(s.normal[2], o.normal[2])) > 4*127 {
			return 0.8
		}
		if o.normal != s.normal && o.facing().Dot(s.facing()) < creaseCos {
			strength = 0.45
		}
	}
	return strength
}

// edge returns how strong a line is at a sample, if only the rim of what is drawn gets one.
func (l *layer) edge(x, y int) float64 {
	if min(l.at(x+1, y).object, l.at(x-1, y).object, l.at(x, y+1).object, l.at(x, y-1).object) == 0 {
		return 0.7
	}
	return 0
}
