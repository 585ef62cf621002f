package fracture

// link leads to a facet across an edge that only two have.
type link struct {
	facet     int32
	disagrees bool // one of the two is flipped
}

// orient turns the facets that face the other way from most of the surface that they are in.
func (d *draft) orient() {
	links := d.links()
	seen, differs := make([]bool, len(d.facets)), make([]bool, len(d.facets))
	for seed := range int32(len(d.facets)) {
		if seen[seed] {
			continue
		}
		seen[seed] = true
		surface := []int32{seed}
		lead := 0.0 // of the area that faces as the seed does, over the rest
		for i := 0; i < len(surface); i++ {
			at := surface[i]
			if area := d.cross(d.facets[at]).Len(); differs[at] {
				lead -= area
			} else {
				lead += area
			}
			for _, l := range links[at] {
				if !seen[l.facet] {
					seen[l.facet] = true
					differs[l.facet] = differs[at] != l.disagrees
					surface = append(surface, l.facet)
				}
			}
		}
		for _, at := range surface {
			if differs[at] == (lead >= 0) {
				d.facets[at] = d.turned(d.facets[at])
			}
		}
	}
}

// links returns each facet's.
func (d *draft) links() [][]link {
	const sameNormal = 0.999 // a cosine
	links := make([][]link, len(d.facets))
	for _, e := range d.findEdges().edges {
		if len(e.sides) != 2 {
			continue
		}
		a, b := e.sides[0].facet(), e.sides[1].facet()
		disagrees := e.balance != 0
		// Two shells that end on one edge, as a trim and its wall do, lie on each other there. Neither is flipped.
		if disagrees && d.normal(d.facets[a]).Dot(d.normal(d.facets[b])) > sameNormal {
			continue
		}
		links[a] = append(links[a], link{b, disagrees})
		links[b] = append(links[b], link{a, disagrees})
	}
	return links
}
