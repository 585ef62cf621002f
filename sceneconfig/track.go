package sceneconfig

import "ksbuild/internal/geom/vec"

// Loop returns the time within the clip that a clip which repeats has reached.
func (c *Clip) Loop(seconds float64) float64 { return wrap(seconds, float64(c.Duration)) }

// Sample returns the track's value at a time: x, y, z and 0 for a position,
// or a rotation of length 1.
func (t *Track) Sample(seconds float64) [4]float64 { return t.sample(seconds).To64() }

// sample uses a Quat for a position too, since both are blended component by component.
func (t *Track) sample(seconds float64) vec.Quat {
	value := t.blend(seconds)
	if t.Property == RotationTrack {
		return value.Unit()
	}
	return value
}

func (t *Track) blend(seconds float64) vec.Quat {
	key := t.keyAt(seconds)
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
