package solid

import (
	"math"

	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// Face is a triangle of a solid's surface.
type Face struct {
	Corners [3]vec.V3
	Normal  vec.V3 // of length 1, by the order of the corners; it may point inward
	Body    int32
}

// NewFace returns the face with three corners. Its normal is zero if it has no area.
func NewFace(a, b, c vec.V3) Face {
	return Face{Corners: [3]vec.V3{a, b, c}, Normal: b.Sub(a).Cross(c.Sub(a)).Unit()}
}

// Center returns the centroid.
func (f *Face) Center() vec.V3 { return f.Corners[0].Add(f.Corners[1]).Add(f.Corners[2]).Scale(1. / 3) }

// Plane returns the plane that the face lies in.
func (f *Face) Plane() convex.Plane {
	return convex.Plane{Normal: f.Normal, Offset: f.Normal.Dot(f.Corners[0])}
}

// Nearest returns the point of the face that is nearest to p.
func (f *Face) Nearest(p vec.V3) vec.V3 {
	return vec.NearestOnTriangle(p, f.Corners[0], f.Corners[1], f.Corners[2])
}

type box struct{ lo, hi vec.V3 }

var emptyBox = box{vec.One.Scale(math.Inf(1)), vec.One.Scale(math.Inf(-1))}

func (b box) with(points ...vec.V3) box {
	for _, p := range points {
		b = box{b.lo.Min(p), b.hi.Max(p)}
	}
	return b
}

func (b *box) overlaps(o *box) bool {
	return b.lo.X <= o.hi.X && o.lo.X <= b.hi.X &&
		b.lo.Z <= o.hi.Z && o.lo.Z <= b.hi.Z &&
		b.lo.Y <= o.hi.Y && o.lo.Y <= b.hi.Y
}

func (b *box) distanceSq(p vec.V3) float64 {
	return gapSq(b.lo.X, p.X, b.hi.X) + gapSq(b.lo.Y, p.Y, b.hi.Y) + gapSq(b.lo.Z, p.Z, b.hi.Z)
}

// gapSq has no branch: which side a point is on is too hard to predict, and Go's max is slow on floats.
func gapSq(lo, x, hi float64) float64 {
	twice := (lo - x + math.Abs(lo-x)) + (x - hi + math.Abs(x-hi))
	return float64(0.25 * twice * twice)
}

// tree is a hierarchy of boxes over faces, for distances and rays.
type tree struct {
	faces []Face   // in the order of the leaves
	nodes []branch // the root is first, and a first child follows its parent
}

type branch struct {
	box
	from, to int32 // its faces
	second   int32 // 0 in a leaf
}

const (
	leafFaces = 4
	// deepest bounds the stack of a search. Below half of it, the faces are simply halved.
	deepest = 64
)

// newTree takes faces, and reorders them.
func newTree(faces []Face) *tree {
	t := &tree{faces: faces}
	if len(faces) > 0 {
		t.split(0, int32(len(faces)), 0)
	}
	return t
}

func (t *tree) split(from, to int32, depth int) box {
	at := len(t.nodes)
	t.nodes = append(t.nodes, branch{box: emptyBox, from: from, to: to})
	if to-from <= leafFaces {
		for i := from; i < to; i++ {
			t.nodes[at].box = t.nodes[at].with(t.faces[i].Corners[:]...)
		}
		return t.nodes[at].box
	}
	middle := from + partition(t.faces[from:to])
	if middle == from || middle == to || depth > deepest/2 {
		middle = from + (to-from)/2
	}
	first := t.split(from, middle, depth+1)
	t.nodes[at].second = int32(len(t.nodes))
	second := t.split(middle, to, depth+1)
	t.nodes[at].box = first.with(second.lo, second.hi)
	return t.nodes[at].box
}

// partition puts first the faces on the low side of their longest axis, and returns their number.
func partition(faces []Face) (low int32) {
	centers := emptyBox
	for i := 0; i < len(faces); i += 1 + len(faces)/32 {
		centers = centers.with(faces[i].Center())
	}
	size, axis := centers.hi.Sub(centers.lo), 0
	for size.At(axis) < size.Largest() {
		axis++
	}
	middle := centers.lo.Add(centers.hi).At(axis) / 2
	for i := range faces {
		if faces[i].Center().At(axis) < middle {
			faces[i], faces[low] = faces[low], faces[i]
			low++
		}
	}
	return low
}

// tangle returns how many faces a line through the tree must be compared with, on average. That
// is some tens for a surface of any size, and most of them for a heap of long crossing triangles.
func (t *tree) tangle() float64 {
	area := func(b *box) float64 {
		size := b.hi.Sub(b.lo)
		return size.Dot(vec.V3{X: size.Y, Y: size.Z, Z: size.X})
	}
	sum := 0.0
	for i := range t.nodes {
		if n := &t.nodes[i]; n.second == 0 {
			sum += float64(area(&n.box) * float64(n.to-n.from))
		}
	}
	return sum / area(&t.nodes[0].box)
}

// nearest returns the point of the faces that is nearest to p, and its face.
// guess is any face; the nearer it is, the less there is to search.
func (t *tree) nearest(p vec.V3, guess int32) (point vec.V3, face int32) {
	point, face = t.faces[guess].Nearest(p), guess
	leastSq := p.Sub(point).Dot(p.Sub(point))
	type pending struct {
		node       int32
		distanceSq float64
	}
	var stack [deepest + 1]pending
	for size := 1; size > 0; {
		size--
		at := stack[size].node
		if stack[size].distanceSq >= leastSq {
			continue
		}
		n := &t.nodes[at]
		if n.second != 0 {
			near := pending{at + 1, t.nodes[at+1].distanceSq(p)}
			far := pending{n.second, t.nodes[n.second].distanceSq(p)}
			if far.distanceSq < near.distanceSq {
				near, far = far, near
			}
			stack[size], stack[size+1] = far, near
			size += 2
			continue
		}
		for i := n.from; i < n.to; i++ {
			f := &t.faces[i]
			if height := p.Sub(f.Corners[0]).Dot(f.Normal); height*height >= leastSq || i == guess {
				continue
			}
			q := f.Nearest(p)
			if distanceSq := p.Sub(q).Dot(p.Sub(q)); distanceSq < leastSq {
				point, face, leastSq = q, i, distanceSq
			}
		}
	}
	return point, face
}

// within calls visit for the faces of each leaf that overlaps a box.
func (t *tree) within(b box, visit func(face int32)) {
	var stack [deepest + 1]int32
	for size := min(1, len(t.nodes)); size > 0; {
		size--
		at := stack[size]
		switch n := &t.nodes[at]; {
		case !n.overlaps(&b):
		case n.second != 0:
			stack[size], stack[size+1] = n.second, at+1
			size += 2
		default:
			for i := n.from; i < n.to; i++ {
				visit(i)
			}
		}
	}
}

// crossing returns 1 if the ray from p along +Y passes through the face from behind, -1 from the front, and else 0.
func (f *Face) crossing(p vec.V3) int32 {
	a, b, c := f.Corners[0].Sub(p), f.Corners[1].Sub(p), f.Corners[2].Sub(p)
	ab, bc, ca := side(a, b), side(b, c), side(c, a)
	if ab != bc || bc != ca {
		return 0
	}
	if isAbove := a.Dot(f.Normal)*float64(ab) > 0; !isAbove {
		return 0
	}
	return ab
}

// side returns which side of the edge from a to b the Y axis is on. Two faces that share the
// edge always disagree, even if the axis touches it, so a ray cannot slip between them.
func side(a, b vec.V3) int32 {
	switch area := float64(a.Z*b.X) - float64(a.X*b.Z); {
	case area > 0, area == 0 && (a.X < b.X || a.X == b.X && a.Z < b.Z):
		return 1
	case area == 0 && a.X == b.X && a.Z == b.Z:
		return 0
	}
	return -1
}
