package hull

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

func (h *Hull) at(i uint32) vec.V3 { return widen(&h.Vertices[i]) }

// normal is twice the triangle's area long.
func (h *Hull) normal(t [3]uint32) vec.V3 {
	a := h.at(t[0])
	return h.at(t[1]).Sub(a).Cross(h.at(t[2]).Sub(a))
}

// Extent estimates how thick and how long the hull is, whichever way it is turned.
// The thickness is the least across its largest faces and its longest chords, so
// it is never too small; the length is between two vertices, so it is never too large.
func (h *Hull) Extent() (thickness, length float64) {
	_, thickness, length = h.thinnest()
	return thickness, length
}

func (h *Hull) thinnest() (direction vec.V3, thickness, length float64) {
	if len(h.Vertices) == 0 {
		return vec.V3{}, 0, 0
	}
	farthestFrom := func(p vec.V3) vec.V3 {
		q := argmax(h.Vertices, 1, func(q vec.V3) float64 { return q.Sub(p).Dot(q.Sub(p)) })
		return widen(&q)
	}
	a := farthestFrom(h.at(0))
	chord := farthestFrom(a).Sub(a)
	if length = chord.Len(); length == 0 {
		return vec.V3{Y: 1}, 0, 0
	}
	wide := argmax(h.Vertices, 1, func(q vec.V3) float64 { return chord.Cross(q.Sub(a)).Len() })
	if direction = chord.Cross(widen(&wide).Sub(a)).Unit(); direction == (vec.V3{}) {
		direction = chord.Perpendicular()
	}
	if len(h.Triangles) == 0 {
		return direction, 0, length
	}
	thickness = h.width(direction)
	const facesToTry = 16
	largest := h.bySize()
	for _, t := range largest[:min(len(largest), facesToTry)] {
		if n := h.normal(h.Triangles[t]).Unit(); n != (vec.V3{}) {
			if w := h.width(n); w < thickness {
				direction, thickness = n, w
			}
		}
	}
	return direction, thickness, length
}

// bySize returns the indices of the triangles, largest first.
func (h *Hull) bySize() []int {
	order, areaSq := make([]int, len(h.Triangles)), make([]float64, len(h.Triangles))
	for i, t := range h.Triangles {
		n := h.normal(t)
		order[i], areaSq[i] = i, n.Dot(n)
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Or(cmp.Compare(areaSq[j], areaSq[i]), i-j) })
	return order
}

func (h *Hull) width(direction vec.V3) float64 {
	lo, hi := math.Inf(1), math.Inf(-1)
	for i := range h.Vertices {
		d := direction.Dot(widen(&h.Vertices[i]))
		lo, hi = min(lo, d), max(hi, d)
	}
	return hi - lo
}

func (h *Hull) isFlat(ratio float64) bool {
	if len(h.Triangles) == 0 || ratio == 0 {
		return len(h.Triangles) == 0
	}
	thickness, length := h.Extent()
	return thickness < ratio*length
}

// thicken sweeps h equally to both sides along its thinnest direction: once for a
// sheet, twice for a line and three times for a point.
func (b *builder) thicken(h *Hull, opts Options) (*Hull, error) {
	direction, thickness, length := h.thinnest()
	// Far from the origin, float32 would round a small thickness away.
	target := max(cmp.Or(opts.Thickness, DefaultThickness), opts.FlatRatio*length, 8*roundingNoise(h.Vertices), 0x1p-140)
	if opts.MaxVertices != 0 {
		// Leave room for both sides, so that the rim stays square.
		h = b.reduce(h, max(4, opts.MaxVertices/2))
	}
	var swept [3]vec.V3
	for pass := range swept {
		if pass > 0 {
			direction, thickness = h.thinnestAcross(swept[0], swept[1])
			if thickness >= target/2 {
				break
			}
		}
		swept[pass] = direction
		shift := direction.Scale(max(0, target-thickness) / 2)
		points := make([]point, 0, 2*len(h.Vertices))
		for i := range h.Vertices {
			p := widen(&h.Vertices[i])
			points = append(points, p.Add(shift).To32(), p.Sub(shift).To32())
		}
		thicker, err := b.exact(points)
		if err != nil {
			return nil, fmt.Errorf("the points are too large to be thickened: %w", ErrNotFinite)
		}
		thicker.Error, thicker.Thickened = h.Error, target
		h = thicker
	}
	return h, nil
}

// thinnestAcross is thinnest among the directions at right angles to u, and to v
// unless that is zero.
func (h *Hull) thinnestAcross(u, v vec.V3) (direction vec.V3, thickness float64) {
	if direction = u.Cross(v).Unit(); direction == (vec.V3{}) {
		far := argmax(h.Vertices, 1, func(q vec.V3) float64 { return u.Cross(q.Sub(h.at(0))).Len() })
		if direction = u.Cross(widen(&far).Sub(h.at(0))).Unit(); direction == (vec.V3{}) {
			direction = u.Perpendicular()
		}
	}
	return direction, h.width(direction)
}
