package main

import "ksbuild/internal/testkit/gltftest"

// guard adds a figure with a skin and a walk cycle, and the round that it walks.
func (a *arena) guard(group ref) {
	round := [][3]float32{{0, 0, 0}, {2, 0, 2}, {6, 0, 2}, {8, 0, 0}, {8, 0, -4}, {0, 0, -4}}
	segments := [][2]uint32{{0, 1}, {1, 2}, {2, 3}, {3, 4}, {4, 5}, {5, 0}}
	a.Add(node{
		Name: "Patrol", Parent: group, Translation: xyz{-4, 0, 2.5},
		Mesh: a.Lines("Patrol", round, segments), Extras: `{"ks.curve": true}`,
	})

	guard := a.Add(node{
		Name: "Guard", Parent: group, Translation: xyz{-4, 0, 2.5},
		Extras: `{"ks.body": "kinematic", "ks.hitboxes": true, "ks.filter": "player"}`,
	})
	var limbs []gltftest.Limb
	// bone takes a joint's place in its parent, and the middle of its shape from there.
	bone := func(name string, parent ref, at xyz, s shape, middle float64) ref {
		joint := a.Add(node{Name: name, Parent: parent, Translation: at})
		s.Material = a.red
		limbs = append(limbs, gltftest.Limb{Joint: joint, Shape: s.Faceted(), Offset: xyz{0, middle, 0}})
		return joint
	}
	chest := bone("Chest", guard, xyz{0, 0.9, 0}, gltftest.Box(0.44, 0.6, 0.24), 0.3)
	bone("Head", chest, xyz{0, 0.6, 0}, capsule(0.14, 0.28), 0.16)
	a.swing(bone("Arm.L", chest, xyz{0.3, 0.58, 0}, limb(0.06, 0.66), -0.3), 30)
	a.swing(bone("Arm.R", chest, xyz{-0.3, 0.58, 0}, limb(0.06, 0.66), -0.3), -30)
	a.swing(bone("Leg.L", chest, xyz{0.12, 0, 0}, limb(0.09, 0.9), -0.45), -30)
	a.swing(bone("Leg.R", chest, xyz{-0.12, 0, 0}, limb(0.09, 0.9), -0.45), 30)
	a.Figure(a.Add(node{Name: "Body", Parent: guard}), limbs...)
}

// limb is a coarse capsule.
func limb(radius, length float64) shape {
	end := float64(length / 2)
	return lathe(8, point{0, -end}, point{radius, radius - end}, point{radius, end - radius}, point{0, end})
}

// swing turns a limb forward and back once in the walk cycle.
func (a *arena) swing(joint ref, degrees float64) {
	walk := gltftest.Channel{Clip: "Walk", Path: "rotation", Times: []float32{0, 0.25, 0.75, 1}}
	for _, angle := range []float64{0, degrees, -degrees, 0} {
		for _, component := range about(0, angle) {
			walk.Values = append(walk.Values, float32(component))
		}
	}
	a.Animate(joint, walk)
}
