// Package convex cuts convex polyhedra with planes.
package convex

import (
	"math"

	"ksbuild/internal/geom/vec"
)

// Plane is the points p with Normal.p = Offset. The normal has the length 1, and points up.
type Plane struct {
	Normal vec.V3
	Offset float64
}

// Through returns the plane through a point with a normal of any length.
func Through(point, normal vec.V3) Plane {
	normal = normal.Unit()
	return Plane{normal, normal.Dot(point)}
}

// Height returns how far p is above the plane.
func (c Plane) Height(p vec.V3) float64 { return c.Normal.Dot(p) - c.Offset }

// Flipped returns the same plane, facing the other way.
func (c Plane) Flipped() Plane { return Plane{c.Normal.Neg(), -c.Offset} }

// Crossing returns the point between a and b at which heights of opposite signs pass zero.
func Crossing(a, b vec.V3, heightA, heightB float64) vec.V3 {
	return a.Add(b.Sub(a).Scale(heightA / (heightA - heightB)))
}

// Cell is a convex polyhedron. It lists no faces: each edge names the two that
// meet at it, which is all that a cut needs, and is far less to copy.
type Cell struct {
	Corners []vec.V3
	edges   []edge
	faces   int32 // one more than the highest number of a face
}

type edge struct{ ends, faces [2]int32 }

// Box returns the cell from lo to hi.
func Box(lo, hi vec.V3) Cell {
	c := Cell{faces: 6}
	for i := range int32(8) {
		ends := [2]vec.V3{lo, hi}
		c.Corners = append(c.Corners, vec.V3{X: ends[i&1].X, Y: ends[i>>1&1].Y, Z: ends[i>>2].Z})
		for axis := range int32(3) {
			if i>>axis&1 == 0 {
				u, v := (axis+1)%3, (axis+2)%3
				c.edges = append(c.edges, edge{[2]int32{i, i | 1<<axis}, [2]int32{2*u + i>>u&1, 2*v + i>>v&1}})
			}
		}
	}
	return c
}

// FromMesh returns the cell inside a closed convex mesh.
func FromMesh(corners []vec.V3, triangles [][3]uint32) Cell {
	c := Cell{Corners: corners, faces: int32(len(triangles)), edges: make([]edge, 0, len(triangles)*3/2)}
	seen := make(map[[2]int32]int, cap(c.edges))
	for face, t := range triangles {
		for k := range t {
			a, b := int32(t[k]), int32(t[(k+1)%3])
			if i, ok := seen[[2]int32{b, a}]; ok {
				c.edges[i].faces[1] = int32(face)
				continue
			}
			seen[[2]int32{a, b}] = len(c.edges)
			c.edges = append(c.edges, edge{[2]int32{a, b}, [2]int32{int32(face), int32(face)}})
		}
	}
	return c
}

// Center returns the mean of the corners.
func (c *Cell) Center() vec.V3 { return vec.Mean(c.Corners) }

// Span returns the heights of the lowest and the highest corner.
func (c *Cell) Span(plane Plane) (lowest, highest float64) {
	lowest, highest = math.Inf(1), math.Inf(-1)
	for _, p := range c.Corners {
		h := plane.Height(p)
		if h < lowest {
			lowest = h
		}
		if h > highest {
			highest = h
		}
	}
	return lowest, highest
}

// IsCutBy reports whether the cell reaches further than margin to both sides of a plane.
func (c *Cell) IsCutBy(plane Plane, margin float64) bool {
	var below, above bool
	for _, p := range c.Corners {
		h := plane.Height(p)
		below = below || h < -margin
		above = above || h > margin
		if below && above {
			return true
		}
	}
	return false
}

// Below returns the part of the cell below a plane. It has no corners if there is none.
func (c *Cell) Below(plane Plane) Cell {
	const usualCorners = 32 // for so many, the scratch lists stay on the stack
	heights, renumbered := make([]float64, 0, usualCorners), make([]int32, 0, usualCorners)
	out := Cell{
		Corners: make([]vec.V3, 0, len(c.Corners)+2),
		edges:   make([]edge, 0, len(c.edges)+3),
		faces:   c.faces + 1,
	}
	for _, p := range c.Corners {
		h := plane.Height(p)
		heights = append(heights, h)
		renumbered = append(renumbered, int32(len(out.Corners)))
		if h < 0 {
			out.Corners = append(out.Corners, p)
		}
	}

	// The plane enters and leaves each face that it cuts. The two points make a new edge.
	type entry struct{ face, corner int32 }
	entered := make([]entry, 0, usualCorners)
	meet := func(face, corner int32) {
		for i, e := range entered {
			if e.face == face {
				out.edges = append(out.edges, edge{[2]int32{e.corner, corner}, [2]int32{face, c.faces}})
				entered[i] = entered[len(entered)-1]
				entered = entered[:len(entered)-1]
				return
			}
		}
		entered = append(entered, entry{face, corner})
	}
	for _, e := range c.edges {
		low, high := e.ends[0], e.ends[1]
		if heights[low] > heights[high] {
			low, high = high, low
		}
		switch {
		case heights[high] < 0:
			out.edges = append(out.edges, edge{[2]int32{renumbered[low], renumbered[high]}, e.faces})
		case heights[low] < 0:
			corner := int32(len(out.Corners))
			out.Corners = append(out.Corners, Crossing(c.Corners[low], c.Corners[high], heights[low], heights[high]))
			out.edges = append(out.edges, edge{[2]int32{renumbered[low], corner}, e.faces})
			meet(e.faces[0], corner)
			meet(e.faces[1], corner)
		}
	}
	return out
}
