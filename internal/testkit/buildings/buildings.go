// Package buildings makes levels of boxes whose answers are known, for the tests and benchmarks of navigation.
package buildings

import (
	"fmt"
	"math"
	"math/rand/v2"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/gltftest"
)

// Site is a level under construction. All of it is under one node, which is turned about Y and moved.
type Site struct {
	gltftest.Builder
	Place      vec.Affine // of that node
	root, cube gltftest.Ref
}

// Root is the name of the node that a site is under.
const Root = "Site"

// New returns an empty site that is turned by some radians.
func New(angle float64, offset vec.V3) *Site {
	turn := vec.Turn(vec.V3{Y: angle})
	s := &Site{Place: vec.TRS(offset, turn, vec.One)}
	s.cube = s.Builder.Box("Cube", 1, 1, 1)
	s.root = s.Add(gltftest.Node{Name: Root, Translation: offset.To64(), Rotation: turn.To64()})
	return s
}

// Anywhere returns an empty site at any angle, and at any place on the grid of cells.
func Anywhere(random *rand.Rand) *Site {
	within := func(size float64) float64 { return float64((float64(random.Float64()) - 0.5) * size) }
	return New(within(2*math.Pi), vec.V3{X: within(40), Y: within(10), Z: within(40)})
}

// Box adds one between two corners. extras is JSON, or empty.
func (s *Site) Box(name string, lo, hi vec.V3, extras string) {
	s.Add(gltftest.Node{
		Name: name, Parent: s.root, Mesh: s.cube, Extras: gltftest.Raw(extras),
		Translation: lo.Add(hi).Scale(0.5).To64(), Scale: hi.Sub(lo).To64(),
	})
}

// Ramp adds a slab whose top rises along X, from one corner to the other.
func (s *Site) Ramp(name string, lo, hi vec.V3) {
	const thickness = 0.2
	along := vec.V3{X: hi.X - lo.X, Y: hi.Y - lo.Y}
	turn := vec.M3{X: along.Unit(), Y: vec.V3{Z: 1}.Cross(along.Unit()), Z: vec.V3{Z: 1}}
	s.Add(gltftest.Node{
		Name: name, Parent: s.root, Mesh: s.cube, Rotation: turn.Quat().To64(),
		Translation: lo.Add(hi).Sub(turn.Y.Scale(thickness)).Scale(0.5).To64(),
		Scale:       [3]float64{along.Len(), thickness, hi.Z - lo.Z},
	})
}

// Empty adds a node without a mesh.
func (s *Site) Empty(name string, at vec.V3, extras string) {
	s.Add(gltftest.Node{Name: name, Parent: s.root, Translation: at.To64(), Extras: gltftest.Raw(extras)})
}

// Marker adds a spawn or a goal.
func (s *Site) Marker(name, marker string, at vec.V3) {
	s.Empty(name, at, fmt.Sprintf(`{"ks.marker": %q}`, marker))
}

// Walls adds four around the box between two corners.
func (s *Site) Walls(lo, hi vec.V3) {
	const thickness = 0.3
	out := vec.V3{X: thickness, Z: thickness}
	from, to := lo.Sub(out), hi.Add(out)
	s.Box("West", from, vec.V3{X: lo.X, Y: to.Y, Z: to.Z}, "")
	s.Box("East", vec.V3{X: hi.X, Y: from.Y, Z: from.Z}, to, "")
	s.Box("North", from, vec.V3{X: to.X, Y: to.Y, Z: lo.Z}, "")
	s.Box("South", vec.V3{X: from.X, Y: from.Y, Z: hi.Z}, to, "")
}

// Town returns a walled square of some blocks each way. Each block has a house of two storeys, with
// doorways, a ramp and some crates, on a lot of 12 m. A crate is named Crate and its number, from 0.
func Town(blocks int, random *rand.Rand) *Site {
	const lot, storey = 12.0, 3.0
	s := New(0.3, vec.V3{})
	side := float64(float64(blocks) * lot)
	s.Box("Ground", vec.V3{Y: -1}, vec.V3{X: side, Z: side}, "")
	s.Walls(vec.V3{}, vec.V3{X: side, Y: 6, Z: side})
	between := func(lo, hi float64) float64 { return lo + float64(float64(random.Float64())*(hi-lo)) }
	for i := range blocks * blocks {
		corner := vec.V3{X: float64(i % blocks), Z: float64(i / blocks)}.Scale(lot).Add(vec.V3{X: 1.5, Z: 1.5})
		box := func(name string, x0, y0, z0, x1, y1, z1 float64) {
			s.Box(fmt.Sprint(name, i), corner.Add(vec.V3{X: x0, Y: y0, Z: z0}), corner.Add(vec.V3{X: x1, Y: y1, Z: z1}), "")
		}
		door, width := between(1, 6), between(0.9, 2)
		box("FrontLeft", 0, 0, 0, door, storey, 0.2)
		box("FrontRight", door+width, 0, 0, 9, storey, 0.2)
		box("Side", 0, 0, 0, 0.2, storey, between(3, 5))
		box("Back", between(1, 4), 0, 6, 9, storey, 6.2)
		box("Upstairs", 0, storey-0.2, 0, 9, storey, 6.2)
		box("Landing", 7, storey-0.2, 6.2, 9, storey, 8)
		s.Ramp(fmt.Sprint("Ramp", i), corner.Add(vec.V3{X: between(0.5, 3), Z: 6.4}), corner.Add(vec.V3{X: 7, Y: storey, Z: 8}))
		x, z := between(1.5, 7), between(1.5, 4)
		box("Crate", x, 0, z, x+1, 1, z+1)
	}
	return s
}
