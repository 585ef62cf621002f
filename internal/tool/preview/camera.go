package preview

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// viewpoint is an orthographic view.
type viewpoint struct {
	Right, Up, Toward vec.V3  // unit axes; Toward points at the viewer
	Centre            vec.V3  // in the middle of the picture
	Scale             float64 // pixels to a metre
}

// views has the direction from the scene to the viewer, for each named view.
var views = map[string]vec.V3{"iso": {X: 0.72, Y: 0.85, Z: 1}, "top": {Y: 1}, "front": {Z: 1}, "side": {X: 1}}

// looking returns a camera that looks from a direction, with +Y up; from above, -Z is up.
func looking(from vec.V3) viewpoint {
	c := viewpoint{Toward: from.Unit(), Right: vec.V3{X: 1}, Scale: 1}
	if from.X != 0 || from.Z != 0 {
		c.Right = vec.V3{Y: 1}.Cross(from).Unit()
	}
	c.Up = c.Toward.Cross(c.Right)
	return c
}

type bounds struct{ lo, hi vec.V3 }

var emptyBounds = bounds{vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))}

func (b *bounds) add(p vec.V3)   { b.lo, b.hi = b.lo.Min(p), b.hi.Max(p) }
func (b *bounds) size() vec.V3   { return b.hi.Sub(b.lo) }
func (b *bounds) middle() vec.V3 { return mix(b.lo, b.hi, 0.5) }

// fit centres and scales a camera so that objects fill w by h pixels. It
// leaves out the few that reach far beyond the rest, and returns their number.
func (c *viewpoint) fit(objects []object, w, h int) (outliers int) {
	axes := vec.M3{X: c.Right, Y: c.Up, Z: c.Toward}
	view := vec.Affine{M: axes.Transpose()}
	boxes := make([]bounds, 0, len(objects))
	for i := range objects {
		to, box := view.Mul(objects[i].transform()), emptyBounds
		for _, v := range objects[i].Vertices {
			box.add(to.Apply(vec.From32(v)))
		}
		if box.size().Fits32() {
			boxes = append(boxes, box)
		}
	}
	all, near := emptyBounds, neighbourhood(boxes)
	for _, box := range boxes {
		if box.lo.Sub(near.lo).Smallest() < 0 || near.hi.Sub(box.hi).Smallest() < 0 {
			outliers++
			continue
		}
		all.add(box.lo)
		all.add(box.hi)
	}
	if outliers == len(boxes) {
		all, outliers = bounds{vec.One.Scale(-5), vec.One.Scale(5)}, 0
	}
	size := all.size().Max(vec.One.Scale(1e-6))
	c.Centre, c.Scale = axes.Apply(all.middle()), min(float64(w)/size.X, float64(h)/size.Y)
	return outliers
}

// neighbourhood returns a wide margin around all but the outermost boxes.
func neighbourhood(boxes []bounds) bounds {
	n := len(boxes)
	if n < 3 { // no majority
		return bounds{emptyBounds.hi, emptyBounds.lo}
	}
	var lo, hi [3]float64
	trim, starts, ends := max(1, n/100), make([]float64, n), make([]float64, n)
	for axis := range 3 {
		for i, box := range boxes {
			starts[i], ends[i] = box.lo.At(axis), box.hi.At(axis)
		}
		slices.Sort(starts)
		slices.Sort(ends)
		lo[axis], hi[axis] = starts[trim], ends[n-1-trim]
	}
	core := bounds{vec.From64(lo), vec.From64(hi)}
	// The fewer the boxes, the less they say about what is far.
	margin := vec.One.Scale(core.size().Largest() * (2 + 60/float64(n)))
	return bounds{core.lo.Sub(margin), core.hi.Add(margin)}
}
