package main

import (
	"fmt"
	"math"
	"math/rand"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
)

const (
	walkClip = "Walk"
	// walkKeys is a second of animation with a key in each of 30 frames, and the first one again.
	walkKeys = 31
)

// unusedAnimationsScene returns a level of 10,000 nodes with 50 figures of 52 bones. Each figure
// has 4 clips of its own, and 1,000 static props share a clip. That is some 360,000 keys.
func unusedAnimationsScene() *gltftest.Builder {
	b, random := levelScene(levelNodes/10), rand.New(rand.NewSource(3))
	for i := range 50 {
		var clips []string
		for k := range 4 {
			clips = append(clips, fmt.Sprintf("Action.%d.%d", i, k))
		}
		addFigure(b, gltftest.Node{Name: fmt.Sprint("Figure", i), Translation: randomSpot(random)}, clips, true)
	}
	mesh := b.Mesh("Sign", gltftest.Box(1, 1, 0.1))
	for i := range 1000 {
		sign := b.Add(gltftest.Node{Name: fmt.Sprint("Sign", i), Mesh: mesh, Translation: randomSpot(random)})
		b.Animate(sign, swing("Sway", random))
	}
	return b
}

// figureScene returns a walking figure with hitboxes. Each of its 22 bones gets one; the 30 of its fingers do not.
func figureScene(hasFingers bool) *gltftest.Builder {
	b := new(gltftest.Builder)
	addFigure(b, gltftest.Node{Name: "Figure", Extras: `{"ks.hitboxes.minSize":0.1}`}, []string{walkClip}, hasFingers)
	return b
}

// addFigure adds a skeleton as motion capture has it: a clip turns every bone and moves the hips.
func addFigure(b *gltftest.Builder, root gltftest.Node, clips []string, hasFingers bool) {
	random := rand.New(rand.NewSource(4))
	var limbs []gltftest.Limb
	// chain adds bones end to end, and returns the last.
	chain := func(parent gltftest.Ref, name string, at [3]float64, bones int, length float64) gltftest.Ref {
		for i := range bones {
			parent = b.Add(gltftest.Node{Name: fmt.Sprint(name, i), Parent: parent, Translation: at})
			shape := gltftest.Box(float32(length/2), float32(length), float32(length/2))
			limbs = append(limbs, gltftest.Limb{Joint: parent, Shape: shape, Offset: [3]float64{1: length / 2}})
			for _, clip := range clips {
				b.Animate(parent, swing(clip, random))
			}
			at = [3]float64{1: length}
		}
		return parent
	}
	figure := b.Add(root)
	hips := chain(figure, "Hips", [3]float64{1: 1}, 1, 0.2)
	chest := chain(hips, "Spine", [3]float64{1: 0.2}, 3, 0.15)
	chain(chest, "Head", [3]float64{1: 0.15}, 2, 0.15)
	for i, side := range []string{"Left", "Right"} {
		x := float64(2*i - 1)
		chain(hips, side+"Leg", [3]float64{0.3 * x, -1, 0}, 4, 0.25)
		hand := chain(chest, side+"Arm", [3]float64{0.3 * x, 0, 0}, 4, 0.2)
		if !hasFingers {
			continue
		}
		for finger := range 5 {
			chain(hand, fmt.Sprint(side, "Finger", finger, "_"), [3]float64{0.02 * float64(finger-2), 0.2, 0}, 3, 0.02)
		}
	}
	for _, clip := range clips {
		b.Animate(hips, baked(clip, "translation", func(phase float64) []float32 {
			return []float32{0, float32(1 + 0.03*math.Sin(2*phase)), 0}
		}))
	}
	b.Figure(b.Add(gltftest.Node{Name: "Skin", Parent: figure}), limbs...)
}

// swing turns a node to and fro by up to some 35 degrees.
func swing(clip string, random *rand.Rand) gltftest.Channel {
	pitch, roll, offset := between(random, 0.05, 0.3), between(random, 0.01, 0.1), between(random, 0, 2*math.Pi)
	return baked(clip, "rotation", func(phase float64) []float32 {
		q := vec.Quat{X: pitch * math.Sin(phase+offset), Z: roll * math.Cos(phase), W: 1}.Unit().To32()
		return q[:]
	})
}

// baked returns one cycle, whose phase goes from 0 to 2 pi.
func baked(clip, path string, valueAt func(phase float64) []float32) gltftest.Channel {
	c := gltftest.Channel{Clip: clip, Path: path}
	for key := range walkKeys {
		seconds := float64(key) / (walkKeys - 1)
		c.Times = append(c.Times, float32(seconds))
		c.Values = append(c.Values, valueAt(2*math.Pi*seconds)...)
	}
	return c
}
