package join

import "ksbuild/internal/geom/vec"

// probeDepth is how far in front of a face we look for what hides it, in slacks. It is
// a little over one, so that no face is both buried in a neighbour and level with it.
const probeDepth = 1.25

// pair is a piece and a neighbour.
type pair struct {
	own, other     *Shape
	toOwn, toOther vec.Affine // from the space of one shape to that of the other
	slack          float64
	otherStays     bool // where they have a face in common
}

func newPair(p, neighbour Piece) *pair {
	p.Shape.prepare()
	neighbour.Shape.prepare()
	return &pair{
		own:        p.Shape,
		other:      neighbour.Shape,
		toOwn:      neighbour.Pose.Within(p.Pose),
		toOther:    p.Pose.Within(neighbour.Pose),
		slack:      min(p.Shape.slack(), neighbour.Shape.slack()),
		otherStays: neighbour.Rank < p.Rank,
	}
}

// eachNear visits the pairs of triangles, one of each shape, whose boxes are close, until visit returns false.
func (p *pair) eachNear(visit func(own, other int) bool) {
	margin, goOn := float64(probeDepth*p.slack), true
	p.own.tree.Query(p.other.boxUnder(p.toOwn, margin+p.other.moved), func(own int32) bool {
		f := p.own.faceUnder(&p.toOther, int(own))
		p.other.tree.Query(boxAround(f.corners[:], margin), func(other int32) bool {
			goOn = visit(int(own), int(other))
			return goOn
		})
		return goOn
	})
}

// haveSeam reports whether two pieces meet at a seam. The answer is the same in either order.
func haveSeam(a, b Piece) (found bool) {
	if b.Rank < a.Rank {
		a, b = b, a
	}
	p := newPair(a, b)
	p.eachNear(func(own, other int) bool {
		if !p.own.hasSharpEdge(own) && !p.other.hasSharpEdge(other) {
			return true
		}
		f, g := p.own.faceUnder(&p.toOther, own), p.other.faceUnder(&vec.Identity, other)
		found = endsOn(&f, &g, p.slack) || endsOn(&g, &f, p.slack)
		return !found
	})
	return found
}

func (s *Shape) hasSharpEdge(t int) bool {
	return max(s.edges[3*t], s.edges[3*t+1], s.edges[3*t+2]) >= sharp
}

// endsOn reports whether a sharp edge of f makes a seam with g: it lies on g, which
// either goes on in the same direction as f or has a sharp edge along it. An edge
// in the middle of a face that points elsewhere is only a thing standing on another.
func endsOn(f, g *face, slack float64) bool {
	base := planeThrough(g.corners[0], g.normal)
	for k, kind := range f.edges {
		if kind < sharp {
			continue
		}
		a, b := f.corners[k], f.corners[(k+1)%3]
		on, ok := segment{a, b}.below(base.raised(slack))
		if ok {
			on, ok = on.below(base.flipped().raised(slack))
		}
		for side := 0; side < 3 && ok; side++ {
			on, ok = on.below(sidePlane(g.corners[side], g.corners[(side+1)%3], g.normal).raised(slack))
		}
		if !ok {
			continue
		}
		first, last := on[0], on[1]
		isWholeBorder := kind == border && first == a && last == b
		isLong := last.Sub(first).Len() > 4*slack // an edge that only crosses is on g for twice the slack
		if !isLong && !isWholeBorder {
			continue
		}
		if f.normal.Dot(g.normal) > parallelCos || g.hasSharpEdgeAlong(first, last, slack) {
			return true
		}
	}
	return false
}

func (f *face) hasSharpEdgeAlong(first, last vec.V3, slack float64) bool {
	for k, kind := range f.edges {
		a, b := f.corners[k], f.corners[(k+1)%3]
		if kind >= sharp && distanceToLine(first, a, b) <= slack && distanceToLine(last, a, b) <= slack {
			return true
		}
	}
	return false
}
