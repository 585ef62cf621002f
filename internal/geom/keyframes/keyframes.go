// Package keyframes drops the keys that a track does not need. Blender writes one
// for every frame, where a designer has set two or three.
package keyframes

import (
	"math"
	"sort"

	"ksbuild/internal/geom/vec"
)

// Interpolation says how a Track gets from one key to the next.
type Interpolation uint8

// The interpolations of glTF.
const (
	Linear Interpolation = iota
	Step
	Cubic
)

// Track is the keys of a position or of a rotation.
type Track struct {
	Interpolation Interpolation
	IsRotation    bool
	Times         []float32 // rising
	// Values has one for each time. A position has 0 for W. Linear rotations have the
	// length 1, and each is less than half a turn from the one before it.
	Values []vec.Quat
	// Arriving and Leaving are the slopes of a cubic track at each time, per second.
	Arriving, Leaving []vec.Quat
}

// Reduce returns a track with no more numbers than t, which at no time is further from it than a
// tolerance, in metres or radians. The result has some of t's keys, and may be cubic where t is linear.
func Reduce(t Track, tolerance float64) Track {
	if t.IsRotation {
		tolerance /= 2 // quaternions are half as far apart as their rotations
	}
	switch {
	case t.Spread(t.Values[0]) <= tolerance:
		return Track{IsRotation: t.IsRotation, Times: t.Times[:1], Values: t.Values[:1]}
	case t.Interpolation == Step:
		return withoutRepeats(t, tolerance)
	case t.Interpolation == Cubic:
		return t // such keys are authored, not baked
	}
	f := newFitter(t, tolerance)
	lines := f.lines()
	if curves, ok := f.curves(len(lines.Times) / cubicCost); ok {
		return curves
	}
	return lines
}

// cubicCost is about how many times the numbers of a linear key a cubic one has.
const cubicCost = 3

// Spread bounds how far the track gets from a value, as a distance between values.
func (t *Track) Spread(from vec.Quat) float64 {
	furthest := 0.0
	for i, value := range t.Values {
		far := t.distance(value, from)
		// A cubic lies among its control points, which are a third of the way along its slopes.
		if t.Interpolation == Cubic && i+1 < len(t.Values) {
			third := (float64(t.Times[i+1]) - float64(t.Times[i])) / 3
			far = max(far, t.distance(value.Add(t.Leaving[i].Scale(third)), from))
			far = max(far, t.distance(t.Values[i+1].Add(t.Arriving[i+1].Scale(-third)), from))
		}
		furthest = max(furthest, far)
	}
	return furthest
}

func (t *Track) distance(a, b vec.Quat) float64 {
	if t.IsRotation && a.Dot(b) < 0 {
		return length(a.Add(b))
	}
	return length(minus(a, b))
}

func minus(a, b vec.Quat) vec.Quat { return a.Add(b.Scale(-1)) }

func length(q vec.Quat) float64 { return math.Sqrt(q.Dot(q)) }

func withoutRepeats(t Track, tolerance float64) Track {
	out := Track{Interpolation: Step, IsRotation: t.IsRotation}
	for i, value := range t.Values {
		if i == 0 || t.distance(value, out.Values[len(out.Values)-1]) > tolerance {
			out.Times = append(out.Times, t.Times[i])
			out.Values = append(out.Values, value)
		}
	}
	return out
}

// reach returns a late key up to last that fits, or from if the one after from does not.
// Trying each in turn would take quadratic time on a long straight run.
func reach(from, last int, fits func(to int) bool) int {
	good, bad := from, last+1
	for stride := 1; good < last; stride *= 2 {
		to := min(good+stride, last)
		if !fits(to) {
			bad = to
			break
		}
		good = to
	}
	// Search ends on a key that does not fit, and whose predecessor it has found to fit.
	return good + sort.Search(bad-good-1, func(i int) bool { return !fits(good + 1 + i) })
}
