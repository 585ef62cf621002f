package gltf

import (
	"fmt"
	"math"
)

// The interpolations of Keys.
const (
	Step        = "STEP"
	Linear      = "LINEAR"
	CubicSpline = "CUBICSPLINE"
)

// Keys is the data of a Channel. There is at least one key, and every number is finite.
type Keys struct {
	Interpolation string
	Times         []float32 // seconds, rising
	// Values has one item for each time, or for CubicSpline three: the slope that it arrives with, the
	// value, and the slope that it leaves with. Only a rotation uses the fourth component. It is
	// not zero, and need not have the length 1.
	Values [][4]float32
}

const hintKeys = "repair the keys, or bake the animation, and export the scene again"

// Keys reads one of the animation's channels. The error is an *Error.
func (a *Animation) Keys(c Channel) (*Keys, error) {
	s, err := a.sampler(c)
	if err != nil {
		return nil, err
	}
	times, err := a.f.openNumbers(s.input, "SCALAR")
	if err != nil {
		return nil, err
	}
	shape, valuesPerKey := "VEC3", int64(1)
	if c.Path == Rotation {
		shape = "VEC4"
	}
	if s.interpolation == CubicSpline {
		valuesPerKey = 3
	}
	values, err := a.f.openNumbers(s.output, shape)
	switch {
	case err != nil:
		return nil, err
	case times.count == 0:
		return nil, a.f.bad(times.pointer+"/count", "%s has no keys", a.label(c))
	case values.count != valuesPerKey*times.count:
		return nil, a.f.bad(values.pointer+"/count", "%s has %d values, and its %d times need %d",
			a.label(c), values.count, times.count, valuesPerKey*times.count)
	}

	keys := &Keys{Interpolation: s.interpolation}
	if keys.Times, err = a.readTimes(c, times); err != nil {
		return nil, err
	}
	if keys.Values, err = a.readValues(c, values, int(valuesPerKey)); err != nil {
		return nil, err
	}
	return keys, nil
}

// KeyCount returns how many keys a channel has, or 0 if it is malformed. It reads no buffer.
func (a *Animation) KeyCount(c Channel) int64 {
	s, err := a.sampler(c)
	if err != nil || !a.f.plausible(s.input) {
		return 0
	}
	return a.f.accessors[s.input].count
}

// Duration returns the time of the last key of any kind, such as one of a morph target.
// Samplers that cannot be read do not count.
func (a *Animation) Duration() (seconds float32) {
	seen := map[int32]bool{}
	for _, s := range a.samplers() {
		if s.input < 0 || int(s.input) >= len(a.f.accessors) || seen[s.input] {
			continue
		}
		seen[s.input] = true
		times, err := a.f.openNumbers(s.input, "SCALAR")
		if err != nil || times.count == 0 {
			continue
		}
		var last [1]float32
		if readAccessor(times, last[:], times.count-1, 1, times.decodeFloats) == nil && finite(last[0]) {
			seconds = max(seconds, last[0])
		}
	}
	return seconds
}

// sampler returns a channel's sampler, whose accessors exist.
func (a *Animation) sampler(c Channel) (sampler, error) {
	f, samplers := a.f, a.samplers()
	if c.sampler < 0 || int(c.sampler) >= len(samplers) {
		pointer := fmt.Sprint(a.Pointer(), "/channels/", c.index, "/sampler")
		return sampler{}, f.bad(pointer, "%s names none of the %d samplers", a.label(c), len(samplers))
	}
	s := samplers[c.sampler]
	place := func(key string) string { return fmt.Sprint(a.Pointer(), "/samplers/", c.sampler, "/", key) }
	switch {
	case s.input < 0 || int(s.input) >= len(f.accessors):
		return s, f.bad(place("input"), "the times of %s are in none of the %d accessors", a.label(c), len(f.accessors))
	case s.output < 0 || int(s.output) >= len(f.accessors):
		return s, f.bad(place("output"), "the values of %s are in none of the %d accessors", a.label(c), len(f.accessors))
	case s.interpolation != Step && s.interpolation != Linear && s.interpolation != CubicSpline:
		return s, f.bad(place("interpolation"), "%s has the unknown interpolation %.20q", a.label(c), s.interpolation)
	}
	return s, nil
}

func (a *Animation) label(c Channel) string {
	return fmt.Sprintf("the %s of %s in %s", c.Path, a.f.nodeLabel(c.Node), label("animation", a.Name, a.index))
}

func (a *Animation) readTimes(c Channel, from *source) ([]float32, error) {
	times := make([]float32, from.count)
	if err := readAccessor(from, times, 0, 1, from.decodeFloats); err != nil {
		return nil, err
	}
	written := float32(-math.MaxFloat32)
	for i, time := range times {
		if i > 0 && time <= times[i-1] {
			// Some exporters write a jump as two keys at one time, which players accept.
			times[i] = math.Nextafter32(times[i-1], float32(math.Inf(1)))
		}
		if !finite(time) || !finite(times[i]) {
			return nil, a.f.errorf(codeBad, from.pointer, hintKeys, "key %d of %s has the time %v", i, a.label(c), time)
		}
		if time < written {
			return nil, a.f.errorf(codeBad, from.pointer, hintKeys,
				"key %d of %s is at %v s, before the previous key at %v s", i, a.label(c), time, written)
		}
		written = time
	}
	return times, nil
}

func (a *Animation) readValues(c Channel, from *source, perKey int) ([][4]float32, error) {
	width := int(widths[from.shape])
	numbers := make([]float32, int(from.count)*width)
	if err := readAccessor(from, numbers, 0, width, from.decodeFloats); err != nil {
		return nil, err
	}
	values := make([][4]float32, from.count)
	for i := range values {
		v := &values[i]
		copy(v[:width], numbers[i*width:])
		isSlope := i%perKey != perKey/2
		isFinite := finite(v[0]) && finite(v[1]) && finite(v[2]) && finite(v[3])
		if !isFinite || c.Path == Rotation && !isSlope && *v == [4]float32{} {
			return nil, a.f.errorf(codeBad, from.pointer, hintKeys, "key %d of %s is %v", i/perKey, a.label(c), v[:width])
		}
	}
	return values, nil
}
