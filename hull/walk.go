package hull

import (
	"math"
	"math/rand/v2"

	"ksbuild/internal/geom/exact"
	"ksbuild/internal/geom/vec"
)

const (
	// largeRound is the number of faces with points above them at which the walk takes over.
	largeRound = 128
	// stepsPerPoint is the mean length of a walk beyond which Quickhull is faster.
	stepsPerPoint = 12
)

// walker finishes a hull that has many corners. Quickhull would move each point from
// list to list dozens of times, and miss the cache on each. Instead the points are put in
// an order in which each is near the last, and a few steps over the surface find its face.
type walker struct {
	center       point // strictly inside
	left, sorted []point
	credit       int      // the steps that may still be taken
	coin         rand.PCG // decides the path, and nothing about the result
}

// findCenter reports false for a surface so thin that the mean of its vertices rounds to a point outside.
func (b *builder) findCenter() bool {
	var sum vec.V3
	for i := range b.verts {
		sum = sum.Add(widen(&b.verts[i]))
	}
	b.center = sum.Scale(1 / float64(len(b.verts))).To32()
	for i := range b.faces {
		f := &b.faces[i]
		if !f.dead && exact.Orient(&b.verts[f.corner[0]], &b.verts[f.corner[1]], &b.verts[f.corner[2]], &b.center) >= 0 {
			return false
		}
	}
	return true
}

// walk adds every point that is still outside. Each pass takes eight times as many
// as the last, from all over the surface, which keeps horizons short (Amenta, Choi
// and Rote, "Incremental Constructions con BRIO", 2003).
//
// It gives up and reports false on a surface that is too thin, or whose triangles are
// so narrow that near points are many steps apart, as on the side of a cylinder.
func (b *builder) walk() bool {
	if !b.findCenter() {
		return false
	}
	b.collect()
	b.sortByPlace(b.left)
	b.coin.Seed(1, 1)
	b.credit = len(b.left) // for the long steps of the first pass
	at, first := b.added[0], 1
	for first*8*largeRound < len(b.left) {
		first *= 8
	}
	for stride := first; stride > 0; stride /= 8 {
		more := min(len(b.left)/stride, 8*len(b.verts))
		b.verts, b.faces = reserve(b.verts, more), reserve(b.faces, 2*more)
		for i := 0; i*stride < len(b.left); i++ {
			if i%8 == 0 && stride != first {
				continue // an earlier pass took it
			}
			p, above := &b.left[i*stride], false
			if at, above = b.locate(at, p); above {
				b.insert(at, p)
				at = b.added[0]
			}
			if b.credit += stepsPerPoint; b.credit < 0 {
				return false
			}
		}
	}
	return true
}

// collect lists the points that are above faces.
func (b *builder) collect() {
	b.left = reserve(b.left[:0], chunkSize*b.usedChunks)
	for _, id := range b.queue {
		for l := b.faces[id].outside; l != 0 && !b.faces[id].dead; l = b.chunks[l>>3].next {
			b.left = append(b.left, b.chunks[l>>3].points[:l&7]...)
		}
	}
}

// locate goes from a face towards p. It stops at one that p is above, or else at the
// one that covers p as seen from the centre. A fixed choice between two ways on could
// lead in a circle (Devillers, Pion and Teillaud, "Walking in a Triangulation", 2002).
func (b *builder) locate(from int32, p *point) (id int32, above bool) {
	center, slack := widen(&b.center), b.space.Slack
	ray := widen(p).Sub(center)
	// beyond reports whether the plane through the centre and e parts p from e's face.
	beyond := func(f *face, e edge) bool {
		u, v := &b.verts[f.corner[e&3]], &b.verts[f.corner[e.next()&3]]
		h := widen(u).Sub(center).Cross(widen(v).Sub(center)).Dot(ray)
		return h < -slack || h <= slack && b.space.Near(&b.center, u, v, p) < 0
	}
	entry := edge(from << 2)
	if f := &b.faces[from]; beyond(f, entry) {
		entry = f.twin[0]
	}
	for ; ; b.credit-- {
		f := &b.faces[entry.face()]
		if b.sees(f, p) {
			return entry.face(), true
		}
		one := entry.next()
		other := one.next()
		if b.coin.Uint64()&1 == 0 {
			one, other = other, one
		}
		switch {
		case beyond(f, one):
			entry = f.twin[one&3]
		case beyond(f, other):
			entry = f.twin[other&3]
		default:
			return entry.face(), false
		}
	}
}

// sortByPlace puts points in Morton order. Those that crowd into one cell are sorted again in their own box.
func (b *builder) sortByPlace(points []point) {
	const cells, crowd = 1 << 10, 64
	lo, hi := vec.Bounds(points)
	if lo == hi {
		return
	}
	const most = cells - 0.001 // keeps the far side of the box in the last cell
	size := hi.Sub(lo).Max(vec.One.Scale(math.SmallestNonzeroFloat32))
	perUnit := vec.V3{X: most / size.X, Y: most / size.Y, Z: most / size.Z}
	code := func(p *point) uint64 {
		at := widen(p).Sub(lo).Mul(perUnit)
		return vec.Morton(int(at.X), int(at.Y), int(at.Z))
	}
	b.keys, b.sorted = resize(b.keys, len(points)), resize(b.sorted, len(points))
	for i := range points {
		b.keys[i] = code(&points[i])<<32 | uint64(i)
	}
	b.radixSort(b.keys)
	for i, key := range b.keys {
		b.sorted[i] = points[uint32(key)]
	}
	copy(points, b.sorted)
	for i := 0; i+crowd < len(points); i += crowd {
		if cell, end := code(&points[i]), i+crowd; code(&points[end]) == cell {
			for end < len(points) && code(&points[end]) == cell {
				end++
			}
			b.sortByPlace(points[i:end])
			i = end - crowd
		}
	}
}

// reserve makes room for more elements. Unlike slices.Grow, it does not touch the pages that they will take.
func reserve[T any](s []T, more int) []T {
	if len(s)+more <= cap(s) {
		return s
	}
	return append(make([]T, 0, len(s)+more), s...)
}
