package tileset

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// addTree adds the tree of boxes by which Detour finds a tile's polygons. The header must have its bounds.
func (r *tileRecords) addTree(t *Tile) {
	const steps = math.MaxUint16 - 1 // along the tile's longest side
	h := &r.header
	origin := vec.From32(h.Min)
	h.TreeScale = float32(steps / vec.From32(h.Max).Sub(origin).Largest())

	leaves := make([]treeNode, len(t.Polygons))
	for i := range t.Polygons {
		lo, hi := t.Polygons[i].Bounds(t)
		lo = lo.Sub(origin).Scale(float64(h.TreeScale))
		hi = hi.Sub(origin).Scale(float64(h.TreeScale))
		leaves[i].Index = int32(i)
		for axis := range 3 {
			leaves[i].Min[axis] = uint16(max(0, min(lo.At(axis), steps)))
			leaves[i].Max[axis] = uint16(max(0, min(hi.At(axis), steps))) + 1
		}
	}
	if len(leaves) > 0 {
		r.addBranch(leaves)
	}
}

// Bounds returns the corners of the box around a polygon of a tile.
func (p *Polygon) Bounds(t *Tile) (lo, hi vec.V3) {
	lo = vec.From32(p.Vertex(t, 0))
	hi = lo
	for i := range len(p.Corners) + len(p.Extra) {
		point := vec.From32(p.Vertex(t, uint8(i)))
		lo, hi = lo.Min(point), hi.Max(point)
	}
	return lo, hi
}

// addBranch adds a node for some leaves, and then its two halves.
func (r *tileRecords) addBranch(leaves []treeNode) {
	node := leaves[0]
	if len(leaves) == 1 {
		r.tree = append(r.tree, node)
		return
	}
	longest := 0
	for axis := range 3 {
		for _, leaf := range leaves {
			node.Min[axis] = min(node.Min[axis], leaf.Min[axis])
			node.Max[axis] = max(node.Max[axis], leaf.Max[axis])
		}
		if node.Max[axis]-node.Min[axis] > node.Max[longest]-node.Min[longest] {
			longest = axis
		}
	}
	node.Index = -int32(2*len(leaves) - 1)
	r.tree = append(r.tree, node)

	slices.SortFunc(leaves, func(a, b treeNode) int {
		return cmp.Or(cmp.Compare(a.Min[longest], b.Min[longest]), cmp.Compare(a.Index, b.Index))
	})
	r.addBranch(leaves[:len(leaves)/2])
	r.addBranch(leaves[len(leaves)/2:])
}
