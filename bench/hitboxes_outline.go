package main

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// placedHitbox is a box that is grown by a radius, which any of the three types is.
type placedHitbox struct {
	center vec.V3
	undo   vec.M3 // from the world's axes to its own
	half   vec.V3
	radius float64
}

type placedHitboxes []placedHitbox

func placeHitboxes(hitboxes []sceneconfig.Hitbox, poses []sceneconfig.Pose) (placed placedHitboxes) {
	for i, h := range hitboxes {
		half := vec.From32(h.Size).Scale(0.5)
		if h.Type == sceneconfig.Capsule {
			half.Y = float64(h.Height/2 - h.Radius)
		}
		undo := vec.QuatFrom64(poses[i].Rotation).Inverse().Mat()
		placed = append(placed, placedHitbox{vec.From64(poses[i].Position), undo, half, float64(h.Radius)})
	}
	return placed
}

// nearest returns a hitbox, and a distance that is 0 or less for a point inside it.
func (hitboxes placedHitboxes) nearest(p vec.V3) (index int, distance float64) {
	distance = math.Inf(1)
	for i := range hitboxes {
		h := &hitboxes[i]
		if d := h.undo.Apply(p.Sub(h.center)).Abs().Sub(h.half).Max(vec.V3{}).Len() - h.radius; d < distance {
			index, distance = i, d
		}
	}
	return index, distance
}

func (hitboxes placedHitboxes) shareWithin(distance float64, points [][3]float32) float64 {
	count := 0
	for _, p := range points {
		if _, d := hitboxes.nearest(vec.From32(p)); d <= distance {
			count++
		}
	}
	return float64(count) / float64(len(points))
}

// first returns the hitbox that a ray first comes within a slack of before it has gone a length, or -1.
func (hitboxes placedHitboxes) first(from, direction vec.V3, length, slack float64) int {
	for gone := 0.0; gone < length; {
		index, step := hitboxes.nearest(from.Add(direction.Scale(gone)))
		if step < slack {
			return index
		}
		gone += step
	}
	return -1
}

// outlineAreas adds up the areas of outlines, as a grid of parallel shots finds them.
type outlineAreas struct{ skin, hitboxes, both, named float64 }

// skinHit is where a shot first meets the skin.
type skinHit struct {
	depth  float64 // 0 for a miss
	vertex int     // the nearest of the triangle's
}

// shotsAcross is the side of the grid.
const shotsAcross = 160

// add looks from the front, from the side, from between them, and from above those.
func (a *outlineAreas) add(hitboxes placedHitboxes, points [][3]float32, corners, owners []int) {
	lo, hi := vec.Bounds(points)
	center, side := lo.Add(hi).Scale(0.5), 1.2*hi.Sub(lo).Len()
	cell := side / shotsAcross
	for _, direction := range []vec.V3{{Z: 1}, {X: 1}, {X: 1, Z: 1}, {X: -1, Y: -1, Z: 1}} {
		direction = direction.Unit()
		right := direction.Cross(vec.V3{Y: 1}).Unit()
		up := right.Cross(direction)
		corner := center.Sub(right.Add(up).Add(direction).Scale(side / 2))
		onSkin := make([]skinHit, shotsAcross*shotsAcross)
		for triangle := range slices.Chunk(corners, 3) {
			var flat [3]vec.V3
			for k, vertex := range triangle {
				p := vec.From32(points[vertex]).Sub(corner)
				flat[k] = vec.V3{X: p.Dot(right) / cell, Y: p.Dot(up) / cell, Z: p.Dot(direction)}
			}
			markTriangle(onSkin, flat, triangle)
		}
		for i, hit := range onSkin {
			x, y := float64(i%shotsAcross)*cell, float64(i/shotsAcross)*cell
			first := hitboxes.first(corner.Add(right.Scale(x)).Add(up.Scale(y)), direction, side, cell/100)
			a.count(hit.depth > 0, first >= 0, first == owners[hit.vertex], cell*cell)
		}
	}
}

func (a *outlineAreas) count(hitsSkin, hitsShape, isOwner bool, area float64) {
	if hitsSkin {
		a.skin += area
	}
	if hitsShape {
		a.hitboxes += area
	}
	if hitsSkin && hitsShape {
		a.both += area
		if isOwner {
			a.named += area
		}
	}
}

// markTriangle records where the shots hit a triangle, whose Z is its depth.
func markTriangle(grid []skinHit, t [3]vec.V3, vertices []int) {
	lo, hi := t[0].Min(t[1]).Min(t[2]), t[0].Max(t[1]).Max(t[2])
	for y := math.Ceil(lo.Y); y <= hi.Y; y++ {
		for x := math.Ceil(lo.X); x <= hi.X; x++ {
			p := vec.V3{X: x, Y: y}
			a, b, c := t[0].Sub(p), t[1].Sub(p), t[2].Sub(p)
			blend := vec.V3{X: b.Cross(c).Z, Y: c.Cross(a).Z, Z: a.Cross(b).Z}
			blend = blend.Scale(1 / blend.Dot(vec.One))
			hit, depth := &grid[int(y)*shotsAcross+int(x)], blend.Dot(vec.V3{X: a.Z, Y: b.Z, Z: c.Z})
			if blend.Smallest() >= 0 && (hit.depth == 0 || depth < hit.depth) {
				shares := blend.To64()
				*hit = skinHit{depth, vertices[slices.Index(shares[:], blend.Largest())]}
			}
		}
	}
}
