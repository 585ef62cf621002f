// Package looktest has a cooked scene for the tests of what shows scenes.
package looktest

import (
	"math"

	"ksbuild/sceneconfig"
)

// Mud is the index of the second material.
const Mud = 1

// Cooked returns a new scene of three entities. West and East are square metres of joined floor, side by side along X.
// West holds the collider, and East is two-sided mud. Hill is a heightfield of two cells, the second of them mud.
func Cooked() *sceneconfig.Scene {
	const none = sceneconfig.None
	entity := func(id uint32, name string, x float32, shapes ...sceneconfig.Index) sceneconfig.Entity {
		e := sceneconfig.Entity{
			ID: id, Name: name, Path: name, Joined: name != "Hill",
			Position: [3]float32{x, 0, 0}, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1},
			Physics: none, Precision: none, Network: none,
		}
		for _, shape := range shapes {
			e.Colliders = append(e.Colliders, sceneconfig.Collider{
				Shape: shape, Rotation: [4]float32{3: 1}, Scale: [3]float32{1, 1, 1},
				Filter: none, Material: none, ContactOffset: -1, Simulation: true, Query: true,
			})
		}
		return e
	}
	s := &sceneconfig.Scene{
		Meshes: []sceneconfig.Mesh{{
			Vertices:  [][3]float32{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}, {1, 0, 1}, {2, 0, 0}, {2, 0, 1}},
			Triangles: [][3]uint32{{0, 1, 3}, {0, 3, 2}, {2, 3, 5}, {2, 5, 4}},
			Faces: []sceneconfig.Faces{
				{Count: 2, Material: none},
				{Count: 2, Material: Mud, Entity: 2, TwoSided: true},
			},
		}},
		Heightfields: []sceneconfig.HeightGrid{{
			Columns: 3, Rows: 2, Samples: []uint16{0, 65535, 0, 0, 30000, 0},
			Faces: []sceneconfig.Faces{{Count: 2, Material: none}, {Count: 2, Material: Mud}},
		}},
		Shapes: []sceneconfig.Shape{
			{Type: sceneconfig.TriangleMesh},
			{Type: sceneconfig.Heightfield, Size: [3]float32{2, 1, 1}, Mesh: none},
		},
		Entities: []sceneconfig.Entity{entity(1, "West", 0, 0), entity(2, "East", 1), entity(3, "Hill", 4, 1)},
	}
	s.Rooms = []sceneconfig.Room{{Name: "Room"}}
	s.Filters = []sceneconfig.Filter{{Name: "default", Group: math.MaxUint32, Collide: math.MaxUint32}}
	for i, name := range []string{"default", "mud"} {
		s.Materials = append(s.Materials, sceneconfig.Material{
			Name: name, DynamicFriction: float32(i), FrictionCombine: "average", RestitutionCombine: "average",
		})
	}
	return s
}
