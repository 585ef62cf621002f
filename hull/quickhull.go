package hull

import (
	"math"
	"sync"

	"ksbuild/internal/geom/vec"
)

// builder runs Quickhull (Barber, Dobkin and Huhdanpaa, 1996). Its slices are
// kept between builds, so a build allocates little more than its result.
type builder struct {
	surface
	chunks     []chunk
	freeChunk  int32
	usedChunks int
	queue      []int32 // faces that may have points above them
	later      []int32
	planes     []plane
	core       core
	walker
	output
}

var builders = sync.Pool{New: func() any { return new(builder) }}

// chunk is a cache line of a face's outside points. They are copies: a list of
// indices would miss the cache on every point of a large input.
type chunk struct {
	points [chunkSize]point
	next   list
}

const chunkSize = 5

// list is the index of its first chunk times 8, plus the number of points in that
// chunk. The later chunks are full. Zero is the empty list.
type list int32

// plane is a copy of a new face's plane, next to those of the others.
type plane struct {
	normal vec.V3
	offset float64
	face   *face
}

// exact returns the exact hull. Input with no volume gives its corners alone.
func (b *builder) exact(points []point) (*Hull, error) {
	seed, err := b.findSeed(points)
	if err != nil {
		return nil, err
	}
	if seed.count < 4 {
		return b.outline(points, seed)
	}
	b.begin(points, &seed)
	for len(b.queue) > 0 && !b.hasManyCorners(len(points)) {
		b.round()
	}
	if len(b.queue) > 0 && !b.walk() {
		for b.begin(points, &seed); len(b.queue) > 0; {
			b.round()
		}
	}
	return b.extract(), nil
}

// begin makes the surface the seed, and gives its faces the points.
func (b *builder) begin(points []point, seed *seed) {
	b.start(seed.points)
	b.chunks, b.freeChunk, b.usedChunks = append(b.chunks[:0], chunk{}), 0, 0
	b.queue = b.queue[:0]
	b.loadPlanes()
	if len(points) < manyPoints {
		b.assign(points, &seed.points[0])
	} else {
		b.chunks = reserve(b.chunks, len(points)/chunkSize+8*largeRound)
		b.core.find(points, &seed.box)
		b.core.eachOutside(points, func(run []point) { b.assign(run, &seed.points[0]) })
	}
	b.enqueue()
}

// hasManyCorners is true after a large round, or after smaller ones that have left most points outside.
func (b *builder) hasManyCorners(points int) bool {
	return len(b.queue) >= largeRound || len(b.queue) >= largeRound/8 && points >= manyPoints && b.usedChunks*chunkSize > points*3/4
}

// round adds the farthest point of each queued face. Going in rounds keeps
// triangles well shaped and horizons short.
func (b *builder) round() {
	b.queue, b.later = b.later[:0], b.queue
	for _, id := range b.later {
		f := &b.faces[id]
		if f.queued = false; !f.dead && f.outside != 0 {
			b.step(id)
		}
	}
}

func (b *builder) step(id int32) {
	eye := *b.farthest(&b.faces[id])
	b.insert(id, &eye)
	b.loadPlanes()
	for _, gone := range b.removed {
		for l := b.faces[gone].outside; l != 0; {
			c := int32(l >> 3)
			b.assign(b.chunks[c].points[:l&7], &eye)
			l = b.chunks[c].next
			b.chunks[c].next, b.freeChunk = list(b.freeChunk), c
			b.usedChunks--
		}
	}
	b.enqueue()
}

func (b *builder) loadPlanes() {
	b.planes = resize(b.planes, len(b.added))
	for i, id := range b.added {
		f, p := &b.faces[id], &b.planes[i]
		p.normal, p.offset, p.face = f.normal, f.offset, f
	}
}

func (b *builder) enqueue() {
	for _, id := range b.added {
		if f := &b.faces[id]; f.outside != 0 && !f.queued {
			f.queued = true
			b.queue = append(b.queue, id)
		}
	}
}

// farthest picks by rounded height. Any point of the list would be correct.
func (b *builder) farthest(f *face) (best *point) {
	top := math.Inf(-1)
	for l := f.outside; l != 0; {
		c := &b.chunks[l>>3]
		for i := range c.points[:l&7] {
			if h := f.normal.Dot(widen(&c.points[i])); h > top {
				top, best = h, &c.points[i]
			}
		}
		l = c.next
	}
	return best
}

// assign gives each point to a new face that sees it. One that none sees is inside.
func (b *builder) assign(points []point, eye *point) {
	planes, slack := b.planes, b.space.Slack
	for i := range points {
		p := &points[i]
		at := widen(p)
		for j := range planes {
			pl := &planes[j]
			h := pl.normal.Dot(at) - pl.offset
			if h < -slack {
				continue
			}
			f := pl.face
			if h <= slack {
				if *p == *eye {
					break
				}
				if b.side(f, p) <= 0 {
					continue
				}
			}
			l := f.outside
			if l == 0 || l&7 == chunkSize {
				l = b.newChunk(l)
			}
			b.chunks[l>>3].points[l&7] = *p
			f.outside = l + 1
			break
		}
	}
}

func (b *builder) newChunk(next list) list {
	b.usedChunks++
	c := b.freeChunk
	if c == 0 {
		c = int32(len(b.chunks))
		b.chunks = append(b.chunks, chunk{})
	}
	b.freeChunk, b.chunks[c].next = int32(b.chunks[c].next), next
	return list(c << 3)
}

// resize returns n elements with any contents, in the memory of s if they fit.
func resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, n+n/4)
	}
	return s[:n]
}
