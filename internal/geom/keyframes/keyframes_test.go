package keyframes_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"ksbuild/internal/geom/keyframes"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// baked has a key for each frame, at 24 a second.
func baked(frames int, isRotation bool, at func(seconds float64) vec.Quat) keyframes.Track {
	t := keyframes.Track{IsRotation: isRotation}
	for frame := range frames + 1 {
		t.Times = append(t.Times, float32(frame)/24)
		t.Values = append(t.Values, at(float64(frame)/24))
	}
	return t
}

// played returns a track as a server has it.
func played(t keyframes.Track) *sceneconfig.Track {
	out := &sceneconfig.Track{Property: sceneconfig.PositionTrack, Times: t.Times}
	out.Interpolation = []sceneconfig.Interpolation{sceneconfig.Linear, sceneconfig.Step, sceneconfig.Cubic}[t.Interpolation]
	width := 3
	if t.IsRotation {
		out.Property, width = sceneconfig.RotationTrack, 4
	}
	for i, value := range t.Values {
		key := []vec.Quat{value}
		if t.Interpolation == keyframes.Cubic {
			key = []vec.Quat{t.Arriving[i], value, t.Leaving[i]}
		}
		for _, q := range key {
			numbers := []float32{float32(q.X), float32(q.Y), float32(q.Z), float32(q.W)}
			out.Values = append(out.Values, numbers[:width]...)
		}
	}
	return out
}

// widestGap returns how far apart two tracks get, in metres or radians.
func widestGap(a, b keyframes.Track) (widest float64) {
	playA, playB := played(a), played(b)
	for seconds := -0.1; seconds < float64(a.Times[len(a.Times)-1])+0.1; seconds += 0.0031 {
		p, q := vec.QuatFrom64(playA.Sample(seconds)), vec.QuatFrom64(playB.Sample(seconds))
		difference := p.Add(q.Scale(-1))
		gap := math.Sqrt(difference.Dot(difference))
		if a.IsRotation {
			gap = 2 * math.Acos(min(1, math.Abs(p.Dot(q))))
		}
		widest = max(widest, gap)
	}
	return widest
}

func aboutY(angle float64) vec.Quat { return vec.Quat{Y: math.Sin(angle / 2), W: math.Cos(angle / 2)} }

func TestBakedKeysAreDropped(t *testing.T) {
	ease := func(s float64) float64 { return s * s * (3 - 2*s) }
	for name, c := range map[string]struct {
		track keyframes.Track
		keys  int
	}{
		"still":          {baked(100, false, func(float64) vec.Quat { return vec.Quat{X: 3} }), 1},
		"steady":         {baked(100, false, func(s float64) vec.Quat { return vec.Quat{X: 3 * s} }), 2},
		"there and back": {baked(96, false, func(s float64) vec.Quat { return vec.Quat{Y: math.Abs(s - 2)} }), 3},
		"eased":          {baked(120, false, func(s float64) vec.Quat { return vec.Quat{Y: 4 * ease(s/5)} }), 2},
		"two full turns": {baked(96, true, func(s float64) vec.Quat { return aboutY(math.Pi * s) }), 6},
	} {
		reduced := keyframes.Reduce(c.track, 0.001)
		if gap := widestGap(c.track, reduced); len(reduced.Times) != c.keys || gap > 0.001 {
			t.Errorf("%s: %d keys, up to %g off; want %d", name, len(reduced.Times), gap, c.keys)
		}
	}
}

func TestAReducedTrackStaysWithinItsTolerance(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wave := func() func(float64) float64 {
		size, rate, jolt, noise := random.Float64(), 8*random.Float64(), 3*random.Float64(), 0.002*float64(random.IntN(2))
		return func(s float64) float64 { return size*math.Sin(rate*s) + 0.1*math.Abs(s-jolt) + noise*random.Float64() }
	}
	for i := range 150 {
		x, y, z, isRotation := wave(), wave(), wave(), i%2 == 0
		track := baked(1+random.IntN(72), isRotation, func(s float64) vec.Quat {
			if isRotation {
				return vec.Quat{X: x(s), Y: y(s), Z: z(s), W: 0.7}.Unit()
			}
			return vec.Quat{X: x(s), Y: y(s), Z: z(s)}
		})
		if i%5 == 0 {
			track.Interpolation = keyframes.Step
		}
		tolerance := []float64{0.0002, 0.001, 0.02}[i%3]
		reduced := keyframes.Reduce(track, tolerance)
		const rounding = 1e-6
		if gap := widestGap(track, reduced); gap > tolerance+rounding {
			t.Errorf("track %d is %g off, with a tolerance of %g", i, gap, tolerance)
		}
		if before, after := len(played(track).Values), len(played(reduced).Values); after > before {
			t.Errorf("track %d has grown from %d numbers to %d", i, before, after)
		}
	}
}
