package gltf

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/format/gltfenum"
)

// Primitive modes with a surface. Lower ones are points and lines.
const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

type primitive struct {
	position, indices int32 // accessors; -1 for none
	normal, uv        int32 // accessors that only Surface checks; -1 for none
	material          int32 // -1 for none; it may be out of range
	mode              int32
	targets           []int32    // the positions of each morph target; -1 for none
	influences        [][2]int32 // the joints and the weights of each set
	draco             *dracoPrimitive
}

func (p *parser) mesh() {
	var m Mesh
	s := &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "name":
			m.Name = p.name()
		case "extras":
			m.Extras = p.raw()
		case "weights":
			m.weights = p.weights()
		case "primitives":
			for s.Array(); s.Next(); {
				prim := p.primitive(len(m.primitives))
				m.primitives, m.jointed = append(m.primitives, prim), m.jointed || len(prim.influences) > 0
			}
		}
	}
	p.f.Meshes = append(p.f.Meshes, m)
}

// primitive reads the one with an index in the mesh that is being read.
func (p *parser) primitive(index int) primitive {
	out, s := primitive{position: -1, indices: -1, normal: -1, uv: -1, material: -1, mode: modeTriangles}, &p.s
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "attributes":
			p.attributes(&out)
		case "targets":
			for s.Array(); s.Next(); {
				var target primitive
				p.attributes(&target)
				out.targets = append(out.targets, target.position)
			}
		case "material":
			out.material = p.spareIndex()
		case "indices":
			out.indices = p.index()
		case "extensions":
			p.extension(func() { out.draco = p.dracoPrimitive() }, extDraco)
		case "extras":
			p.keepExtras(primitivePointer(len(p.f.Meshes), index))
		case "mode":
			out.mode = int32(p.whole(modeFan))
		}
	}
	return out
}

// attributes reads the indexes of the attributes that can move a vertex, and of normals and UVs.
func (p *parser) attributes(out *primitive) {
	var skinning map[string]int32
	out.position, out.normal, out.uv, out.influences = -1, -1, -1, nil
	for p.s.Object(); p.s.NextKey(); {
		switch key := p.s.Key(); {
		case key == "POSITION":
			out.position = p.index()
		case key == "NORMAL":
			out.normal = p.spareIndex()
		case key == "TEXCOORD_0":
			out.uv = p.spareIndex()
		case strings.HasPrefix(key, "JOINTS_"), strings.HasPrefix(key, "WEIGHTS_"):
			if skinning == nil {
				skinning = map[string]int32{}
			}
			skinning[key] = p.index()
		}
	}
	for set := range len(skinning) / 2 {
		joints, hasJoints := skinning["JOINTS_"+strconv.Itoa(set)]
		weights, hasWeights := skinning["WEIGHTS_"+strconv.Itoa(set)]
		if !hasJoints || !hasWeights {
			break
		}
		out.influences = append(out.influences, [2]int32{joints, weights})
	}
}

func primitivePointer(mesh, k int) string { return fmt.Sprintf("/meshes/%d/primitives/%d", mesh, k) }

func (p *parser) checkMeshes() {
	f := p.f
	for i, m := range f.Meshes {
		for k, prim := range m.primitives {
			if int(prim.position) >= len(f.accessors) {
				p.add(f.outOfRange(primitivePointer(i, k)+"/attributes/POSITION", "accessor", prim.position, len(f.accessors)))
			}
			if int(prim.indices) >= len(f.accessors) {
				p.add(f.outOfRange(primitivePointer(i, k)+"/indices", "accessor", prim.indices, len(f.accessors)))
			}
			if prim.targets != nil {
				p.hasAccessors(primitivePointer(i, k)+"/targets", prim.targets...)
			}
			if n := len(prim.influences); n > maxInfluences {
				p.add(f.errorf(codeTooLarge, primitivePointer(i, k)+"/attributes", "limit the number of bones that move each vertex",
					"there are %d sets of joints, and the limit is %d", n, maxInfluences))
			}
			for _, set := range prim.influences {
				p.hasAccessors(primitivePointer(i, k)+"/attributes", set[:]...)
			}
		}
	}
}

