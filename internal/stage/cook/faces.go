package cook

import (
	"cmp"
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// A label of a surface.Mesh is the number of a slot, and a bit for two sides. The
// slots are numbered in order of first use, and say nothing of the scene's tables,
// so that a cached mesh serves whatever materials and IDs a scene has.
const twoSidedBit = 1

func labelOf(slot int, twoSided bool) int32 {
	if twoSided {
		return int32(slot)<<1 | twoSidedBit
	}
	return int32(slot) << 1
}

func slotOf(label int32) int { return int(label >> 1) }

// slot is what some faces are made of and belong to.
type slot struct {
	material sceneconfig.Index
	entity   uint32
}

// palette numbers slots.
type palette struct {
	slots   []slot
	numbers map[slot]int
}

func (p *palette) number(s slot) int {
	number, known := p.numbers[s]
	if !known {
		if p.numbers == nil {
			p.numbers = map[slot]int{}
		}
		number = len(p.slots)
		p.slots = append(p.slots, s)
		p.numbers[s] = number
	}
	return number
}

// faces returns the runs of equal labels, or nil if they say nothing that the collider does not.
func (p *palette) faces(labels []int32) (runs []sceneconfig.Faces) {
	for i, label := range labels {
		if i == 0 || label != labels[i-1] {
			s := p.slots[slotOf(label)]
			runs = append(runs, sceneconfig.Faces{Material: s.material, Entity: s.entity, TwoSided: label&twoSidedBit != 0})
		}
		runs[len(runs)-1].Count++
	}
	if len(runs) == 1 && runs[0] == (sceneconfig.Faces{Count: runs[0].Count, Material: sceneconfig.None}) {
		return nil
	}
	return runs
}

// toSurface returns a shape's mesh with labels. It shares the triangles.
func toSurface(mesh *collider.Mesh, labels []int32) *surface.Mesh {
	out := &surface.Mesh{Vertices: make([]vec.V3, len(mesh.Vertices)), Triangles: mesh.Triangles, Labels: labels}
	for i, v := range mesh.Vertices {
		out.Vertices[i] = vec.From32(v)
	}
	if labels == nil {
		out.Labels = make([]int32, len(mesh.Triangles))
	}
	return out
}

// publishMesh rounds a mesh to float32, and puts the triangles of each label in a row.
// It returns nil if rounding leaves no triangle.
func (c *cooker) publishMesh(m *surface.Mesh, slots *palette, isScenery bool) *collider.Mesh {
	order := make([]int, len(m.Triangles))
	for t := range order {
		order[t] = t
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(m.Labels[a], m.Labels[b]) })
	rounded := &surface.Mesh{Vertices: make([]vec.V3, len(m.Vertices))}
	for i, v := range m.Vertices {
		rounded.Vertices[i] = v.Rounded().Add(vec.V3{}) // the sum is never a negative zero
	}
	for _, t := range order {
		rounded.Triangles = append(rounded.Triangles, m.Triangles[t])
		if rounded.Normal(len(rounded.Triangles)-1) == (vec.V3{}) { // engines refuse a triangle with no area
			rounded.Triangles = rounded.Triangles[:len(rounded.Triangles)-1]
		} else {
			rounded.Labels = append(rounded.Labels, m.Labels[t])
		}
	}
	rounded = rounded.Welded()
	if len(rounded.Triangles) == 0 {
		return nil
	}
	mesh := &collider.Mesh{Vertices: make([][3]float32, len(rounded.Vertices)), Triangles: rounded.Triangles}
	for i, v := range rounded.Vertices {
		mesh.Vertices[i] = v.To32()
	}
	c.out.details[mesh] = Detail{Faces: slots.faces(rounded.Labels), Scenery: isScenery}
	return mesh
}

// roundingOf bounds what publishing as float32 moves the points of a mesh, with its pose.
func roundingOf(m *surface.Mesh) float64 {
	lo, hi := m.Bounds()
	return 3e-7 * lo.Abs().Max(hi.Abs()).Len()
}
