package solid

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/planar"
	"ksbuild/internal/geom/vec"
)

const (
	// flatness is how far a flat hole may leave its plane, over its diagonal.
	flatness = 1e-3
	// mostFlatCorners bounds the work on one flat cap, which grows at least with their square.
	mostFlatCorners = 2048
)

// outline is the border of a hole, in the direction that its cap has it.
type outline struct {
	box
	loop   []uint32
	points []vec.V3
	normal vec.V3
	area   float64 // twice that of its shadow along the normal

	// islands are the outlines that its cap goes around, as the inner wall of a well stands in the outer.
	islands  []*outline
	corners  int // with those of the islands
	isIsland bool
}

func newOutline(vertices [][3]float32, loop []uint32) *outline {
	o := &outline{loop: loop, corners: len(loop)}
	for _, v := range loop {
		o.points = append(o.points, vec.From32(vertices[v]))
	}
	o.box = emptyBox.with(o.points...)
	var sum vec.V3
	for i := 2; i < len(loop); i++ {
		sum = sum.Add(o.points[i-1].Sub(o.points[0]).Cross(o.points[i].Sub(o.points[0])))
	}
	o.normal, o.area = sum.Unit(), sum.Len()
	return o
}

func (o *outline) slack() float64 { return float64(flatness * o.hi.Sub(o.lo).Len()) }

// isFlat reports whether the outline can have a flat cap.
func (o *outline) isFlat() bool {
	return o.area > 0 && len(o.loop) <= mostFlatCorners && o.isLevelWith(o)
}

// isLevelWith reports whether another outline lies in this one's plane.
func (o *outline) isLevelWith(other *outline) bool {
	slack := o.slack()
	return !slices.ContainsFunc(other.points, func(p vec.V3) bool {
		return math.Abs(p.Sub(o.points[0]).Dot(o.normal)) > slack
	})
}

// project returns another outline as it is seen in this one's plane.
func (o *outline) project(other *outline) planar.Loop {
	u := o.normal.Perpendicular()
	v := o.normal.Cross(u)
	nodes := make(planar.Loop, len(other.loop))
	for i, p := range other.points {
		p = p.Sub(o.points[0])
		nodes[i] = planar.Node{X: p.Dot(u), Y: p.Dot(v), Vertex: other.loop[i]}
	}
	return nodes
}

// surrounds reports whether another outline lies in this one's plane and within it.
func (o *outline) surrounds(other *outline) bool {
	if !o.isLevelWith(other) {
		return false
	}
	outer := o.project(o)
	return !slices.ContainsFunc(o.project(other), func(n planar.Node) bool { return !outer.Contains(n) })
}

// findIslands gives each flat outline to the smallest one around it, if that runs the other way.
// With a cap each, the two would cancel there and leave a film across the opening.
func findIslands(flat []*outline, mayJoin func(a, b *outline) bool) {
	bySize := slices.Clone(flat)
	slices.SortStableFunc(bySize, func(a, b *outline) int { return cmp.Compare(b.area, a.area) })
	boxes := make([]bvh.Box, len(bySize))
	for i, o := range bySize {
		margin := vec.One.Scale(o.slack())
		boxes[i] = bvh.Around(o.lo.Sub(margin), o.hi.Add(margin))
	}
	index := bvh.New(boxes)
	for i, o := range bySize {
		smallest := -1
		index.Query(bvh.Around(o.points[0], o.points[0]), func(item int32) bool {
			if j := int(item); j > smallest && j < i && mayJoin(bySize[j], o) && bySize[j].surrounds(o) {
				smallest = j
			}
			return true
		})
		if smallest < 0 {
			continue
		}
		outer := bySize[smallest]
		if !outer.isIsland && outer.normal.Dot(o.normal) < 0 && outer.corners+o.corners <= mostFlatCorners {
			outer.islands = append(outer.islands, o)
			outer.corners += o.corners
			o.isIsland = true
		}
	}
}

// appendFlatCap appends a cap whose triangles do not overlap, however concave the outline is.
func (o *outline) appendFlatCap(caps [][3]uint32) [][3]uint32 {
	loops := []planar.Loop{o.project(o)}
	for _, island := range o.islands {
		loops = append(loops, o.project(island))
	}
	planar.Triangulate(loops, func(t [3]uint32) {
		if t[0] != t[1] && t[1] != t[2] && t[2] != t[0] { // the bridge to an island passes its ends twice
			caps = append(caps, t)
		}
	})
	return caps
}
