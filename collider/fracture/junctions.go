package fracture

import (
	"cmp"
	"slices"

	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/vec"
)

// junction is a point that lies on the side of a facet, and makes a T with it.
type junction struct {
	point uint32
	along float64 // from 0 at the side's start to 1 at its end
}

// splitJunctions splits each open edge at the ends of others that lie on it. Faces that meet
// only in T-junctions are then one shell, and not so many sheets.
func (d *draft) splitJunctions() {
	open := d.findEdges().open()
	var ends []uint32
	for _, e := range open {
		from, to := e.sides[0].ends(d.facets)
		ends = append(ends, from, to)
	}
	slices.Sort(ends)
	ends = slices.Compact(ends)
	boxes := make([]bvh.Box, len(ends))
	for i, p := range ends {
		boxes[i] = bvh.Box{Lo: d.points[p], Hi: d.points[p]}
	}
	finder := junctionFinder{d, ends, bvh.New(boxes), crackWidth * d.diagonal(d.facets)}

	junctions := make([][3][]junction, len(d.facets))
	for _, e := range open {
		for _, s := range e.sides {
			junctions[s.facet()][s%3] = finder.on(s)
		}
	}
	var split []facet
	for i, f := range d.facets {
		split = appendSplit(split, f, junctions[i])
	}
	d.facets = split
}

type junctionFinder struct {
	*draft
	ends  []uint32
	tree  *bvh.Tree // of ends
	reach float64
}

// on returns the junctions of a side, in order from its start.
func (f *junctionFinder) on(s side) (found []junction) {
	from, to := s.ends(f.facets)
	start, end := f.at(from), f.at(to)
	span, margin := end.Sub(start), vec.One.Scale(f.reach)
	f.tree.Query(bvh.Around(start.Min(end).Sub(margin), start.Max(end).Add(margin)), func(i int32) bool {
		point := f.ends[i]
		along := f.at(point).Sub(start).Dot(span) / span.Dot(span)
		isOnSide := along > 0 && along < 1 && lerp(start, end, along).Sub(f.at(point)).Len() <= f.reach
		if isOnSide && !slices.Contains(f.facets[s.facet()].points[:], point) {
			found = append(found, junction{point, along})
		}
		return true
	})
	slices.SortFunc(found, func(a, b junction) int {
		return cmp.Or(cmp.Compare(a.along, b.along), cmp.Compare(a.point, b.point))
	})
	return found
}

// appendSplit appends a facet as a fan over each side that has junctions.
func appendSplit(out []facet, f facet, sides [3][]junction) []facet {
	k := slices.IndexFunc(sides[:], func(on []junction) bool { return len(on) > 0 })
	if k < 0 {
		if collapsed(f.points) { // a sharp corner may have one junction on both its sides
			return out
		}
		return append(out, f)
	}
	next, before := (k+1)%3, (k+2)%3
	start, end := f.shading[k], f.shading[next]
	// The first slice of the fan has the side before, and the last has the side after.
	var first, last [3][]junction
	first[before] = sides[before]
	last[next] = sides[next]
	for _, j := range sides[k] {
		here := shading{lerp(start.normal, end.normal, j.along).Unit(), lerp(start.uv, end.uv, j.along)}
		slice := f
		slice.points[next], slice.shading[next] = j.point, here
		out = appendSplit(out, slice, first)
		first[before] = nil
		f.points[k], f.shading[k] = j.point, here
	}
	return appendSplit(out, f, last)
}
