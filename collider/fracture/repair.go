package fracture

import (
	"slices"

	"ksbuild/internal/geom/solid"
	"ksbuild/internal/geom/vec"
)

// repair closes the draft. Package solid decides what is inside, so fragments fill what a collider does.
func (d *draft) repair() {
	d.dropDoubles()
	d.splitJunctions()
	d.orient()

	inside := solid.New(d.points, pointsOf(d.facets))
	if inside == nil { // no facet has an area
		d.facets = nil
		return
	}
	var solids, sheets []facet
	for _, shell := range d.shells() {
		if shell.isOpen && (d.isFlat(shell.facets) || !d.bounds(shell.facets, inside)) {
			sheets = append(sheets, d.thicken(shell.facets)...)
		} else {
			solids = append(solids, shell.facets...)
		}
	}
	for _, points := range solid.SharedCaps(d.points, pointsOf(solids)) {
		solids = append(solids, d.newFacet(points))
	}
	d.facets = slices.Concat(solids, sheets)
}

// shell is facets that are joined by edges.
type shell struct {
	facets []facet
	isOpen bool
}

// shells splits the draft. An open edge joins nothing, so a fin is apart from the solid that it stands on.
func (d *draft) shells() []shell {
	edges := d.findEdges()
	labels, count := edges.joinFacets(func(e *sharedEdge) bool { return e.balance == 0 }).Labels()
	shells := make([]shell, count)
	for i, f := range d.facets {
		shells[labels[i]].facets = append(shells[labels[i]].facets, f)
	}
	for i := range shells {
		shells[i].isOpen = len(findEdges(shells[i].facets).open()) > 0
	}
	return shells
}

// bounds reports whether a shell has the inside all on one side. A paper cup has it on
// neither. A banner that waves through its own caps has it now on one and now on the other.
func (d *draft) bounds(facets []facet, inside *solid.Solid) bool {
	const nearlyAll = 0.9 // of the area
	var total, behind, inFront float64
	for _, f := range facets {
		a, b, c := d.corners(f)
		center, step := a.Add(b).Add(c).Scale(1./3), d.normal(f).Scale(inside.Noise)
		area := d.cross(f).Len()
		total += area
		if inside.Contains(center.Sub(step)) {
			behind += area
		}
		if inside.Contains(center.Add(step)) {
			inFront += area
		}
	}
	return max(behind, inFront) >= nearlyAll*total
}

// isFlat reports whether facets lie in one plane.
func (d *draft) isFlat(facets []facet) bool {
	const flatness = 1e-4 // over their diagonal
	var origin, largest vec.V3
	for _, f := range facets {
		if cross := d.cross(f); cross.Len() > largest.Len() {
			largest = cross
			origin = d.at(f.points[0])
		}
	}
	normal, limit := largest.Unit(), flatness*d.diagonal(facets)
	for _, f := range facets {
		for _, p := range f.points {
			if height := d.at(p).Sub(origin).Dot(normal); max(height, -height) > limit {
				return false
			}
		}
	}
	return true
}
