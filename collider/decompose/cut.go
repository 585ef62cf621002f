package decompose

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// plane is the points p with normal.p = offset.
type plane struct {
	normal vec.V3
	offset float64
}

// onPlane is how near a point must be to count as on a plane: well above float32's noise.
const onPlane = 1e-5

func (c *plane) height(p vec.V3) float64 {
	h := c.normal.Dot(p) - c.offset
	if math.Abs(h) < onPlane {
		return 0
	}
	return h
}

func (c *plane) holds(p vec.V3) bool { return c.height(p) == 0 }

func crossing(a, b vec.V3, ha, hb float64) vec.V3 { return a.Add(b.Sub(a).Scale(ha / (ha - hb))) }

// cut returns the parts of a piece below and above a plane, or nil if it is all on one side.
func (s *solver) cut(p *piece, c plane) []*piece {
	var faces [2][]face
	made := map[[2]int32]int32{}
	between := func(a, b int32) int32 {
		a, b = min(a, b), max(a, b)
		point, ok := made[[2]int32{a, b}]
		if !ok {
			point, s.points = int32(len(s.points)), append(s.points, crossing(s.points[a], s.points[b], c.height(s.points[a]), c.height(s.points[b])))
			made[[2]int32{a, b}] = point
		}
		return point
	}
	for _, f := range p.faces {
		h := [3]float64{c.height(s.points[f[0]]), c.height(s.points[f[1]]), c.height(s.points[f[2]])}
		switch lowest, highest := min(h[0], h[1], h[2]), max(h[0], h[1], h[2]); {
		case lowest == 0 && highest == 0 && s.normal(f).Dot(c.normal) > 0, lowest < 0 && highest <= 0: // a face on the plane goes with the solid behind it
			faces[0] = append(faces[0], f)
		case lowest >= 0:
			faces[1] = append(faces[1], f)
		default:
			for side, sign := range [2]float64{-1, 1} {
				polygon := make([]int32, 0, 4)
				for k := range f {
					if next := (k + 1) % 3; h[k]*sign >= 0 {
						if polygon = append(polygon, f[k]); h[k]*h[next] < 0 {
							polygon = append(polygon, between(f[k], f[next]))
						}
					} else if h[k]*h[next] < 0 {
						polygon = append(polygon, between(f[k], f[next]))
					}
				}
				for k := 2; k < len(polygon); k++ {
					faces[side] = append(faces[side], face{polygon[0], polygon[k-1], polygon[k]})
				}
			}
		}
	}
	inner := s.cutInner(p, c)
	if len(faces[0])+len(inner[0]) == 0 || len(faces[1])+len(inner[1]) == 0 {
		return nil
	}
	halves := []*piece{s.newPiece(faces[0], inner[0]), s.newPiece(faces[1], inner[1])}
	for _, q := range p.solid {
		half := halves[max(0, int(math.Copysign(1, c.height(q))))]
		half.solid = append(half.solid, q)
	}
	for i, half := range halves {
		halves[i] = s.fill(half, halves[1-i], c)
	}
	return halves
}

// fill returns a half whose hull covers its solid. A corner of the solid that lies on
// the cut can have all its faces in the other half, which would leave a wedge hollow.
func (s *solver) fill(half, other *piece, c plane) *piece {
	left, _ := half.sort(half.solid)
	if len(left) <= len(half.solid)/100 {
		return half
	}
	inner := slices.Clone(half.inner)
	for _, point := range other.points {
		if q := s.points[point]; c.holds(q) && slices.ContainsFunc(left[:min(len(left), 32)], func(sample vec.V3) bool { return s.solidBetween(q, sample) }) {
			inner = append(inner, point)
		}
	}
	filled := s.newPiece(half.faces, inner)
	if left, _ = filled.sort(left); len(left) > 0 {
		for _, sample := range left {
			inner, s.points = append(inner, int32(len(s.points))), append(s.points, sample)
		}
		filled = s.newPiece(half.faces, inner)
	}
	filled.solid = half.solid
	return filled
}

// inOwnSolid tells a point in a piece's solid from one in another part that its hull happens to span.
func (s *solver) inOwnSolid(p *piece, q vec.V3) bool {
	nearest, leastSq := q, math.Inf(1)
	for _, sample := range p.solid {
		if d := sample.Sub(q); d.Dot(d) < leastSq {
			nearest, leastSq = sample, d.Dot(d)
		}
	}
	return leastSq < 0.05*0.05 && s.solidBetween(q, nearest)
}

func (s *solver) solidBetween(a, b vec.V3) bool {
	const steps = 16
	for i := 1.0; i < steps; i++ {
		if s.field.distance(a.Add(b.Sub(a).Scale(i/steps))) > 0 {
			return false
		}
	}
	return true
}

// cutInner shares out a piece's inner corners, and adds one where the plane meets an edge of its hull deep in the solid.
func (s *solver) cutInner(p *piece, c plane) (inner [2][]int32) {
	for _, point := range p.inner {
		for side, sign := range [2]float64{-1, 1} {
			if c.height(s.points[point])*sign > 0 || c.holds(s.points[point]) && s.field.distance(s.points[point].Add(c.normal.Scale(float64(sign*2e-3)))) < 0 {
				inner[side] = append(inner[side], point)
			}
		}
	}
	for _, t := range p.hull.Triangles {
		for k := range t {
			a, b := vec.From32(p.hull.Vertices[t[k]]), vec.From32(p.hull.Vertices[t[(k+1)%3]])
			if ha, hb := c.height(a), c.height(b); ha < 0 && hb > 0 {
				if q := crossing(a, b, ha, hb); s.field.distance(q) < -2e-3 && s.inOwnSolid(p, q) {
					inner[0], inner[1], s.points = append(inner[0], int32(len(s.points))), append(inner[1], int32(len(s.points))), append(s.points, q)
				}
			}
		}
	}
	return inner
}
