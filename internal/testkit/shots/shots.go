// Package shots makes seeded queries of a level, as a game would: from near its entities, in any direction.
package shots

import (
	"math/rand/v2"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

// Range is how far a shot goes, in metres.
const Range = 200

// Gun makes shots. The same scene gives the same ones.
type Gun struct {
	scene  *sceneconfig.Scene
	random *rand.Rand
}

// New returns the gun for a scene with entities.
func New(scene *sceneconfig.Scene) *Gun { return &Gun{scene, rand.New(rand.NewPCG(1, 2))} }

// between returns a number that a float32 holds, so that every engine is asked the same.
func (g *Gun) between(lo, hi float64) float64 {
	const steps = 1 << 10
	return float64(int(lo*steps)+g.random.IntN(int((hi-lo)*steps))) / steps
}

func (g *Gun) direction() vec.V3 {
	for {
		v := vec.V3{X: g.between(-1, 1), Y: g.between(-1, 1), Z: g.between(-1, 1)}
		if length := v.Len(); length > 0.1 && length < 1 {
			return v.Unit().Rounded()
		}
	}
}

// Ray returns the next ray.
func (g *Gun) Ray() world.Ray {
	near := vec.From32(g.scene.Entities[g.random.IntN(len(g.scene.Entities))].Position)
	origin := near.Add(vec.V3{X: g.between(-4, 4), Y: g.between(0.3, 3), Z: g.between(-4, 4)}).Rounded()
	return world.Ray{Origin: origin.To64(), Direction: g.direction().To64(), MaxDistance: Range}
}

// Sweep returns the next sweep, of a sphere or of a capsule at any angle.
func (g *Gun) Sweep() world.Sweep {
	ray := g.Ray()
	shape := world.Sphere(ray.Origin, g.between(0.05, 0.5))
	if g.random.IntN(2) == 0 {
		shape.To = vec.From64(shape.From).Add(g.direction().Scale(g.between(0.1, 1.2))).Rounded().To64()
	}
	return world.Sweep{Shape: shape, Direction: ray.Direction, MaxDistance: Range / 10}
}
