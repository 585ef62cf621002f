package split

import (
	"math"

	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/vec"
)

// A ramp of a few centimetres across a whole floor is a smaller error than most, and a worse
// one: props slide down it, and feet float. So over a flat face a hull's distance counts as
// so many times more, up to a share of the face's width.
const (
	liftFactor = 30
	liftShare  = 0.03
)

// flatWidths returns, for each face, the square root of the area of all those in its plane.
func flatWidths(s *solid.Solid) []float64 {
	type plane [4]int32
	// The odd offset keeps the planes of a mesh that was built on a grid off the edges of the steps.
	step := func(x float64) int32 { return int32(math.Floor(float64(x*500) + 0.37)) }
	origin := s.Faces[0].Corners[0]
	planes, areas := make([]plane, len(s.Faces)), map[plane]float64{}
	for i := range s.Faces {
		f := &s.Faces[i]
		a, n := f.Corners[0], f.Normal
		planes[i] = plane{step(n.X), step(n.Y), step(n.Z), step(a.Sub(origin).Dot(n) / s.Diagonal)}
		areas[planes[i]] += float64(f.Corners[1].Sub(a).Cross(f.Corners[2].Sub(a)).Len() / 2)
	}
	widths := make([]float64, len(s.Faces))
	for i, p := range planes {
		widths[i] = math.Sqrt(areas[p])
	}
	return widths
}

// liftOver returns the most that a distance from a face counts as, in some direction, on account of its flatness.
func (s *search) liftOver(face int32, along vec.V3) float64 {
	if math.Abs(along.Dot(s.Faces[face].Normal)) < 0.999 {
		return 0
	}
	return liftShare * s.widths[face]
}
