package meshcheck

import (
	"cmp"
	"slices"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
)

// tree finds the triangle of a mesh that is nearest to a point.
type tree struct {
	mesh *surface.Mesh
	root *node
}

// node is a box round one triangle, or round two nodes.
type node struct {
	lo, hi      vec.V3
	triangle    int
	left, right *node
}

func newTree(m *surface.Mesh) tree {
	leaves := make([]*node, len(m.Triangles))
	for t := range leaves {
		c := m.Corners(t)
		leaves[t] = &node{lo: c[0].Min(c[1]).Min(c[2]), hi: c[0].Max(c[1]).Max(c[2]), triangle: t}
	}
	return tree{mesh: m, root: group(leaves)}
}

func group(leaves []*node) *node {
	if len(leaves) == 1 {
		return leaves[0]
	}
	n := &node{lo: leaves[0].lo, hi: leaves[0].hi}
	for _, leaf := range leaves {
		n.lo, n.hi = n.lo.Min(leaf.lo), n.hi.Max(leaf.hi)
	}
	size := n.hi.Sub(n.lo)
	axis := 0
	for size.At(axis) < size.Largest() {
		axis++
	}
	slices.SortFunc(leaves, func(a, b *node) int {
		return cmp.Compare(a.lo.At(axis)+a.hi.At(axis), b.lo.At(axis)+b.hi.At(axis))
	})
	n.left, n.right = group(leaves[:len(leaves)/2]), group(leaves[len(leaves)/2:])
	return n
}

func (n *node) distance(p vec.V3) float64 { return p.Max(n.lo).Min(n.hi).Sub(p).Len() }

// nearest is quicker the nearer that the guessed triangle is.
func (t tree) nearest(p vec.V3, guess int) probe {
	best := probe{at: p, triangle: guess, distance: distance(t.mesh, guess, p)}
	t.search(t.root, &best)
	return best
}

func (t tree) search(n *node, best *probe) {
	if n.left == nil {
		if d := distance(t.mesh, n.triangle, best.at); d < best.distance {
			best.triangle, best.distance = n.triangle, d
		}
		return
	}
	near, far := n.left, n.right
	toNear, toFar := near.distance(best.at), far.distance(best.at)
	if toFar < toNear {
		near, far, toNear, toFar = far, near, toFar, toNear
	}
	if toNear < best.distance {
		t.search(near, best)
	}
	if toFar < best.distance {
		t.search(far, best)
	}
}
