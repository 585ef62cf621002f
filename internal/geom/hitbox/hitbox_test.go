package hitbox_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/internal/geom/hitbox"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/solids"
)

type figure struct{ hitbox.Skin }

// add adds a bone at a position, and a mesh around that which it alone moves.
func (f *figure) add(parent int, at vec.V3, turn vec.Quat, mesh solids.Mesh) int {
	bone, first := len(f.Bones), uint32(len(f.Vertices))
	f.Bones = append(f.Bones,
		hitbox.Bone{Parent: parent, Position: at, Rotation: vec.NoRotation, Kinds: hitbox.AnyKind})
	for _, v := range mesh.Vertices {
		f.Vertices = append(f.Vertices, turn.Rotate(vec.From32(v)).Add(at))
		f.Weights = append(f.Weights, []hitbox.Weight{{Bone: int32(bone), Share: 1}})
	}
	for _, t := range mesh.Triangles {
		f.Triangles = append(f.Triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
	}
	return bone
}

func (f *figure) addBox(parent int, at vec.V3, x, y, z float32) int {
	return f.add(parent, at, vec.NoRotation, box(x, y, z))
}

func (f *figure) fittedBones(minSize float64) (bones []int) {
	for _, h := range hitbox.Fit(&f.Skin, minSize, nil) {
		bones = append(bones, h.Bone)
	}
	return bones
}

func box(x, y, z float32) solids.Mesh {
	p := gltftest.Box(x, y, z)
	return solids.Mesh{Vertices: p.Vertices, Triangles: p.Triangles}
}

// capsule has a straight part of twice half.
func capsule(radius, half float64) solids.Mesh {
	var outline [][2]float64
	for i := range 16 {
		sin, cos := vec.Circle(i, 30)
		outline = append(outline, [2]float64{radius * sin, -radius*cos - math.Copysign(half, cos)})
	}
	return solids.Lathe(24, outline...)
}

func TestFitFindsAShapeHoweverItIsTurned(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, c := range []struct {
		mesh solids.Mesh
		want hitbox.Shape
	}{
		{capsule(0.3, 0), hitbox.Shape{Kind: hitbox.Sphere, Radius: 0.3}},
		{capsule(0.1, 0.3), hitbox.Shape{Kind: hitbox.Capsule, Radius: 0.1, Half: vec.V3{Y: 0.3}}},
		{box(0.2, 0.9, 0.5), hitbox.Shape{Kind: hitbox.Box, Half: vec.V3{X: 0.1, Y: 0.45, Z: 0.25}}},
	} {
		for range 5 {
			turn := vec.Quat{X: random.NormFloat64(), Y: random.NormFloat64(), Z: random.NormFloat64(), W: 1}.Unit()
			var f figure
			f.add(hitbox.None, vec.V3{X: 3, Y: 1}, turn, c.mesh)
			got := hitbox.Fit(&f.Skin, 0, nil)[0]
			_, beyond := got.Outside(f.Vertices, 0.015)
			if got.Kind != c.want.Kind || math.Abs(got.Area()/c.want.Area()-1) > 0.08 || beyond > 0 {
				t.Errorf("got %+v, which leaves out %g; want %+v", got, beyond, c.want)
			}
		}
	}
}

func TestFitKeepsToTheKindsOfABone(t *testing.T) {
	for _, kind := range []hitbox.Kind{hitbox.Capsule, hitbox.Box, hitbox.Sphere} {
		var f figure
		f.addBox(hitbox.None, vec.V3{}, 0.2, 0.9, 0.5)
		f.Bones[0].Kinds = kind
		got := hitbox.Fit(&f.Skin, 0, nil)[0]
		if _, beyond := got.Outside(f.Vertices, 0.03); got.Kind != kind || beyond > 0 {
			t.Errorf("kind %d: got %+v, which leaves out %g", kind, got, beyond)
		}
	}
}

func TestAnAntennaDoesNotSwellTheHead(t *testing.T) {
	var f figure
	antenna := vec.Affine{M: vec.Identity.M, T: vec.V3{Y: 0.5}}
	f.add(hitbox.None, vec.V3{}, vec.NoRotation, capsule(0.3, 0).With(box(0.002, 0.5, 0.002), antenna))
	if got := hitbox.Fit(&f.Skin, 0, nil)[0]; got.Kind != hitbox.Sphere || got.Radius > 0.32 {
		t.Errorf("got %+v", got)
	}
}

func TestSmallBonesAreFolded(t *testing.T) {
	var f figure
	arm := f.addBox(hitbox.None, vec.V3{}, 0.1, 1.6, 0.1)
	hand := f.addBox(arm, vec.V3{Y: 0.9}, 0.1, 0.2, 0.1)
	finger := f.addBox(hand, vec.V3{Y: 1.04}, 0.05, 0.08, 0.05)
	apart := f.addBox(arm, vec.V3{X: 0.6}, 0.05, 0.05, 0.05)
	check := func(minSize float64, want ...int) {
		t.Helper()
		if got := f.fittedBones(minSize); !slices.Equal(got, want) {
			t.Errorf("with %g, the bones %v have hitboxes; want %v", minSize, got, want)
		}
	}
	check(0, arm, hand, apart)
	check(0.01, arm, hand, finger, apart)
	check(0.4, arm, apart)

	ofHand := hitbox.Fit(&f.Skin, 0, nil)[1]
	if _, beyond := ofHand.Outside([]vec.V3{{Y: 1.08}}, 0.03); beyond > 0 {
		t.Errorf("the hand's %+v leaves out its finger", ofHand)
	}
	f.Bones[finger].Keep = true
	f.Bones[apart].Kinds = 0
	check(0, arm, hand, finger)
}

func TestATwistBoneIsFoldedIntoItsLimb(t *testing.T) {
	var f figure
	arm := f.addBox(hitbox.None, vec.V3{}, 0.1, 0.4, 0.1)
	f.addBox(arm, vec.V3{Y: 0.4}, 0.1, 0.4, 0.1)
	hand := f.addBox(arm, vec.V3{Y: 0.8}, 0.1, 0.4, 0.1)
	f.add(hand, vec.V3{Y: 1}, vec.NoRotation, solids.Mesh{})
	if got := f.fittedBones(0); !slices.Equal(got, []int{arm, hand}) {
		t.Errorf("the bones %v have hitboxes", got)
	}
}

// A limb of a coarse mesh has vertices only at its ends, which other bones may move most.
func TestWeightsAreBlendedAcrossTriangles(t *testing.T) {
	var f figure
	lower := f.addBox(hitbox.None, vec.V3{}, 0.1, 1, 0.3)
	upper := f.add(lower, vec.V3{}, vec.NoRotation, solids.Mesh{})
	for i, v := range f.Vertices {
		if v.Y > 0 {
			f.Weights[i][0].Bone = int32(upper)
		}
	}
	for i, h := range hitbox.Fit(&f.Skin, 0, nil) {
		if want := float64(i)/2 - 0.25; math.Abs(h.Center.Y-want) > 0.03 {
			t.Errorf("got %+v; want it around a height of %g", h, want)
		}
	}
}

func TestFlatSkinsGetShapesWithVolume(t *testing.T) {
	for _, mesh := range []solids.Mesh{box(1, 1, 0), box(1, 0, 0), box(0, 0, 0), box(1e30, 1e-30, 1)} {
		var f figure
		f.add(hitbox.None, vec.V3{}, vec.NoRotation, mesh)
		got := hitbox.Fit(&f.Skin, 0, nil)[0]
		if thickness := got.Half.Smallest() + got.Radius; !(thickness > 0) || !got.Center.Fits32() {
			t.Errorf("got %+v for %v", got, mesh.Vertices)
		}
	}
}

func TestFitIsTheSameWithAnyWorkers(t *testing.T) {
	var f figure
	for i := range 8 {
		f.add(i-1, vec.V3{Y: 0.4 * float64(i)}, vec.NoRotation, capsule(0.1+float64(i)/50, 0.1))
	}
	alone, shared := hitbox.Fit(&f.Skin, 0, nil), hitbox.Fit(&f.Skin, 0, parallel.New(4))
	if !slices.Equal(alone, shared) {
		t.Errorf("%+v\n%+v", alone, shared)
	}
}
