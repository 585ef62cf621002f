package fracture

import (
	"slices"

	"ksbuild/internal/geom/vec"
)

// draft is a welded mesh under repair.
type draft struct {
	points [][3]float32
	facets []facet
}

// facet is a triangle that has its own normals and UVs, so that it can be split, turned or copied alone.
type facet struct {
	points  [3]uint32
	shading [3]shading
	inner   bool
}

type shading struct{ normal, uv vec.V3 }

// newDraft takes a mesh, and its triangles as welded.
func newDraft(m *Mesh, points []vec.V3, triangles [][3]int32) *draft {
	d := &draft{}
	for _, p := range points {
		d.points = append(d.points, p.To32())
	}
	for i, t := range triangles {
		if collapsed(t) {
			continue
		}
		f := facet{inner: i >= len(triangles)-m.Inner}
		for k, v := range m.Triangles[i] {
			f.points[k] = uint32(t[k])
			if len(m.Normals) > 0 {
				f.shading[k].normal = vec.From32(m.Normals[v])
			}
			if len(m.UVs) > 0 {
				f.shading[k].uv = vec.From32([3]float32{m.UVs[v][0], m.UVs[v][1]})
			}
		}
		d.facets = append(d.facets, f)
	}
	return d
}

func (d *draft) at(point uint32) vec.V3 { return vec.From32(d.points[point]) }

func (d *draft) corners(f facet) (a, b, c vec.V3) {
	return d.at(f.points[0]), d.at(f.points[1]), d.at(f.points[2])
}

// cross returns a facet's normal, with twice its area for a length.
func (d *draft) cross(f facet) vec.V3 {
	a, b, c := d.corners(f)
	return b.Sub(a).Cross(c.Sub(a))
}

func (d *draft) normal(f facet) vec.V3 { return d.cross(f).Unit() }

// diagonal returns that of the box around some facets.
func (d *draft) diagonal(facets []facet) float64 {
	if len(facets) == 0 {
		return 0
	}
	lo := d.at(facets[0].points[0])
	hi := lo
	for _, f := range facets {
		a, b, c := d.corners(f)
		lo = lo.Min(a).Min(b).Min(c)
		hi = hi.Max(a).Max(b).Max(c)
	}
	return hi.Sub(lo).Len()
}

// newFacet returns a face that the artist did not make. No texture was drawn for it, so it is shaded as a cut is.
func (d *draft) newFacet(points [3]uint32) facet {
	f := facet{points: points, inner: true}
	normal := d.normal(f)
	if normal == (vec.V3{}) {
		return f
	}
	u := normal.Perpendicular()
	v := normal.Cross(u)
	for k, p := range points {
		f.shading[k] = shading{normal, vec.V3{X: d.at(p).Dot(u), Y: d.at(p).Dot(v)}}
	}
	return f
}

// turned returns a facet that faces the other way. Normals that already did so are kept.
func (d *draft) turned(f facet) facet {
	slices.Reverse(f.points[:])
	slices.Reverse(f.shading[:])
	outward := d.cross(f)
	for k, s := range f.shading {
		if s.normal.Dot(outward) < 0 {
			f.shading[k].normal = s.normal.Neg()
		}
	}
	return f
}

func pointsOf(facets []facet) [][3]uint32 {
	triangles := make([][3]uint32, len(facets))
	for i, f := range facets {
		triangles[i] = f.points
	}
	return triangles
}

// source returns the repaired draft, ready to be cut, or nil if it has no volume.
func (d *draft) source(hasNormals, hasUVs bool) *source {
	type vertex struct {
		point uint32
		shading
	}
	numbers := map[vertex]uint32{}
	w := meshWriter{normals: hasNormals, uvs: hasUVs}
	var triangles [][3]int32
	for _, inner := range []bool{false, true} {
		for _, f := range d.facets {
			if f.inner != inner {
				continue
			}
			var t [3]uint32
			for k, p := range f.points {
				v := vertex{p, f.shading[k]}
				number, known := numbers[v]
				if !known {
					number = w.vertex(d.at(p), v.normal, v.uv)
					numbers[v] = number
				}
				t[k] = number
			}
			w.mesh.Triangles = append(w.mesh.Triangles, t)
			triangles = append(triangles, [3]int32{int32(f.points[0]), int32(f.points[1]), int32(f.points[2])})
			if inner {
				w.mesh.Inner++
			}
		}
	}
	points := make([]vec.V3, len(d.points))
	for i, p := range d.points {
		points[i] = vec.From32(p)
	}
	joined, _ := findShells(triangles)
	return closedSource(&w.mesh, points, triangles, joined)
}
