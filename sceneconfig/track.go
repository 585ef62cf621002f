package sceneconfig

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// Loop returns the time within the clip that a clip which repeats has reached.
func (c *Clip) Loop(seconds float64) float64 { return wrap(seconds, float64(c.Duration)) }

// Sample returns the track's value at a time: x, y, z and 0 for a position,
// or a rotation of length 1.
func (t *Track) Sample(seconds float64) (value [4]float64) {
	key := t.keyAt(seconds)
	if t.Property != RotationTrack {
		return t.blend(key, seconds).To64()
	}
	t.putRotation(&value, key, seconds)
	return value
}

// putRotation sets out to the value of a rotation track. key is the one at that time.
func (t *Track) putRotation(out *[4]float64, key int, seconds float64) {
	if !t.putShortArc(out, key, seconds) {
		*out = t.blend(key, seconds).Unit().To64()
	}
}

// putShortArc is putRotation for nearly all of a skeleton's work: a time between two linear
// keys of length 1 that are close together. For anything else it returns false.
func (t *Track) putShortArc(out *[4]float64, key int, seconds float64) bool {
	const (
		leastCos    = 0.98 // keys 23 degrees apart, where the terms that are left out come to 2e-9
		lengthSlack = 1e-5 // within which one step of Newton's method corrects the length to 1e-10
	)
	start := float64(t.Times[key])
	if t.Interpolation != Linear || key+1 >= len(t.Times) || !(seconds > start) {
		return false
	}
	s := (seconds - start) / (float64(t.Times[key+1]) - start)
	v := (*[8]float32)(t.Values[4*key:])
	from := vec.Quat{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2]), W: float64(v[3])}
	to := vec.Quat{X: float64(v[4]), Y: float64(v[5]), Z: float64(v[6]), W: float64(v[7])}
	cos := from.Dot(to)
	if cos < leastCos {
		return false
	}
	q := from.Scale(arcWeight(1-s, cos-1)).Add(to.Scale(arcWeight(s, cos-1)))
	excess := q.Dot(q) - 1
	q = q.Scale(1 - float64(excess*0.5))
	out[0], out[1], out[2], out[3] = q.X, q.Y, q.Z, q.W
	return math.Abs(excess) < lengthSlack
}

// arcWeight is the first four terms of the series in vec.Quat.Slerp, where x is cos(a) - 1.
func arcWeight(s, x float64) float64 {
	sq := float64(s * s)
	third := float64((sq - 9) * float64(x*(1.0/21)))
	second := float64(float64((sq-4)*float64(x*(1.0/10))) * (1 + third))
	first := float64(float64((sq-1)*float64(x*(1.0/3))) * (1 + second))
	return float64(s * (1 + first))
}

// blend uses a Quat for a position too, since both are blended component by component.
func (t *Track) blend(key int, seconds float64) vec.Quat {
	start := float64(t.Times[key])
	holds := t.Interpolation == Step || key == len(t.Times)-1 || !(seconds > start)
	if holds {
		return t.valueOf(key)
	}
	span := float64(t.Times[key+1]) - start
	s := (seconds - start) / span
	from, to := t.valueOf(key), t.valueOf(key+1)
	switch {
	case t.Interpolation == Cubic:
		leaving, arriving := t.element(3*key+2), t.element(3*key+3)
		return vec.Hermite(from, leaving.Scale(span), to, arriving.Scale(span), s)
	case t.Property == RotationTrack:
		return from.Slerp(to, s)
	}
	return from.Scale(1 - s).Add(to.Scale(s))
}

// keyNear is keyAt with a guess, which may be any index.
func (t *Track) keyNear(guess int, seconds float64) int {
	if guess+1 < len(t.Times) && float64(t.Times[guess]) <= seconds {
		if seconds < float64(t.Times[guess+1]) {
			return guess
		}
		if guess+2 < len(t.Times) && seconds < float64(t.Times[guess+2]) {
			return guess + 1
		}
	}
	return t.keyAt(seconds)
}

// keyAt returns the last key at or before a time, or the first key.
func (t *Track) keyAt(seconds float64) int {
	lo, hi := 0, len(t.Times)
	for hi-lo > 1 {
		if middle := (lo + hi) >> 1; float64(t.Times[middle]) <= seconds {
			lo = middle
		} else {
			hi = middle
		}
	}
	return lo
}

func (t *Track) valueOf(key int) vec.Quat {
	if t.Interpolation == Cubic {
		return t.element(3*key + 1)
	}
	return t.element(key)
}

// element returns a value or a slope, by its position among all of them.
func (t *Track) element(i int) vec.Quat {
	if t.Property == RotationTrack {
		v := t.Values[4*i : 4*i+4]
		return vec.Quat{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2]), W: float64(v[3])}
	}
	v := t.Values[3*i : 3*i+3]
	return vec.Quat{X: float64(v[0]), Y: float64(v[1]), Z: float64(v[2])}
}

// numbersPerKey returns how many of Values each key has.
func (t *Track) numbersPerKey() int {
	count := 3
	if t.Property == RotationTrack {
		count = 4
	}
	if t.Interpolation == Cubic {
		return 3 * count
	}
	return count
}
