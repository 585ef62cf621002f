package gltf

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"unsafe"

	"ksbuild/internal/sys/parallel"
)

// largeMesh is the number of triangles, or of vertices, from which a second thread pays.
const largeMesh = 1 << 14

// Geometry is a mesh's surface. Every vertex is finite and is used by a triangle.
// Vertices are not welded, and triangles may be degenerate.
type Geometry struct {
	Vertices  [][3]float32
	Triangles [][3]uint32 // counter-clockwise, as in the file
	// Materials covers the triangles in order. It is nil if the file has no materials.
	Materials []MaterialRun
}

// Geometry reads the mesh of a node, in the node's space, with its primitives
// joined and its default morph weights applied; but see Skinned. It is empty for points, lines and a node without a mesh. Each call
// reads the buffers again, and the result belongs to the caller. The error is an *Error.
func (f *File) Geometry(node int) (*Geometry, error) {
	return (&meshBuilder{f: f}).readNode(node)
}

func (b *meshBuilder) readNode(node int) (*Geometry, error) {
	f := b.f
	if b.mesh, b.skin = int(f.Nodes[node].Mesh), -1; b.mesh < 0 {
		return &b.out, nil
	}
	b.weights = f.Meshes[b.mesh].weights
	if d := f.deforms[node]; d != nil {
		if b.skin = d.skin; d.weights != nil {
			b.weights = d.weights
		}
	}
	return b.read()
}

// MeshGeometry is Geometry for a mesh that no node needs to use, with the mesh's own morph weights.
func (f *File) MeshGeometry(mesh int) (*Geometry, error) {
	return (&meshBuilder{f: f, mesh: mesh, skin: -1, weights: f.Meshes[mesh].weights}).read()
}

func (b *meshBuilder) read() (*Geometry, error) {
	parts, err := b.open()
	if err != nil {
		return nil, err
	}
	// Primitives that share their positions are read together, and share vertices.
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.group, b.group) })
	start := 0
	for i, p := range parts {
		if p.draco != nil {
			if err := b.decodeDraco(&p); err != nil {
				return nil, err
			}
		}
		last := i+1 == len(parts) || parts[i+1].group != p.group || b.surface != nil
		before := len(b.out.Triangles)
		if last && p.usesManyPoints() {
			parallel.Both(b.f.workers, func() { err = b.addTriangles(&p) }, p.readAllPoints)
		} else {
			err = b.addTriangles(&p)
		}
		if err != nil {
			return nil, err
		}
		if added := len(b.out.Triangles) - before; added > 0 && b.f.Materials != nil {
			b.out.Materials = append(b.out.Materials, MaterialRun{b.f.materialOf(p.primitive), added})
		}
		if last {
			if err := b.addVertices(p, b.out.Triangles[start:]); err != nil {
				return nil, err
			}
			start = len(b.out.Triangles)
		}
	}
	return &b.out, nil
}

type meshBuilder struct {
	f        *File
	mesh     int
	skin     int32 // -1 for none
	weights  []float64
	out      Geometry
	surface  *Surface // nil unless normals and UVs are wanted
	weighted *Skin    // nil unless a skin's weights are wanted
}

// part is a primitive with a surface.
type part struct {
	primitive
	index, group       int // group is the first primitive with the same positions
	positions, corners *source

	points  [][3]float32      // all the positions, if they have been read already
	list    []uint32          // the indices from Draco
	decoded map[int32]*source // the accessors from Draco
}

// usesManyPoints reports whether to read all the positions beside the indices, rather than a span of them afterwards.
func (p *part) usesManyPoints() bool {
	return p.corners != nil && p.positions.count >= largeMesh && p.positions.count <= p.corners.count
}

// readAllPoints leaves an error to be met again, since it may lie outside the span that is used.
func (p *part) readAllPoints() {
	points := make([][3]float32, p.positions.count)
	if readAccessor(p.positions, points, 0, 1, p.positions.decodePoints) == nil {
		p.points = points
	}
}

// span returns the positions from lo to hi.
func (p *part) span(lo, hi uint32) ([][3]float32, error) {
	if p.points != nil && int(hi-lo) >= len(p.points)/2 {
		return p.points[lo : hi+1], nil
	}
	points := make([][3]float32, hi-lo+1)
	return points, readAccessor(p.positions, points, int64(lo), 1, p.positions.decodePoints)
}

func (b *meshBuilder) label() string { return label("mesh", b.f.Meshes[b.mesh].Name, b.mesh) }

