package main

import (
	"fmt"

	"ksbuild/internal/testkit/gltftest"
)

type (
	node = gltftest.Node
	ref  = gltftest.Ref
	xyz  = [3]float64
)

// arena is a walled yard of 32 by 24 metres, with its gate to the north, at -Z.
type arena struct {
	gltftest.Builder
	sand, stone, wood, iron, red, blue, gold, ice, glow ref
}

func newArena() *arena {
	a := new(arena)
	a.sand = a.Material("Sand", [4]float64{0.62, 0.48, 0.28, 1}, 0, 1)
	a.stone = a.Material("Stone", [4]float64{0.36, 0.35, 0.38, 1}, 0, 0.9)
	a.wood = a.Material("Wood", [4]float64{0.38, 0.18, 0.06, 1}, 0, 0.8)
	a.iron = a.Material("Iron", [4]float64{0.14, 0.15, 0.17, 1}, 0.6, 0.45)
	a.red = a.Material("Red", [4]float64{0.7, 0.06, 0.04, 1}, 0, 0.5)
	a.blue = a.Material("Blue", [4]float64{0.04, 0.2, 0.7, 1}, 0, 0.5)
	a.gold = a.Material("Gold", [4]float64{0.9, 0.62, 0.1, 1}, 0.7, 0.3)
	a.ice = a.Material("Ice", [4]float64{0.55, 0.8, 0.95, 1}, 0, 0.1)
	a.glow = a.Material("Zone", [4]float64{0.1, 0.9, 0.4, 0.25}, 0, 1)
	level := a.Add(node{Name: "Level"})
	a.yard(level)
	a.wings(level)
	a.machines()
	a.props()
	a.gameplay()
	return a
}

func (a *arena) mesh(name string, material ref, parts ...shape) ref {
	for i := range parts {
		parts[i].Material = material
		parts[i] = parts[i].Faceted()
	}
	return a.Mesh(name, parts...)
}

// single adds a node with a mesh of its own.
func (a *arena) single(n node, material ref, parts ...shape) ref {
	n.Mesh = a.mesh(n.Name, material, parts...)
	return a.Add(n)
}

// copies adds n at each place, numbered as Blender would.
func (a *arena) copies(n node, places ...xyz) {
	name := n.Name
	for i, place := range places {
		n.Name, n.Translation = fmt.Sprintf("%s.%03d", name, i+1), place
		a.Add(n)
	}
}

func (a *arena) yard(level ref) {
	a.single(node{Name: "Floor", Parent: level, Translation: xyz{0, -1, 0}}, a.sand, box(34, 1, 26))
	a.single(node{Name: "Rink", Parent: level, Translation: xyz{-7, 0, 7}}, a.ice, cylinder(3, 0.1))
	walls := a.Add(node{Name: "Walls", Parent: level})
	a.single(node{Name: "WallSouth", Parent: walls, Translation: xyz{0, 0, 12.5}}, a.stone, box(32, 2, 1))
	a.copies(node{Name: "WallSide", Parent: walls, Mesh: a.mesh("WallSide", a.stone, box(1, 4, 26))}, xyz{-16.5, 0, 0}, xyz{16.5, 0, 0})
	a.copies(node{Name: "WallNorth", Parent: walls, Mesh: a.mesh("WallNorth", a.stone, box(13, 4, 1))}, xyz{-9.5, 0, -12.5}, xyz{9.5, 0, -12.5})
	gate := a.Add(node{Name: "Gateway", Parent: level, Translation: xyz{0, 0, -12.5}})
	a.copies(node{Name: "Post", Parent: gate, Mesh: a.mesh("Post", a.stone, box(1, 3, 1.6))}, xyz{-2.5, 0, 0}, xyz{2.5, 0, 0})
	a.single(node{Name: "Arch", Parent: gate, Translation: xyz{0, 3, 0}}, a.stone, arch()...)
	a.single(node{Name: "Bridge", Parent: level, Translation: xyz{0, 2.7, -4}}, a.wood,
		box(18, 0.3, 2.4), shifted(box(18, 0.5, 0.15), 0, 0.31, 1.125), shifted(box(18, 0.5, 0.15), 0, 0.31, -1.125))
	spike := a.mesh("Spike", a.iron, lathe(12, point{}, point{0.3, 0}, point{0, 0.9}))
	var bed []xyz
	for i := range 12 {
		bed = append(bed, xyz{float64(i%6) - 2.5, 0, float64(i/6) - 4.5})
	}
	a.copies(node{Name: "Spike", Parent: a.Add(node{Name: "Hazards"}), Mesh: spike}, bed...)
}

