package gltftest

import (
	"encoding/binary"

	"ksbuild/internal/geom/vec"
)

// Numbers of the glTF specification.
const (
	noTarget, vertexTarget, indexTarget = 0, 34962, 34963
	uint32Type, float32Type             = 5125, 5126
	uint16Type                          = 5123
)

// Primitive is an indexed list of triangles.
type Primitive struct {
	Vertices  [][3]float32
	Normals   [][3]float32 // optional
	Triangles [][3]uint32
	Material  Ref
	// Joints and Weights are for a skinned mesh, by vertex.
	Joints  [][4]uint16
	Weights [][4]float32
}

// Mesh adds a mesh.
func (b *Builder) Mesh(name string, primitives ...Primitive) Ref {
	var list []object
	for _, p := range primitives {
		attributes := object{"POSITION": b.positions(p.Vertices)}
		if p.Joints != nil {
			b.addInfluences(attributes, &p)
		}
		if p.Normals != nil {
			attributes["NORMAL"] = b.accessor(p.Normals, vertexTarget, object{"type": "VEC3", "componentType": float32Type, "count": len(p.Normals)})
		}
		primitive := object{"attributes": attributes, "indices": b.accessor(p.Triangles, indexTarget,
			object{"type": "SCALAR", "componentType": uint32Type, "count": 3 * len(p.Triangles)})}
		if p.Material != 0 {
			primitive["material"] = p.Material
		}
		list = append(list, primitive)
	}
	b.meshes = append(b.meshes, object{"name": name, "primitives": list})
	return Ref(len(b.meshes))
}

// Lines adds a mesh of line segments, as Blender exports a curve.
func (b *Builder) Lines(name string, vertices [][3]float32, segments [][2]uint32) Ref {
	const linesMode = 1
	attributes := object{"POSITION": b.positions(vertices)}
	indices := b.accessor(segments, indexTarget, object{"type": "SCALAR", "componentType": uint32Type, "count": 2 * len(segments)})
	primitive := object{"attributes": attributes, "indices": indices, "mode": linesMode}
	b.meshes = append(b.meshes, object{"name": name, "primitives": []object{primitive}})
	return Ref(len(b.meshes))
}

func (b *Builder) positions(vertices [][3]float32) int {
	lo, hi := vec.From32(vertices[0]), vec.From32(vertices[0])
	for _, v := range vertices {
		lo, hi = lo.Min(vec.From32(v)), hi.Max(vec.From32(v))
	}
	return b.accessor(vertices, vertexTarget,
		object{"type": "VEC3", "componentType": float32Type, "count": len(vertices), "min": lo.To64(), "max": hi.To64()})
}

func (b *Builder) accessor(data any, target int, accessor object) int {
	start := len(b.bin)
	b.bin = append(b.bin, Bytes(data)...)
	accessor["bufferView"] = len(b.views)
	view := object{"buffer": 0, "byteOffset": start, "byteLength": len(b.bin) - start}
	if target != noTarget {
		view["target"] = target
	}
	b.views = append(b.views, view)
	b.accessors = append(b.accessors, accessor)
	return len(b.accessors) - 1
}

// Bytes returns numbers, and slices and arrays of them, as little-endian bytes.
func Bytes(values ...any) []byte {
	var out []byte
	for _, value := range values {
		var err error
		if out, err = binary.Append(out, binary.LittleEndian, value); err != nil {
			panic(err)
		}
	}
	return out
}

// Box adds a mesh that is a box of the given full lengths, centred on its origin.
func (b *Builder) Box(name string, x, y, z float32) Ref { return b.Mesh(name, Box(x, y, z)) }

// Box returns a closed box of the given full lengths, centred on its origin.
func Box(x, y, z float32) Primitive {
	var p Primitive
	side := [2]float32{-0.5, 0.5}
	for i := range 8 {
		p.Vertices = append(p.Vertices, [3]float32{side[i&1] * x, side[i>>1&1] * y, side[i>>2] * z})
	}
	for _, q := range [][4]uint32{{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}} {
		p.Triangles = append(p.Triangles, [3]uint32{q[0], q[1], q[2]}, [3]uint32{q[0], q[2], q[3]})
	}
	return p
}

// Faceted returns p with flat normals, for which each triangle gets vertices of its own.
func (p Primitive) Faceted() Primitive {
	out := Primitive{Material: p.Material}
	for _, t := range p.Triangles {
		a, b, c := p.Vertices[t[0]], p.Vertices[t[1]], p.Vertices[t[2]]
		normal := vec.From32(b).Sub(vec.From32(a)).Cross(vec.From32(c).Sub(vec.From32(a))).Unit().To32()
		first := uint32(len(out.Vertices))
		out.Vertices = append(out.Vertices, a, b, c)
		out.Normals = append(out.Normals, normal, normal, normal)
		out.Triangles = append(out.Triangles, [3]uint32{first, first + 1, first + 2})
	}
	return out
}
