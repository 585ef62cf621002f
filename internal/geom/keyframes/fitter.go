package keyframes

import "ksbuild/internal/geom/vec"

// samplesPerKey is how often the source is sampled from one key to the next. A player
// interpolates between baked keys too, so it is not enough to pass through them.
const samplesPerKey = 4

// widestArc is the least cosine between two rotations that a linear stretch may join. Near half
// a turn, rounding would decide which way round it goes.
const widestArc = 0.1

// fitter replaces runs of a linear track's keys by single stretches.
type fitter struct {
	source    Track
	tolerance float64
	times     []float64
	samples   []vec.Quat
}

func newFitter(source Track, tolerance float64) *fitter {
	f := &fitter{source: source, tolerance: tolerance}
	last := len(source.Times) - 1
	for key := range last {
		start, end := float64(source.Times[key]), float64(source.Times[key+1])
		for i := range samplesPerKey {
			s := float64(i) / samplesPerKey
			f.times = append(f.times, start+float64(s*(end-start)))
			f.samples = append(f.samples, f.straight(key, key+1, s))
		}
	}
	f.times = append(f.times, float64(source.Times[last]))
	f.samples = append(f.samples, source.Values[last])
	return f
}

// straight returns the value at the fraction s of a linear stretch between two keys.
func (f *fitter) straight(from, to int, s float64) vec.Quat {
	a, b := f.source.Values[from], f.source.Values[to]
	if f.source.IsRotation {
		return a.Slerp(b, s)
	}
	return a.Scale(1 - s).Add(b.Scale(s))
}

// fraction returns how far a sample is from one key to another.
func (f *fitter) fraction(sample, from, to int) float64 {
	start := f.times[from*samplesPerKey]
	return (f.times[sample] - start) / (f.times[to*samplesPerKey] - start)
}

// follows reports whether a stretch between two keys stays within the tolerance of the source.
func (f *fitter) follows(from, to int, stretch func(s float64) vec.Quat) bool {
	var gaps [samplesPerKey + 1]vec.Quat
	for key := from; key < to; key++ {
		gaps[0] = gaps[samplesPerKey]
		widest := length(gaps[0])
		for i := 1; i <= samplesPerKey; i++ {
			sample := key*samplesPerKey + i
			gaps[i] = minus(stretch(f.fraction(sample, from, to)), f.samples[sample])
			widest = max(widest, length(gaps[i]))
		}
		// Between samples, the gap bulges by an eighth of its second difference. That
		// changes evenly for a cubic, and so is nowhere over twice the greatest that is seen.
		bend := 0.0
		for i := 1; i < samplesPerKey; i++ {
			bend = max(bend, length(gaps[i-1].Add(gaps[i+1]).Add(gaps[i].Scale(-2))))
		}
		if !(widest+float64(bend/4) <= f.tolerance) {
			return false
		}
	}
	return true
}

// lines returns the track with as few linear stretches as are easily found.
func (f *fitter) lines() Track {
	source := &f.source
	out := Track{IsRotation: source.IsRotation}
	last := len(source.Times) - 1
	for from := 0; from <= last; {
		out.Times = append(out.Times, source.Times[from])
		out.Values = append(out.Values, source.Values[from])
		fits := func(to int) bool {
			if source.IsRotation && source.Values[from].Dot(source.Values[to]) < widestArc {
				return false
			}
			return f.follows(from, to, func(s float64) vec.Quat { return f.straight(from, to, s) })
		}
		from = max(reach(from, last, fits), from+1)
	}
	return out
}

// curves returns the track as cubic stretches, if it can with at most so many keys.
func (f *fitter) curves(mostKeys int) (out Track, ok bool) {
	source := &f.source
	out = Track{
		Interpolation: Cubic,
		IsRotation:    source.IsRotation,
		Times:         []float32{source.Times[0]},
		Values:        []vec.Quat{source.Values[0]},
		Arriving:      []vec.Quat{{}},
	}
	last := len(source.Times) - 1
	for from := 0; from < last; {
		to := reach(from, last, func(to int) bool { return f.curveFollows(from, to) })
		if to == from || len(out.Times) >= mostKeys {
			return Track{}, false
		}
		leaving, arriving := f.slopes(from, to)
		perSecond := 1 / (float64(source.Times[to]) - float64(source.Times[from]))
		out.Leaving = append(out.Leaving, leaving.Scale(perSecond))
		out.Arriving = append(out.Arriving, arriving.Scale(perSecond))
		out.Times = append(out.Times, source.Times[to])
		out.Values = append(out.Values, source.Values[to])
		from = to
	}
	out.Leaving = append(out.Leaving, vec.Quat{})
	return out, true
}

func (f *fitter) curveFollows(from, to int) bool {
	leaving, arriving := f.slopes(from, to)
	return f.follows(from, to, func(s float64) vec.Quat {
		value := vec.Hermite(f.source.Values[from], leaving, f.source.Values[to], arriving, s)
		if f.source.IsRotation {
			return value.Unit()
		}
		return value
	})
}

// slopes returns those of the cubic between two keys that is nearest to the samples, by least squares.
func (f *fitter) slopes(from, to int) (leaving, arriving vec.Quat) {
	var bb, bd, dd float64 // the sums of the products of the two slopes' weights
	var byB, byD vec.Quat
	for sample := from*samplesPerKey + 1; sample < to*samplesPerKey; sample++ {
		a, b, c, d := vec.HermiteWeights(f.fraction(sample, from, to))
		rest := minus(f.samples[sample], f.source.Values[from].Scale(a).Add(f.source.Values[to].Scale(c)))
		bb += float64(b * b)
		bd += float64(b * d)
		dd += float64(d * d)
		byB = byB.Add(rest.Scale(b))
		byD = byD.Add(rest.Scale(d))
	}
	det := float64(bb*dd) - float64(bd*bd)
	leaving = minus(byB.Scale(dd), byD.Scale(bd)).Scale(1 / det)
	arriving = minus(byD.Scale(bb), byB.Scale(bd)).Scale(1 / det)
	return leaving, arriving
}