// wings adds the east wing, and the west one as its mirror image.
func (a *arena) wings(level ref) {
	platform := a.mesh("Platform", a.stone, box(6, 3, 6))
	ramp := a.mesh("Ramp", a.stone, prism(3, point{}, point{8, 0}, point{8, 3}))
	pillar := a.mesh("Pillar", a.stone, cylinder(0.6, 5))
	for _, side := range []struct {
		name   string
		scale  xyz
		colour ref
	}{{"EastWing", xyz{}, a.red}, {"WestWing", xyz{-1, 1, 1}, a.blue}} {
		wing := a.Add(node{Name: side.name, Parent: level, Scale: side.scale})
		a.Add(node{Name: "Platform", Parent: wing, Mesh: platform, Translation: xyz{12, 0, -4}})
		a.Add(node{Name: "Ramp", Parent: wing, Mesh: ramp, Translation: xyz{13, 0, 7}, Rotation: about(1, 90)})
		a.copies(node{Name: "Pillar", Parent: wing, Mesh: pillar}, xyz{5.5, 0, -9.5}, xyz{5.5, 0, 1})
		a.single(node{Name: "Banner", Parent: wing, Translation: xyz{14.5, 3, -6.5}, Extras: `{"ks.collider": "none"}`}, side.colour,
			cylinder(0.06, 3.5), prism(0.04, point{0, 2.2}, point{0, 3.4}, point{-2, 2.8}))
	}
}

func (a *arena) machines() {
	group := a.Add(node{Name: "Machines"})
	const moved = `{"ks.body": "kinematic", "ks.collider": "box"}`
	lift := a.single(node{Name: "Lift", Parent: group, Translation: xyz{12, 1, -8.6}, Extras: moved}, a.gold, box(3, 0.25, 3))
	door := a.single(node{Name: "Door", Parent: group, Translation: xyz{0, 0, -12.5}, Extras: moved}, a.wood, box(3.9, 3, 0.3))
	a.Animate(lift, gltftest.Channel{
		Clip: "Ride", Path: "translation", Times: []float32{0, 2, 3.5, 6.5, 9.5, 10.5},
		Values: []float32{12, 1, -8.6, 12, 2.75, -8.6, 12, 2.75, -8.6, 12, 0, -8.6, 12, 0, -8.6, 12, 1, -8.6},
	})
	a.Animate(door, gltftest.Channel{
		Clip: "Open", Path: "translation", Times: []float32{0, 1.5}, Values: []float32{0, 0, -12.5, 0, 3, -12.5},
	})
	lever := a.single(node{Name: "Lever", Parent: group, Translation: xyz{3.6, 0, -11}, Extras: `{"ks.body": "static", "ks.collider": "box"}`},
		a.iron, box(0.5, 0.6, 0.5))
	a.single(node{Name: "Handle", Parent: lever, Translation: xyz{0, 1, 0.25}, Rotation: about(0, 30),
		Extras: `{"ks.body": "kinematic", "ks.collider": "capsule"}`}, a.red, capsule(0.06, 1))
}

