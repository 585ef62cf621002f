package hull

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// candidate is a corner that the reduced hull still leaves out.
type candidate struct {
	at     point
	distSq float64 // to the triangle that holds it: no less than the distance to the hull
}

// reducer grows a hull by always adding the corner that is farthest from it.
//
// It measures to triangles and not to their planes, as Quickhull does: beyond the
// rim of a thin shape, a point is close to every plane and far from the hull.
type reducer struct {
	*surface
	held [][]candidate // for each face, those that see it; the farthest is first
	ids  []int32       // memory for live
}

// reduce returns a hull of at most limit of the corners of h. It stops sooner if
// the rest are only rounding noise.
func (b *builder) reduce(h *Hull, limit int) *Hull {
	corners := h.Vertices
	s, _ := b.findSeed(corners) // these were checked when h was built
	if s.count < 3 {
		return h
	}
	if s.count == 3 {
		return reduceOutline(h, s, limit)
	}
	b.start(s.points)
	r := reducer{surface: &b.surface, held: make([][]candidate, 4)}
	for i := range corners {
		r.hold(&corners[i], r.added)
	}
	// The extremes come first, so that the hull keeps its bounding box.
	ends, _ := extremes(corners)
	for i := range ends {
		if id, _ := r.nearest(&ends[i], r.live()); id >= 0 && len(r.verts) < limit {
			r.add(id, ends[i])
		}
	}
	noise := roundingNoise(corners)
	id, far := r.farthest()
	for ; len(r.verts) < limit && far.distSq > noise*noise; id, far = r.farthest() {
		r.add(id, far.at)
	}
	reduced := b.extract()
	reduced.Error, reduced.Thickened = h.Error+math.Sqrt(far.distSq), h.Thickened
	return reduced
}

// roundingNoise returns the step between float32 values at the largest coordinate, or up to twice it.
func roundingNoise(points []point) float64 {
	reach := 0.0
	for i := range points {
		reach = max(reach, widen(&points[i]).Abs().Largest())
	}
	return float64(reach * 0x1p-23)
}

func (r *reducer) live() []int32 {
	ids := r.ids[:0]
	for id := range r.faces {
		if !r.faces[id].dead {
			ids = append(ids, int32(id))
		}
	}
	r.ids = ids
	return ids
}

func (r *reducer) add(id int32, eye point) {
	r.insert(id, &eye)
	for len(r.held) < len(r.faces) {
		r.held = append(r.held, nil)
	}
	for _, gone := range r.removed {
		for i := range r.held[gone] {
			r.hold(&r.held[gone][i].at, r.added)
		}
		r.held[gone] = r.held[gone][:0]
	}
}

// hold gives p to the nearest of faces that sees it, if any does.
func (r *reducer) hold(p *point, faces []int32) {
	if id, distSq := r.nearest(p, faces); id >= 0 {
		r.give(id, candidate{*p, distSq})
	}
}

func (r *reducer) give(id int32, c candidate) {
	r.held[id] = append(r.held[id], c)
	if held := r.held[id]; c.distSq > held[0].distSq {
		held[0], held[len(held)-1] = c, held[0]
	}
}

func (r *reducer) nearest(p *point, faces []int32) (best int32, distSq float64) {
	best, distSq = -1, math.Inf(1)
	at := widen(p)
	for _, id := range faces {
		if f := &r.faces[id]; r.sees(f, p) {
			if d := r.distanceSq(f, at); d < distSq {
				best, distSq = id, d
			}
		}
	}
	return best, distSq
}

// farthest returns the corner that is farthest from the hull, and a face that sees it.
// Held distances are upper bounds, so the largest is checked against every face.
func (r *reducer) farthest() (int32, candidate) {
	live := r.live()
	for {
		id, far := int32(-1), candidate{}
		for _, f := range live {
			if held := r.held[f]; len(held) > 0 && held[0].distSq > far.distSq {
				id, far = f, held[0]
			}
		}
		if id < 0 {
			return id, far
		}
		nearer, distSq := r.nearest(&far.at, live)
		if distSq >= far.distSq {
			return id, far
		}
		rest := r.held[id][1:]
		r.held[id] = r.held[id][:0]
		for _, c := range rest {
			r.give(id, c)
		}
		r.give(nearer, candidate{far.at, distSq})
	}
}

// distanceSq returns the squared distance from p to the triangle f.
func (s *surface) distanceSq(f *face, p vec.V3) float64 {
	best := math.Inf(1)
	from := widen(&s.verts[f.corner[2]])
	areaSq := f.normal.Dot(f.normal)
	for _, v := range &f.corner {
		to := widen(&s.verts[v])
		side, offset := to.Sub(from), p.Sub(from)
		if side.Cross(offset).Dot(f.normal) <= 0 {
			best = min(best, segmentDistanceSq(side, offset))
		}
		from = to
	}
	if math.IsInf(best, 1) {
		height := f.normal.Dot(p.Sub(from))
		return height * height / areaSq
	}
	return best
}

// reduceOutline is reduce for a polygon, of which s holds three corners.
func reduceOutline(h *Hull, s seed, limit int) *Hull {
	// run is the corners left out between two that are kept.
	type run struct {
		from, to vec.V3
		between  []point
		far      candidate
	}
	a, b := widen(&s.points[0]), widen(&s.points[1])
	normal := b.Sub(a).Cross(widen(&s.points[2]).Sub(a))
	newRun := func(from, to vec.V3, points []point) run {
		r, side := run{from: from, to: to}, to.Sub(from)
		for i := range points {
			offset := widen(&points[i]).Sub(from)
			if side.Cross(offset).Dot(normal) < 0 {
				r.between = append(r.between, points[i])
				if d := segmentDistanceSq(side, offset); d > r.far.distSq {
					r.far = candidate{points[i], d}
				}
			}
		}
		return r
	}
	kept := []point{s.points[0], s.points[1]}
	runs := []run{newRun(a, b, h.Vertices), newRun(b, a, h.Vertices)}
	for {
		worst := 0
		for i := range runs {
			if runs[i].far.distSq > runs[worst].far.distSq {
				worst = i
			}
		}
		r := runs[worst]
		if len(kept) == limit || r.far.distSq == 0 {
			slices.SortFunc(kept, compare)
			return &Hull{Vertices: kept, Error: h.Error + math.Sqrt(r.far.distSq)}
		}
		kept = append(kept, r.far.at)
		runs[worst] = newRun(r.from, widen(&r.far.at), r.between)
		runs = append(runs, newRun(widen(&r.far.at), r.to, r.between))
	}
}

// segmentDistanceSq returns the squared distance from offset to the segment between zero and side.
func segmentDistanceSq(side, offset vec.V3) float64 {
	gap := offset.Sub(side.Scale(max(0, min(1, offset.Dot(side)/side.Dot(side)))))
	return gap.Dot(gap)
}
