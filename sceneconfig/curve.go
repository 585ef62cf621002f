package sceneconfig

import (
	"math"
	"sort"

	"ksbuild/internal/geom/vec"
)

// Curve is a line through two or more points, in its entity's unscaled space.
type Curve struct {
	Points [][3]float32 `json:"points" format:"required"`
	Closed bool         `json:"closed"` // the last point is joined to the first
}

// Route is a curve that has been put in the world and measured. It is safe for concurrent use.
type Route struct {
	points    []vec.V3  // a closed route ends with its first point again
	distances []float64 // of each point from the first
	closed    bool
}

// Route places the curve at a pose, which is that of its entity.
func (c *Curve) Route(at Pose) *Route {
	r := &Route{closed: c.Closed}
	for _, point := range c.Points {
		r.points = append(r.points, vec.From64(at.Apply(vec.From32(point).To64())))
	}
	if c.Closed {
		r.points = append(r.points, r.points[0])
	}
	r.distances = make([]float64, len(r.points))
	for i := 1; i < len(r.points); i++ {
		r.distances[i] = r.distances[i-1] + r.points[i].Sub(r.points[i-1]).Len()
	}
	return r
}

// Length returns the length in metres, with the stretch that closes the route.
func (r *Route) Length() float64 { return r.distances[len(r.distances)-1] }

// At returns the point at a distance along the route, and the route's direction there.
// A closed route goes round again, and an open one stops at its ends.
func (r *Route) At(distance float64) (point, direction [3]float64) {
	if r.closed {
		distance = wrap(distance, r.Length())
	}
	distance = min(max(distance, 0), r.Length())
	stretch := sort.Search(len(r.points)-2, func(i int) bool { return r.distances[i+1] > distance })
	from := r.points[stretch]
	heading := r.points[stretch+1].Sub(from).Unit()
	return from.Add(heading.Scale(distance - r.distances[stretch])).To64(), heading.To64()
}

// wrap returns what is left of x after whole periods, from 0 up to the period.
func wrap(x, period float64) float64 {
	if period == 0 {
		return 0
	}
	rest := math.Mod(x, period)
	if rest < 0 {
		return rest + period
	}
	return rest
}
