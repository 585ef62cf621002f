package split

import (
	"math"
	"slices"

	"ksbuild/internal/geom/convex"
	"ksbuild/internal/geom/vec"
)

// mostIslands bounds the work on a cut through something like a brush.
const mostIslands = 24

// separate returns the part of a body in a cell as fragments that do not touch, such as the legs
// below a table's top. Surfaces that are apart need not be so: a slice of a wall has two. They
// are parted only by a plane that meets no facet and runs through the air.
func (s *search) separate(body int32, cell convex.Cell, facets []facet) (fragments []*fragment) {
	if len(cell.Corners) == 0 && len(facets) == 0 {
		return nil
	}
	islands := s.islandsOf(facets)
	for i := 0; i < len(islands) && len(islands) > 1; i++ {
		others := slices.Delete(slices.Clone(islands), i, i+1)
		plane, ok := s.planeBetween(islands[i], others)
		if !ok || s.fillsSection(body, &cell, plane) {
			continue
		}
		fragments = append(fragments, s.newFragment(body, cell.Below(plane), islands[i].facets))
		cell = cell.Below(plane.Flipped())
		islands = others
		i = -1
	}
	if fragments != nil {
		facets = nil
		for _, island := range islands {
			facets = append(facets, island.facets...)
		}
	}
	if rest := s.newFragment(body, cell, facets); rest != nil {
		fragments = append(fragments, rest)
	}
	return fragments
}

// islandsOf returns the sets of facets that are connected, each with its corners.
// It returns nil for only one, or too many.
func (s *search) islandsOf(facets []facet) (islands []*fragment) {
	scratch := s.scratch.Get().(*[]int32)
	defer s.scratch.Put(scratch)
	parent := *scratch // by vertex: its parent plus 1, or 0 at a root
	root := func(v int32) int32 {
		for parent[v] != 0 {
			if above := parent[parent[v]-1]; above != 0 {
				parent[v] = above
			}
			v = parent[v] - 1
		}
		return v
	}
	defer func() {
		for _, f := range facets {
			for _, v := range s.vertices[f.face] {
				parent[v] = 0
			}
		}
	}()
	for _, f := range facets {
		vertices := &s.vertices[f.face]
		for _, v := range vertices[1:] {
			if a, b := root(vertices[0]), root(v); a != b {
				parent[b] = a + 1
			}
		}
	}

	var roots []int32
	for _, f := range facets {
		if r := root(s.vertices[f.face][0]); !slices.Contains(roots, r) {
			roots = append(roots, r)
			islands = append(islands, new(fragment))
		}
		if len(roots) > mostIslands {
			return nil
		}
	}
	if len(roots) < 2 {
		return nil
	}
	for _, f := range facets {
		island := islands[slices.Index(roots, root(s.vertices[f.face][0]))]
		island.facets = append(island.facets, f)
	}
	for _, island := range islands {
		island.wrap(nil)
	}
	return islands
}

// planeBetween looks for a plane with one island below it and the others above, by
// Gilbert's iteration toward the shortest line between their hulls.
func (s *search) planeBetween(one *fragment, others []*fragment) (convex.Plane, bool) {
	const steps = 48
	across := vec.From32(others[0].corners[0]).Sub(vec.From32(one.corners[0]))
	for range steps {
		top, bottom := extreme(across, one), extreme(across.Neg(), others...)
		span := bottom.Sub(top)
		if span.Dot(across.Unit()) > 4*s.snap {
			return convex.Through(top.Add(bottom).Scale(0.5), across), true
		}
		toward := span.Sub(across)
		if toward.Dot(across) >= 0 {
			break
		}
		across = across.Add(toward.Scale(min(1, -toward.Dot(across)/toward.Dot(toward))))
	}
	return convex.Plane{}, false
}

// extreme returns the corner that is furthest in a direction.
func extreme(direction vec.V3, fragments ...*fragment) (furthest vec.V3) {
	most := math.Inf(-1)
	for _, f := range fragments {
		for _, corner := range f.corners {
			if along := vec.From32(corner).Dot(direction); along > most {
				furthest, most = vec.From32(corner), along
			}
		}
	}
	return furthest
}

// fillsSection reports whether a body fills the section of a cell by a plane that meets none of its facets.
func (s *search) fillsSection(body int32, cell *convex.Cell, plane convex.Plane) bool {
	section := cell.Below(plane)
	section.Corners = slices.DeleteFunc(section.Corners, func(p vec.V3) bool { return plane.Height(p) < -s.Noise })
	return len(section.Corners) == 0 || s.BodyContains(body, section.Center())
}