// open checks every count against its buffer, and only then allocates the triangles.
func (b *meshBuilder) open() ([]part, error) {
	var parts []part
	var total int64
	groups := map[int32]int{}
	for i, prim := range b.f.Meshes[b.mesh].primitives {
		count := b.f.triangleCount(prim)
		if count == 0 {
			continue
		}
		p := part{primitive: prim, index: i, group: i}
		if prim.draco == nil {
			if first, ok := groups[prim.position]; ok && b.skin < 0 && len(b.weights) == 0 {
				p.group = first
			}
			groups[prim.position] = p.group
			var err error
			if p.positions, err = b.f.openAccessor(prim.position, "VEC3"); err == nil && prim.indices >= 0 {
				p.corners, err = b.f.openAccessor(prim.indices, "SCALAR")
			}
			if err != nil {
				return nil, err
			}
		}
		parts = append(parts, p)
		total += count
	}
	if total > maxTriangles {
		return nil, b.f.errorf(codeTooLarge, fmt.Sprintf("/meshes/%d", b.mesh), "split the mesh, or give it a simpler one to collide with",
			"%s has %d triangles, and the limit is %d", b.label(), total, maxTriangles)
	}
	if err := b.f.total(); err != nil {
		return nil, err
	}
	if len(parts) != 1 {
		b.out.Triangles = make([][3]uint32, 0, total)
	}
	return parts, nil
}

// corners returns a primitive's indices, checked against its positions.
func (b *meshBuilder) corners(p *part) ([]uint32, error) {
	if p.draco != nil {
		return p.list, nil
	}
	if p.corners == nil {
		corners := make([]uint32, p.positions.count)
		for i := range corners {
			corners[i] = uint32(i)
		}
		return corners, nil
	}
	corners := make([]uint32, p.corners.count)
	if err := readAccessor(p.corners, corners, 0, 1, decodeIndices); err != nil {
		return nil, err
	}
	if top := slices.Max(corners); int64(top) >= p.positions.count {
		return nil, b.f.bad(primitivePointer(b.mesh, p.index)+"/indices", "vertex index %d of %s is out of range: it has %d vertices",
			top, b.label(), p.positions.count)
	}
	return corners, nil
}

// addTriangles appends triangles that still index the primitive's accessor.
func (b *meshBuilder) addTriangles(p *part) error {
	c, err := b.corners(p)
	if err != nil {
		return err
	}
	out := b.out.Triangles
	if p.mode == modeTriangles && len(c) >= 3 {
		// Nothing else refers to c, so a lone primitive's triangles need no copy.
		if list := unsafe.Slice((*[3]uint32)(c), len(c)/3); out == nil {
			out = list
		} else {
			out = append(out, list...)
		}
	} else {
		for i := range len(c) - 2 {
			t := [3]uint32{c[i+1], c[i+2], c[0]}
			if p.mode == modeStrip {
				t = [3]uint32{c[i], c[i+1+i%2], c[i+2-i%2]}
			}
			if t[0] != t[1] && t[1] != t[2] && t[2] != t[0] { // repeats only join one strip to the next
				out = append(out, t)
			}
		}
	}
	b.out.Triangles = out
	return nil
}

// addVertices appends the positions that triangles use, in the file's order, and
// renumbers the triangles. It reads only the span that they cover, since some
// exporters put a whole scene's vertices in one accessor.
func (b *meshBuilder) addVertices(from part, triangles [][3]uint32) error {
	positions := from.positions
	if len(triangles) == 0 {
		return nil
	}
	lo, hi := uint32(math.MaxUint32), uint32(0)
	for i := range triangles {
		t := &triangles[i]
		lo, hi = min(lo, t[0], t[1], t[2]), max(hi, t[0], t[1], t[2])
	}
	points, err := from.span(lo, hi)
	if err != nil {
		return err
	}
	if err := b.morph(from, points, int64(lo)); err != nil {
		return err
	}
	var movedBy influences
	if b.skin >= 0 {
		if movedBy, err = b.pose(from, points, int64(lo)); err != nil {
			return err
		}
	}
	renumber := make([]uint32, len(points))
	for i := range triangles {
		t := &triangles[i]
		renumber[t[0]-lo], renumber[t[1]-lo], renumber[t[2]-lo] = 1, 1, 1
	}
	if b.surface != nil {
		b.addShading(from, int64(lo), renumber)
	}
	if b.weighted != nil {
		b.weighted.addWeights(movedBy, renumber)
	}
	kept := points[:0]
	for i := range points {
		p := &points[i]
		if renumber[i] == 0 {
			continue
		}
		if !finite(p[0]) || !finite(p[1]) || !finite(p[2]) {
			return b.f.errorf(codeBad, positions.pointer, "delete or move the vertex, and export the scene again",
				"vertex %d of %s is not finite: %v", int(lo)+i, b.label(), *p)
		}
		renumber[i] = uint32(len(b.out.Vertices) + len(kept))
		kept = append(kept, *p)
	}
	for i := 0; i < len(triangles) && (lo > 0 || len(kept) < len(points) || len(b.out.Vertices) > 0); i++ {
		t := &triangles[i]
		t[0], t[1], t[2] = renumber[t[0]-lo], renumber[t[1]-lo], renumber[t[2]-lo]
	}
	if b.out.Vertices == nil && len(kept) > len(points)/2 {
		b.out.Vertices = kept
	} else {
		b.out.Vertices = append(b.out.Vertices, kept...)
	}
	return nil
}

func finite(x float32) bool { return x >= -math.MaxFloat32 && x <= math.MaxFloat32 }
