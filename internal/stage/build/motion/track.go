package motion

import (
	"math"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/keyframes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// changeOfSpace turns a glTF node's translations and rotations into those of its pivot, in the
// space of the pivot above. That takes out every scale, and every node in between that stays still.
// Both maps are linear, so slopes go through them as values do, and no curve is resampled.
type changeOfSpace struct {
	// A position is offset + along * translation.
	offset vec.V3
	along  vec.M3
	// A rotation is before * rotation * after, with the rotation mirrored first if its parent is.
	before, after vec.Quat
	mirrored      bool
	// stretch is the parent's transform without its rotation, and rest the node's own rotation.
	stretch vec.M3
	rest    vec.Quat
}

func newChangeOfSpace(driver *graph.Driver, frame, parent vec.Affine) *changeOfSpace {
	translation, rotation, _ := restOf(driver.Raw)
	outerTurn, outerScale := driver.Outer.Decompose()
	intoParent := parent.M.Transpose()
	c := &changeOfSpace{
		along:    intoParent.Mul(driver.Outer),
		before:   intoParent.Mul(outerTurn).Quat(),
		mirrored: outerScale.X < 0,
		stretch:  outerTurn.Transpose().Mul(driver.Outer),
		rest:     rotation,
	}
	c.offset = frame.Within(parent).T.Sub(c.along.Apply(translation))
	c.after = c.mirror(rotation).Inverse().Mul(outerTurn.Transpose().Mul(frame.M).Quat())
	return c
}

// mirror returns a rotation as it looks from outside its parent. Decompose puts a mirror in X.
func (c *changeOfSpace) mirror(q vec.Quat) vec.Quat {
	if c.mirrored {
		return vec.Quat{X: q.X, Y: -q.Y, Z: -q.Z, W: q.W}
	}
	return q
}

// apply returns a new track.
func (c *changeOfSpace) apply(t *keyframes.Track) *keyframes.Track {
	slope := func(v vec.Quat) vec.Quat { return asValue(c.along.Apply(asVector(v))) }
	value := func(v vec.Quat) vec.Quat { return slope(v).Add(asValue(c.offset)) }
	if t.IsRotation {
		slope = func(q vec.Quat) vec.Quat { return c.before.Mul(c.mirror(q)).Mul(c.after) }
		value = slope
	}
	out := *t
	out.Values = mapped(t.Values, value)
	out.Arriving = mapped(t.Arriving, slope)
	out.Leaving = mapped(t.Leaving, slope)
	return &out
}

func mapped(values []vec.Quat, by func(vec.Quat) vec.Quat) []vec.Quat {
	out := make([]vec.Quat, len(values))
	for i, v := range values {
		out[i] = by(v)
	}
	return out
}

// distortion returns the greatest share by which the rotations of a track bend
// what is below them. They do if their parent's scale is uneven across their axis.
func (c *changeOfSpace) distortion(t *keyframes.Track) (most float64) {
	undo, ok := vec.Affine{M: c.stretch}.Inverse()
	if !ok {
		return 0
	}
	for i, q := range t.Values {
		// Half a turn can be true to the shape where the way to it is not, so look at each stretch's middle too.
		for _, at := range []vec.Quat{q.Unit(), q.Add(t.Values[max(i-1, 0)]).Unit()} {
			turn := at.Mul(c.rest.Inverse())
			drawn, rigid := c.stretch.Mul(turn.Mat()).Mul(undo.M), c.mirror(turn).Mat()
			most = max(most, drawn.X.Sub(rigid.X).Len(), drawn.Y.Sub(rigid.Y).Len(), drawn.Z.Sub(rigid.Z).Len())
		}
	}
	return most
}

var interpolations = [...]sceneconfig.Interpolation{
	keyframes.Linear: sceneconfig.Linear,
	keyframes.Step:   sceneconfig.Step,
	keyframes.Cubic:  sceneconfig.Cubic,
}

func (b *builder) publishTrack(node int32, pivot sceneconfig.Index, t clipTrack) sceneconfig.Track {
	out := sceneconfig.Track{
		Pivot:         pivot,
		Property:      sceneconfig.PositionTrack,
		Interpolation: interpolations[t.Interpolation],
		Times:         t.Times,
	}
	width, fits := 3, true
	if t.IsRotation {
		out.Property, width = sceneconfig.RotationTrack, 4
	}
	put := func(v vec.Quat) {
		components := v.To64()
		for _, x := range components[:width] {
			fits = fits && math.Abs(x) <= math.MaxFloat32
			out.Values = append(out.Values, float32(quiet(x)))
		}
	}
	for i, value := range t.Values {
		if t.Interpolation == keyframes.Cubic {
			put(t.Arriving[i])
			put(value)
			put(t.Leaving[i])
		} else {
			put(value)
		}
	}
	if !fits {
		b.resolved.ReportNode(b.diags, diag.BadTransform, node,
			"the animation %q takes the node too far away", t.channel.Clip.Name)
	}
	return out
}

// quiet takes what is only rounding noise for zero, which is shorter to write and equal among instances.
func quiet(x float64) float64 {
	if math.Abs(x) < 1e-9 {
		return 0
	}
	return x
}

func withoutNoise(v vec.V3) vec.V3 { return vec.V3{X: quiet(v.X), Y: quiet(v.Y), Z: quiet(v.Z)} }
