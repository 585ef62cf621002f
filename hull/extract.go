package hull

import (
	"cmp"
	"math"
	"slices"
)

// output is the scratch memory of extract.
type output struct {
	creases    []uint32 // for each vertex, the edges at it that are not flat
	rank       []uint32 // for each corner, its index in the result
	keys, swap []uint64
	triangles  [][3]uint32
	loop       []uint32
	starts     []uint32
}

// extract returns the surface in a form that depends on its shape alone. A vertex
// is a corner only if three creases meet at it; each flat region becomes a fan
// from its first corner; vertices and triangles are sorted.
func (b *builder) extract() *Hull {
	b.findCreases()
	h := &Hull{Vertices: b.sortCorners()}
	b.triangles = reserve(b.triangles[:0], 2*len(h.Vertices))
	for id := range b.faces {
		switch f := &b.faces[id]; {
		case f.dead || f.flat == 7:
		case f.flat == 0:
			b.emit(b.rank[f.corner[0]], b.rank[f.corner[1]], b.rank[f.corner[2]])
		default:
			for side := range 3 {
				if f.flat>>side&1 == 0 && f.outside>>side&1 == 0 {
					b.emitRegion(edge(id<<2 | side))
				}
			}
		}
	}
	h.Triangles = b.sortTriangles(len(h.Vertices))
	return h
}

// findCreases marks flat edges. It clears each face's outside, in which
// emitRegion then marks the sides that it has walked.
func (b *builder) findCreases() {
	b.creases = resize(b.creases, len(b.verts))
	clear(b.creases)
	faces, creases := b.faces, b.creases
	for id := range faces {
		f := &faces[id]
		if f.dead {
			continue
		}
		f.outside = 0
		for side, twin := range &f.twin {
			if int(twin.face()) > id {
				continue // the later face of a pair finds the other in the cache
			}
			g := &faces[twin.face()]
			far := &b.verts[g.corner[twin.next().next()&3]]
			if f.height(widen(far)) >= -b.space.Slack && b.side(f, far) == 0 {
				f.flat |= 1 << side
				g.flat |= 1 << (twin & 3)
			} else {
				creases[f.corner[side]]++
				creases[g.corner[twin&3]]++
			}
		}
	}
}

func compare(p, q point) int {
	return cmp.Or(cmp.Compare(p[0], q[0]), cmp.Compare(p[1], q[1]), cmp.Compare(p[2], q[2]))
}

// ordered maps x to an integer with the same order, and both zeros to one value.
func ordered(x float32) uint64 {
	if x == 0 {
		return 1 << 31
	}
	b := math.Float32bits(x)
	return uint64(b ^ (uint32(int32(b)>>31) | 1<<31))
}

func (b *builder) sortCorners() []point {
	b.keys = reserve(b.keys[:0], len(b.verts))
	for v, n := range b.creases {
		if n >= 3 {
			b.keys = append(b.keys, uint64(v))
		}
	}
	b.sortFrom(b.keys, 0)
	b.rank = resize(b.rank, len(b.verts))
	corners := make([]point, len(b.keys))
	for i, key := range b.keys {
		b.rank[uint32(key)] = uint32(i)
		for axis, x := range &b.verts[uint32(key)] {
			if x != 0 { // leaves no negative zero
				corners[i][axis] = x
			}
		}
	}
	return corners
}

// sortFrom sorts the vertex indices in the low halves of keys, by axis and then by the later axes.
func (b *builder) sortFrom(keys []uint64, axis int) {
	for i, key := range keys {
		keys[i] = ordered(b.verts[uint32(key)][axis])<<32 | key&math.MaxUint32
	}
	if len(keys) < 128 {
		slices.Sort(keys)
	} else {
		b.radixSort(keys)
	}
	for i := 0; i < len(keys) && axis < 2; {
		end := i + 1
		for end < len(keys) && keys[end]>>32 == keys[i]>>32 {
			end++
		}
		if end-i > 1 {
			b.sortFrom(keys[i:end], axis+1)
		}
		i = end
	}
}

// radixSort sorts keys by their high halves.
func (b *builder) radixSort(keys []uint64) {
	b.swap = resize(b.swap, len(keys))
	from, to := keys, b.swap
	for shift := 32; shift < 64; shift += 8 {
		var next [256]uint32
		for _, key := range from {
			next[uint8(key>>shift)]++
		}
		startOffsets(next[:])
		for _, key := range from {
			digit := uint8(key >> shift)
			to[next[digit]] = key
			next[digit]++
		}
		from, to = to, from
	}
}

// startOffsets replaces each count by the sum of those before it.
func startOffsets(counts []uint32) {
	sum := uint32(0)
	for i, n := range counts {
		counts[i], sum = sum, sum+n
	}
}

// emitRegion walks around the flat region that has the crease first on its border.
func (b *builder) emitRegion(first edge) {
	loop, lowest := b.loop[:0], 0
	for e := first; ; {
		f := &b.faces[e.face()]
		f.outside |= 1 << (e & 3)
		if v := f.corner[e&3]; b.creases[v] >= 3 {
			if loop = append(loop, b.rank[v]); b.rank[v] < loop[lowest] {
				lowest = len(loop) - 1
			}
		}
		for e = e.next(); f.flat>>(e&3)&1 != 0; f = &b.faces[e.face()] {
			e = f.twin[e&3].next()
		}
		if e == first {
			break
		}
	}
	loop = append(loop, loop[:lowest]...)
	for i := lowest + 2; i < len(loop); i++ {
		b.emit(loop[lowest], loop[i-1], loop[i])
	}
	b.loop = loop
}

// emit adds a triangle, turned so that its lowest index is first.
func (b *builder) emit(i, j, k uint32) {
	lowest, second, third := min(i, j, k), j, k
	if j == lowest {
		second, third = k, i
	}
	if k == lowest {
		second, third = i, j
	}
	b.triangles = append(b.triangles, [3]uint32{lowest, second, third})
}

// sortTriangles orders them by their first index, then their second, with two counting sorts.
func (b *builder) sortTriangles(vertices int) [][3]uint32 {
	sorted := slices.Clone(b.triangles)
	b.starts = resize(b.starts, vertices)
	from, to, starts := sorted, b.triangles, b.starts
	for column := 1; column >= 0; column-- {
		clear(starts)
		for i := range from {
			starts[from[i][column]]++
		}
		startOffsets(starts)
		for i := range from {
			at := &starts[from[i][column]]
			to[*at] = from[i]
			*at++
		}
		from, to = to, from
	}
	return sorted
}