// triangleCount returns the most triangles that a primitive can have.
func (f *File) triangleCount(prim primitive) int64 {
	if prim.position < 0 || prim.mode < modeTriangles {
		return 0
	}
	corners := f.accessors[prim.position].count
	if prim.indices >= 0 {
		corners = f.accessors[prim.indices].count
	}
	if prim.draco != nil && prim.indices < 0 {
		return 2 * corners // the stream has indices all the same, and a surface has under two faces a vertex
	}
	if prim.mode == modeTriangles {
		return corners / 3
	}
	return max(corners-2, 0)
}

// TriangleCount returns the most triangles that a mesh can have. It reads no buffer.
func (f *File) TriangleCount(mesh int) (count int) {
	for _, prim := range f.Meshes[mesh].primitives {
		count += int(f.triangleCount(prim))
	}
	return count
}

// HasSurface reports whether a mesh has triangles. It reads no buffer. A mesh of -1 has none.
func (f *File) HasSurface(mesh int) bool {
	return mesh >= 0 && slices.ContainsFunc(f.Meshes[mesh].primitives, func(prim primitive) bool { return f.triangleCount(prim) > 0 })
}

// Quantized reports whether a mesh's positions are stored as integers or with
// meshopt's exponential filter, as optimisers that rescale its node leave them.
// It reads no buffer. A mesh of -1 is not.
func (f *File) Quantized(mesh int) bool {
	return mesh >= 0 && slices.ContainsFunc(f.Meshes[mesh].primitives, func(prim primitive) bool {
		if prim.position < 0 {
			return false
		}
		a := &f.accessors[prim.position]
		return a.component != gltfenum.Float32 ||
			a.view >= 0 && int(a.view) < len(f.views) && f.views[a.view].packed != nil && f.views[a.view].packed.Filter == "EXPONENTIAL"
	})
}

// DeclaredBounds returns the box that the file says a mesh lies in, before any skin or
// morph target moves it. It reads no buffer. ok is false if the file does not say.
func (f *File) DeclaredBounds(mesh int) (lo, hi [3]float32, ok bool) {
	for _, prim := range f.Meshes[mesh].primitives {
		if f.triangleCount(prim) == 0 {
			continue
		}
		a := &f.accessors[prim.position]
		if a.min == a.max {
			return lo, hi, false
		}
		for axis := range 3 {
			from, to := a.normalize(a.min[axis]), a.normalize(a.max[axis])
			if ok {
				from, to = min(from, lo[axis]), max(to, hi[axis])
			}
			lo[axis], hi[axis] = from, to
		}
		ok = true
	}
	return lo, hi, ok
}

// MeshSignature returns a hash of a mesh's triangle count and declared bounds,
// which is 0 only for a mesh of -1. It reads no buffer, and so cannot tell every
// two meshes apart. It leaves out what changes between exports of one shape:
// names, order, and how materials, normals and UVs split the vertices.
func (f *File) MeshSignature(mesh int) uint64 {
	if mesh < 0 {
		return 0
	}
	signature := f.signatures[mesh].Load()
	if signature == 0 {
		signature = f.signature(mesh) | 1<<63
		f.signatures[mesh].Store(signature)
	}
	return signature
}

func (f *File) signature(mesh int) uint64 {
	var triangles int64
	var bounds [6]float32
	for _, prim := range f.Meshes[mesh].primitives {
		count := f.triangleCount(prim)
		if count == 0 {
			continue
		}
		a := &f.accessors[prim.position]
		for axis := range 3 {
			lo, hi := a.min[axis], a.max[axis]
			if triangles > 0 {
				lo, hi = min(lo, bounds[axis]), max(hi, bounds[3+axis])
			}
			bounds[axis], bounds[3+axis] = lo, hi
		}
		triangles += count
	}
	hash := uint64(triangles)
	for _, x := range bounds {
		// Steps of about a millimetre, whose edges are away from round numbers.
		step := math.Floor(float64(float64(x)*1024) + 0.37)
		hash = (hash*0x9e3779b97f4a7c15 ^ math.Float64bits(step)) * 0xd6e8feb86659fd93
		hash ^= hash >> 32
	}
	return hash
}
