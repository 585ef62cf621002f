package motion

import (
	"errors"
	"math"

	"ksbuild/gltf"
	"ksbuild/internal/geom/keyframes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
)

// MaxKeys limits the keys that a level and its prefabs use, before any are dropped. Channels
// and instances can share their data, so a small file could ask for any number.
const MaxKeys = 5_000_000

var errTooManyKeys = errors.New("too many keys")

// KeyStore reads each channel once. The zero KeyStore is ready.
type KeyStore struct {
	tracks map[graph.Channel]storedTrack
	used   int64
}

type storedTrack struct {
	track *keyframes.Track
	err   error
}

// take counts keys toward MaxKeys.
func (s *KeyStore) take(count int64) error {
	if s.used += count; s.used > MaxKeys {
		return errTooManyKeys
	}
	return nil
}

// track returns a channel's keys, which are shared. Each call counts toward MaxKeys.
func (s *KeyStore) track(channel graph.Channel) (*keyframes.Track, error) {
	if err := s.take(channel.Clip.KeyCount(channel.Channel)); err != nil {
		return nil, err
	}
	stored, ok := s.tracks[channel]
	if !ok {
		var keys *gltf.Keys
		if keys, stored.err = channel.Clip.Keys(channel.Channel); stored.err == nil {
			stored.track = newTrack(keys, channel.Path == gltf.Rotation)
		}
		if s.tracks == nil {
			s.tracks = map[graph.Channel]storedTrack{}
		}
		s.tracks[channel] = stored
	}
	return stored.track, stored.err
}

func newTrack(keys *gltf.Keys, isRotation bool) *keyframes.Track {
	t := &keyframes.Track{IsRotation: isRotation}
	if keys.Interpolation == gltf.CubicSpline {
		t.Interpolation, t.Times = keyframes.Cubic, keys.Times
		for i := 0; i < len(keys.Values); i += 3 {
			t.Arriving = append(t.Arriving, vec.QuatFrom32(keys.Values[i]))
			t.Values = append(t.Values, vec.QuatFrom32(keys.Values[i+1]))
			t.Leaving = append(t.Leaving, vec.QuatFrom32(keys.Values[i+2]))
		}
		return t
	}
	if keys.Interpolation == gltf.Step {
		t.Interpolation = keyframes.Step
	}
	for i, time := range keys.Times {
		value := vec.QuatFrom32(keys.Values[i])
		if isRotation {
			value = continueRotation(t, time, value.Unit())
		}
		t.Times = append(t.Times, time)
		t.Values = append(t.Values, value)
	}
	return t
}

// continueRotation returns the next value of a track, with the sign that is nearest to the last. If that
// is half a turn away it adds a key in between, since rounding must not change which way round it goes.
func continueRotation(t *keyframes.Track, time float32, next vec.Quat) vec.Quat {
	const nearlyHalfATurn = 0.01 // a cosine
	last := len(t.Values) - 1
	if last < 0 {
		return next
	}
	cos := t.Values[last].Dot(next)
	if cos < 0 {
		next = next.Scale(-1)
	}
	start, end := float64(t.Times[last]), float64(time)
	middle := float32((start + end) / 2)
	hasRoom := middle > t.Times[last] && middle < time
	if math.Abs(cos) < nearlyHalfATurn && t.Interpolation == keyframes.Linear && hasRoom {
		t.Values = append(t.Values, t.Values[last].Slerp(next, (float64(middle)-start)/(end-start)))
		t.Times = append(t.Times, middle)
	}
	return next
}

// restOf returns a glTF node's own transform, in the parts that channels replace.
func restOf(raw *gltf.Node) (translation vec.V3, rotation vec.Quat, scale vec.V3) {
	if raw.Matrix == nil {
		return vec.From64(raw.Translation), vec.QuatFrom64(raw.Rotation), vec.From64(raw.Scale)
	}
	local := graph.Local(raw)
	turn, scale := local.M.Decompose()
	return local.T, turn.Quat(), scale
}

// threshold is a distance in metres and an angle in radians.
type threshold struct{ distance, angle float64 }

var (
	// atAll is just above what an exporter's rounding does to a pose that it has baked.
	atAll = threshold{distance: 1e-5, angle: 4e-6}
	// clearly is what a clip may be changed by: 1 mm and a tenth of a degree.
	clearly = threshold{distance: 1e-3, angle: 0.1 * math.Pi / 180}
)

// leavesRest reports whether a channel moves or turns its node from where the file has it.
func leavesRest(driver *graph.Driver, channel graph.Channel, track *keyframes.Track, by threshold) bool {
	translation, rotation, _ := restOf(driver.Raw)
	switch channel.Path {
	case gltf.Translation:
		return track.Spread(asValue(translation))*driver.Outer.Stretch() > by.distance
	case gltf.Rotation:
		return 2*track.Spread(rotation) > by.angle
	}
	return false
}

func asValue(v vec.V3) vec.Quat { return vec.Quat{X: v.X, Y: v.Y, Z: v.Z} }

func asVector(q vec.Quat) vec.V3 { return vec.V3{X: q.X, Y: q.Y, Z: q.Z} }
