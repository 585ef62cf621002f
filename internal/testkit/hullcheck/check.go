// Package hullcheck verifies convex meshes for tests. It shares nothing with the
// builder: its doubtful signs come from math/big.
package hullcheck

import (
	"fmt"
	"math"
	"math/big"

	"ksbuild/internal/geom/vec"
)

// closed returns an error unless the triangles use every vertex and form one
// surface like a sphere's, with each edge once in each direction.
func closed(vertices [][3]float32, triangles [][3]uint32) error {
	edges, used := map[[2]uint32]int{}, map[uint32]bool{}
	for _, t := range triangles {
		for i, v := range t {
			if int(v) >= len(vertices) {
				return fmt.Errorf("triangle %v names a missing vertex", t)
			}
			edges[[2]uint32{v, t[(i+1)%3]}]++
			used[v] = true
		}
	}
	for e, n := range edges {
		if back := edges[[2]uint32{e[1], e[0]}]; n != 1 || back != 1 {
			return fmt.Errorf("edge %v is used %d times, and %d in reverse", e, n, back)
		}
	}
	if len(used) != len(vertices) || len(vertices) < 4 || len(triangles) != 2*len(vertices)-4 {
		return fmt.Errorf("%d triangles use %d of %d vertices", len(triangles), len(used), len(vertices))
	}
	return nil
}

// Hull returns an error unless the mesh is closed, exactly convex, wound outward,
// has only true corners as vertices, and contains points.
func Hull(vertices [][3]float32, triangles [][3]uint32, points [][3]float32) error {
	if err := closed(vertices, triangles); err != nil {
		return err
	}
	planesAt := make([]map[string]bool, len(vertices))
	for _, t := range triangles {
		a, b, c := vertices[t[0]], vertices[t[1]], vertices[t[2]]
		var on []rune // the vertices in this plane, which identify it
		for i, p := range vertices {
			if side := Side(a, b, c, p); side > 0 {
				return fmt.Errorf("vertex %v is above triangle %v", p, t)
			} else if side == 0 {
				on = append(on, rune(i))
			}
		}
		if len(on) == len(vertices) {
			return fmt.Errorf("triangle %v has no area, or the hull no volume", t)
		}
		for _, v := range t {
			if planesAt[v] == nil {
				planesAt[v] = map[string]bool{}
			}
			planesAt[v][string(on)] = true
		}
		for _, p := range points {
			if Side(a, b, c, p) > 0 {
				return fmt.Errorf("point %v is outside triangle %v", p, t)
			}
		}
	}
	for v, planes := range planesAt {
		if len(planes) < 3 {
			return fmt.Errorf("vertex %v is not a corner", vertices[v])
		}
	}
	return nil
}

// Side returns the exact sign of the height of p above the triangle a, b, c.
func Side(a, b, c, p [3]float32) int {
	if p == a || p == b || p == c {
		return 0
	}
	o := vec.From32(a)
	u, v, w := vec.From32(b).Sub(o), vec.From32(c).Sub(o), vec.From32(p).Sub(o)
	if det := u.Cross(v).Dot(w); math.Abs(det) > 1e-13*u.Len()*v.Len()*w.Len() {
		return int(math.Copysign(1, det))
	}
	const bits = 1024 // more than a product of three differences of float32 can need
	from := func(q [3]float32, axis int) *big.Float {
		return new(big.Float).SetPrec(bits).Sub(big.NewFloat(float64(q[axis%3])), big.NewFloat(float64(a[axis%3])))
	}
	det := new(big.Float).SetPrec(bits)
	for i := range 3 {
		plus, minus := from(b, i+1), from(b, i+2)
		plus.Sub(plus.Mul(plus, from(c, i+2)), minus.Mul(minus, from(c, i+1)))
		det.Add(det, plus.Mul(plus, from(p, i)))
	}
	return det.Sign()
}
