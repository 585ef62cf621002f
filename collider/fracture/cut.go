package fracture

import (
	"cmp"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

type neighbour struct {
	site     vec.V3
	distance float64
}

// edge goes from one point to another.
type edge struct{ from, to int32 }

// use is a corner of a face, with its point at hand.
type use struct{ corner, point int32 }

// section is the face that a plane leaves, as its outline. It is triangulated
// after the last cut, so that later planes do not split its diagonals.
type section struct {
	normal vec.V3
	edges  []edge
}

// cutter clips solids to cells. Each point is classified once for a plane, and each
// edge split once, so that the result is closed whatever the rounding.
type cutter struct {
	src     *source
	points  []vec.V3 // the source's, then those of this cell
	corners []corner
	height  []float64 // of each live point over the plane; what is above 0 goes

	// What is left of the solid.
	solid    *body
	whole    []int32 // patches that no plane has crossed
	live     []int32 // the points of the rest
	faces    []face
	list     []use // the corners of the faces
	sections []section

	opened                    []int // for each point of the source, the last pass that made it live
	scratch                   []edge
	pass                      int
	splitPoints, splitCorners edgeTable
	out                       meshWriter
}

func newCutter(s *source) *cutter {
	n := len(s.points)
	return &cutter{
		src: s, points: slices.Grow(s.points, n), corners: slices.Grow(s.corners, n), height: make([]float64, n, 2*n), opened: make([]int, n),
	}
}

// cell returns the part of the source that is nearer to site than to the others, which come nearest first.
func (c *cutter) cell(site vec.V3, others []neighbour) Mesh {
	c.out.begin(c.src.mesh)
	for i := range c.src.solids {
		s, n := &c.src.solids[i], len(c.src.points)
		c.points, c.height, c.corners, c.sections = c.points[:n], c.height[:n], c.corners[:len(c.src.corners)], c.sections[:0]
		c.live, c.faces, c.list = c.live[:0], c.faces[:0], c.list[:0]
		c.solid, c.whole, c.pass = s, c.whole[:0], c.pass+1
		for j := range s.patches {
			c.whole = append(c.whole, int32(j))
		}
		reach := math.Inf(1)
		for _, other := range others {
			if len(c.live)+len(c.whole) == 0 || other.distance > 2*reach {
				break
			}
			if c.clip(other.site.Sub(site).Unit(), site.Add(other.site).Scale(0.5)) {
				reach = c.reach(site)
			}
		}
		for _, j := range c.whole {
			c.open(&s.patches[j])
		}
		c.out.add(c)
	}
	return c.out.finish()
}

func (c *cutter) reach(site vec.V3) float64 {
	most := 0.0
	for _, p := range c.live {
		if d := c.points[p].Sub(site); d.Dot(d) > most {
			most = d.Dot(d)
		}
	}
	for _, i := range c.whole {
		p := &c.solid.patches[i]
		if d := p.center.Sub(site).Abs().Add(p.half); d.Dot(d) > most {
			most = d.Dot(d)
		}
	}
	return math.Sqrt(most)
}

// clip removes what is above a plane, and reports whether there was any.
func (c *cutter) clip(normal, origin vec.V3) bool {
	dropped := c.sift(normal, origin)
	kept := c.live[:0]
	for _, p := range c.live {
		if c.height[p] = c.points[p].Sub(origin).Dot(normal); c.height[p] <= 0 {
			kept = append(kept, p)
		}
	}
	if len(kept) == len(c.live) {
		return dropped
	}
	c.live = kept
	c.splitPoints.reset(len(c.splitPoints.keys))
	c.splitCorners.reset(len(c.splitCorners.keys))
	outline := c.clipFaces()
	for i := range c.sections {
		outline = c.clipSection(&c.sections[i], normal, outline)
	}
	c.sections, c.scratch = append(c.sections, section{normal, slices.Clone(outline)}), outline
	return true
}

func lerp(a, b vec.V3, t float64) vec.V3 { return a.Add(b.Sub(a).Scale(t)) }

func (c *cutter) fraction(in, out int32) float64 {
	return c.height[in] / (c.height[in] - c.height[out])
}

// splitPoint returns the point where the plane crosses an edge. New edges and new points are numbered in step.
func (c *cutter) splitPoint(in, out int32) int32 {
	n, added := c.splitPoints.number(in, out)
	if added {
		c.live = append(c.live, int32(len(c.points)))
		c.points, c.height = append(c.points, lerp(c.points[in], c.points[out], c.fraction(in, out))), append(c.height, 0)
	}
	return int32(len(c.points)-len(c.splitPoints.keys)) + n
}

func (c *cutter) splitCorner(in, out int32) use {
	n, added := c.splitCorners.number(in, out)
	if added {
		a, b := &c.corners[in], &c.corners[out]
		t := c.fraction(a.point, b.point)
		c.corners = append(c.corners, corner{c.splitPoint(a.point, b.point), lerp(a.normal, b.normal, t), lerp(a.uv, b.uv, t)})
	}
	i := int32(len(c.corners)-len(c.splitCorners.keys)) + n
	return use{i, c.corners[i].point}
}

// clipFaces returns the new edges of the faces, reversed, as the new section has them.
func (c *cutter) clipFaces() []edge {
	outline := c.scratch[:0]
	faces, height := c.faces[:0], c.height // a face has only points that are older than this cut
	for _, f := range c.faces {
		ring, gone := c.list[f.start:f.start+f.count], 0
		for _, u := range ring {
			if height[u.point] > 0 {
				gone++
			}
		}
		if gone == len(ring) {
			continue
		}
		if gone > 0 {
			f.start = int32(len(c.list))
			outline = c.clipRing(ring, outline)
			f.count = int32(len(c.list)) - f.start
		}
		faces = append(faces, f)
	}
	c.faces = faces
	return outline
}

// clipRing appends what is left of a face to the list.
func (c *cutter) clipRing(ring []use, outline []edge) []edge {
	first := slices.IndexFunc(ring, func(u use) bool { return c.height[u.point] <= 0 })
	a, wasGone, left := ring[first], false, use{}
	for range ring {
		if first++; first == len(ring) {
			first = 0
		}
		b := ring[first]
		gone := c.height[b.point] > 0
		if !wasGone {
			c.list = append(c.list, a)
		}
		if gone && !wasGone {
			left = c.splitCorner(a.corner, b.corner)
			c.list = append(c.list, left)
		} else if wasGone && !gone {
			back := c.splitCorner(b.corner, a.corner)
			c.list, outline = append(c.list, back), append(outline, edge{back.point, left.point})
		}
		a, wasGone = b, gone
	}
	return outline
}

// clipSection clips an outline, and closes it along the line where the two planes meet.
func (c *cutter) clipSection(s *section, normal vec.V3, outline []edge) []edge {
	leaving, returning := make([]int32, 0, 8), make([]int32, 0, 8)
	kept := s.edges[:0]
	for _, e := range s.edges {
		switch fromGone, toGone := c.height[e.from] > 0, c.height[e.to] > 0; {
		case fromGone && toGone:
			continue
		case toGone:
			e.to = c.splitPoint(e.from, e.to)
			leaving = append(leaving, e.to)
		case fromGone:
			e.from = c.splitPoint(e.to, e.from)
			returning = append(returning, e.from)
		}
		kept = append(kept, e)
	}
	line := s.normal.Cross(normal)
	along := func(a, b int32) int { return cmp.Compare(c.points[a].Dot(line), c.points[b].Dot(line)) }
	slices.SortStableFunc(leaving, along)
	slices.SortStableFunc(returning, along)
	for i, p := range leaving {
		kept, outline = append(kept, edge{p, returning[i]}), append(outline, edge{returning[i], p})
	}
	s.edges = kept
	return outline
}
