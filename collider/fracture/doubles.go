package fracture

import "slices"

// dropDoubles leaves one facet where several have the same corners: a face that was pasted twice,
// or given a back. Those of a sound solid stay, as where two blocks of one mesh touch.
func (d *draft) dropDoubles() {
	labels, count := d.findEdges().joinFacets(func(*sharedEdge) bool { return true }).Labels()
	parts := make([][]facet, count)
	for i, f := range d.facets {
		parts[labels[i]] = append(parts[labels[i]], f)
	}
	d.facets = d.facets[:0]
	for _, part := range parts {
		d.facets = append(d.facets, d.withoutDoubles(part)...)
	}
}

// withoutDoubles returns the facets of a connected part that leave it the fewest open edges.
func (d *draft) withoutDoubles(part []facet) []facet {
	oneEachWay := distinct(part, func(points [3]uint32) [3]uint32 {
		first := slices.Index(points[:], slices.Min(points[:]))
		return [3]uint32{points[first], points[(first+1)%3], points[(first+2)%3]}
	})
	oneEach := distinct(part, func(points [3]uint32) [3]uint32 {
		slices.Sort(points[:])
		return points
	})
	if len(oneEach) == len(part) {
		return part
	}
	// A surface that has a back all over seems closed, and holds nothing.
	if 2*len(oneEach) == len(oneEachWay) {
		return oneEach
	}
	best, fewest := part, len(findEdges(part).open())
	for _, facets := range [][]facet{oneEachWay, oneEach} {
		if open := unpairedEdges(facets); open < fewest {
			best, fewest = facets, open
		}
	}
	return best
}

// unpairedEdges counts the edges that stay open however the facets are turned.
func unpairedEdges(facets []facet) (count int) {
	for _, e := range findEdges(facets).edges {
		count += len(e.sides) % 2
	}
	return count
}

// distinct returns the first facet with each key.
func distinct(facets []facet, keyOf func(points [3]uint32) [3]uint32) (kept []facet) {
	seen := make(map[[3]uint32]bool, len(facets))
	for _, f := range facets {
		if key := keyOf(f.points); !seen[key] {
			seen[key] = true
			kept = append(kept, f)
		}
	}
	return kept
}
