package fracture

import (
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
)

// sheetThickness is what a sheet is given, over its own diagonal.
const sheetThickness = 0.01

// thicken returns a sheet as a closed slab. It grows backward, so that the side that was drawn stays where it is.
func (d *draft) thicken(sheet []facet) []facet {
	sheet = d.detached(sheet)
	behind := d.addPointsBehind(sheet)
	slab := slices.Clone(sheet)
	for _, f := range sheet {
		back := d.turned(f)
		for k, p := range back.points {
			back.points[k] = behind[p]
		}
		slab = append(slab, back)
	}
	for _, e := range findEdges(sheet).open() {
		for _, s := range e.sides {
			from, to := s.ends(sheet)
			slab = append(slab,
				d.newFacet([3]uint32{to, from, behind[from]}),
				d.newFacet([3]uint32{to, behind[from], behind[to]}))
		}
	}
	return slab
}

// detached returns a sheet with points of its own. Its slab may reach into a solid
// that shares an edge with it, and shells that overlap must be cut apart.
func (d *draft) detached(sheet []facet) []facet {
	sheet = slices.Clone(sheet)
	copies := map[uint32]uint32{}
	for i, f := range sheet {
		for k, p := range f.points {
			if _, known := copies[p]; !known {
				copies[p] = d.addPoint(d.at(p))
			}
			sheet[i].points[k] = copies[p]
		}
	}
	return sheet
}

func (d *draft) addPoint(p vec.V3) uint32 {
	const limit = math.MaxFloat32 // a slab may grow past it
	d.points = append(d.points, p.Min(vec.One.Scale(limit)).Max(vec.One.Scale(-limit)).To32())
	return uint32(len(d.points) - 1)
}

// addPointsBehind adds a point behind each of a sheet's, and returns which is behind which.
func (d *draft) addPointsBehind(sheet []facet) map[uint32]uint32 {
	// Each facet counts by its angle at the point, so the result hardly depends on how a face was triangulated.
	// The chord stands in for the angle, since trigonometry differs between platforms.
	normals := map[uint32]vec.V3{}
	for _, f := range sheet {
		for k, p := range f.points {
			toNext := d.at(f.points[(k+1)%3]).Sub(d.at(p)).Unit()
			toLast := d.at(f.points[(k+2)%3]).Sub(d.at(p)).Unit()
			normals[p] = normals[p].Add(d.normal(f).Scale(toNext.Sub(toLast).Len()))
		}
	}
	thickness := sheetThickness * d.diagonal(sheet)
	behind := map[uint32]uint32{}
	for _, f := range sheet {
		for _, p := range f.points {
			if _, known := behind[p]; !known {
				behind[p] = d.addPoint(d.at(p).Sub(normals[p].Unit().Scale(thickness)))
			}
		}
	}
	return behind
}
