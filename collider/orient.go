package collider

import (
	"cmp"
	"slices"

	"ksbuild/hull"
	"ksbuild/internal/geom/vec"
)

// oriented returns r turned to the smallest box around the points, and a round
// shape laid along that box's odd axis.
func (r Request) oriented(points [][3]float32) (Request, error) {
	h, err := hull.Build(points, hull.Options{MaxVertices: DefaultMaxVertices, KeepFlat: true})
	if err != nil {
		return r, err
	}
	frame := tightFrame(h.Vertices, h.Triangles)
	r.Rotation = frame.Quat().To64()
	if r.Axis != AxisAuto || r.Type == Box {
		return r, nil
	}
	box := boundsOf(points, frame.Transpose())
	size, best := box.hi.Sub(box.lo), 0.0
	for _, axis := range []Axis{AxisY, AxisX, AxisZ} {
		i := int(axis - AxisX)
		a, b := size.At((i+1)%3), size.At((i+2)%3)
		score := min(a, b) / max(a, b) // how round the cross-section is
		if r.Type == Capsule {
			score = size.At(i)
		}
		if score > best*1.001 {
			r.Axis, best = axis, score
		}
	}
	return r, nil
}

// tightFrame returns the axes of a small box around a hull. It tries each edge
// of the largest faces, which finds a box or a prism exactly. The hull's own
// axes win unless another box is clearly smaller.
func tightFrame(vertices [][3]float32, triangles [][3]uint32) vec.M3 {
	// The margin ranks flat boxes by their area.
	own := boundsOf(vertices, vec.Identity.M)
	margin := vec.One.Scale(own.hi.Sub(own.lo).Largest() / 1000)
	volume := func(frame vec.M3) float64 {
		box := boundsOf(vertices, frame.Transpose())
		size := box.hi.Sub(box.lo).Add(margin)
		return size.X * size.Y * size.Z
	}
	corner := func(t [3]uint32, i int) vec.V3 { return vec.From32(vertices[t[i%3]]) }
	normal := func(t [3]uint32) vec.V3 { return corner(t, 1).Sub(corner(t, 0)).Cross(corner(t, 2).Sub(corner(t, 0))) }
	largest := slices.Clone(triangles)
	slices.SortStableFunc(largest, func(a, b [3]uint32) int { return cmp.Compare(normal(b).Len(), normal(a).Len()) })
	best := vec.Identity.M
	least := 0.99 * volume(best)
	for _, t := range largest[:min(len(largest), 48)] {
		y := normal(t).Unit()
		for i := range 3 {
			x := corner(t, i+1).Sub(corner(t, i)).Unit()
			if frame := (vec.M3{X: x, Y: y, Z: x.Cross(y)}); y != (vec.V3{}) && volume(frame) < least {
				best, least = frame, volume(frame)
			}
		}
	}
	return best
}