func (a *arena) props() {
	group := a.Add(node{Name: "Props"})
	a.copies(node{Name: "Crate", Parent: group, Mesh: a.mesh("Crate", a.wood, box(1, 1, 1)), Rotation: about(1, 15)},
		xyz{7, 0, 9}, xyz{8.2, 0, 9}, xyz{9.4, 0, 9}, xyz{7.6, 1, 9}, xyz{8.8, 1, 9}, xyz{8.2, 2, 9}, xyz{-12, 3, -5})
	barrel := a.mesh("Barrel", a.wood, lathe(12, point{}, point{0.36, 0}, point{0.45, 0.4}, point{0.45, 0.8}, point{0.36, 1.2}, point{0, 1.2}))
	a.copies(node{Name: "Barrel", Parent: group, Mesh: barrel}, xyz{-14.5, 0, -10.5}, xyz{-13.4, 0, -10.8}, xyz{-13.8, 0, -9.6}, xyz{11, 3, -6})
	a.copies(node{Name: "Ball", Parent: group, Mesh: a.mesh("Ball", a.red, capsule(0.4, 0.8))}, xyz{-7, 0.5, 7}, xyz{-6, 0.5, 5.8}, xyz{2, 3.4, -4})

	// One body, with a collider for each part.
	table := a.Add(node{Name: "Table", Parent: group, Translation: xyz{2.5, 0, 7}, Rotation: about(1, 30), Extras: `{"ks.body": "dynamic", "ks.density": 600}`})
	const part = `{"ks.collider": "box"}`
	a.single(node{Name: "Top", Parent: table, Translation: xyz{0, 0.8, 0}, Extras: part}, a.wood, box(2, 0.08, 1))
	a.copies(node{Name: "Leg", Parent: table, Mesh: a.mesh("Leg", a.iron, box(0.1, 0.8, 0.1)), Extras: part},
		xyz{-0.9, 0, -0.4}, xyz{0.9, 0, -0.4}, xyz{-0.9, 0, 0.4}, xyz{0.9, 0, 0.4})
}

func (a *arena) gameplay() {
	group := a.Add(node{Name: "Gameplay"})
	a.single(node{Name: "CaptureZone", Parent: group, Translation: xyz{0, 0, 1.5},
		Extras: `{"ks.collider": "cylinder", "ks.collider.trigger": true, "ks.filter": "zone"}`}, a.glow, cylinder(2.5, 2))
	a.single(node{Name: "Player", Parent: group, Translation: xyz{-1, 0.9, 9.5},
		Extras: `{"ks.body": "character", "ks.collider": "capsule", "ks.filter": "player"}`}, a.blue, capsule(0.35, 1.8))
	a.Add(node{Name: "Spawn", Parent: group, Translation: xyz{-3, 0.9, 9.5}, Extras: `{"ks.prefab": "Prefab/Avatar"}`})
	a.Add(node{Name: "Target", Parent: group, Translation: xyz{-4.5, 0, -8}, Extras: `{"ks.prefab": "Prefab/Target"}`})
	a.guard(group)
	a.navigation(group)
}

// navigation adds what the checks of play go by.
func (a *arena) navigation(gameplay ref) {
	const goal = `{"ks.marker": "goal"}`
	a.Add(node{Name: "Lookout", Parent: gameplay, Translation: xyz{0, 3, -4}, Extras: goal})
	a.Add(node{Name: "LiftTop", Parent: gameplay, Translation: xyz{12, 3, -6.5}})
	a.Add(node{Name: "LiftRide", Parent: gameplay, Translation: xyz{12, 0, -10.6}, Extras: `{"ks.link": {"to": "../LiftTop", "type": "lift"}}`})
	// It catches whoever walks out of the gate.
	a.Add(node{Name: "Abyss", Parent: gameplay, Translation: xyz{0, -3, -14.5},
		Extras: `{"ks.collider": {"type": "box", "size": [8, 1, 4], "trigger": true}, "ks.filter": "zone"}`})
}
