// Package glb writes binary glTF files.
package glb

import (
	"encoding/binary"
	"maps"
	"slices"

	"ksbuild/internal/format/gltfenum"
	"ksbuild/internal/geom/vec"
)

// Object is a JSON object. encoding/json sorts its keys, so equal documents give equal bytes.
type Object = map[string]any

// Document is a file being built, with one scene.
type Document struct {
	Top   Object // top-level members besides those that the methods make
	lists map[string][]Object
	roots []int
	bin   []byte
}

// Add appends to a top-level list, and returns the index. The object may still be changed.
func (d *Document) Add(list string, o Object) int {
	if d.lists == nil {
		d.lists = map[string][]Object{}
	}
	d.lists[list] = append(d.lists[list], o)
	return len(d.lists[list]) - 1
}

// Root is the parent of the scene's roots.
const Root = -1

// Node adds a node below a parent, or Root.
func (d *Document) Node(parent int, o Object) int {
	i := d.Add("nodes", o)
	if parent == Root {
		d.roots = append(d.roots, i)
	} else {
		children, _ := d.lists["nodes"][parent]["children"].([]int)
		d.lists["nodes"][parent]["children"] = append(children, i)
	}
	return i
}

// Material adds a material with a linear colour, and returns its index.
func (d *Document) Material(name string, colour [4]float32) int {
	m := Object{"name": name, "pbrMetallicRoughness": Object{"baseColorFactor": colour, "metallicFactor": 0}}
	if colour[3] < 1 {
		m["alphaMode"] = "BLEND"
	}
	return d.Add("materials", m)
}

// Geometry stores a triangle list, which may not be empty, and returns a primitive without a material.
// normals and uvs may be nil.
func (d *Document) Geometry(vertices [][3]float32, triangles [][3]uint32, normals [][3]float32, uvs [][2]float32) Object {
	lo, hi := vec.Bounds(vertices)
	position := d.attribute(vertices, len(vertices), "VEC3")
	maps.Copy(d.lists["accessors"][position], Object{"min": lo.To32(), "max": hi.To32()})
	attributes := Object{"POSITION": position}
	if normals != nil {
		attributes["NORMAL"] = d.attribute(normals, len(normals), "VEC3")
	}
	if uvs != nil {
		attributes["TEXCOORD_0"] = d.attribute(uvs, len(uvs), "VEC2")
	}
	indices := d.Add("accessors", Object{
		"bufferView":    d.view(triangles, gltfenum.IndexBuffer),
		"componentType": gltfenum.Uint32,
		"count":         3 * len(triangles),
		"type":          "SCALAR",
	})
	return Object{"attributes": attributes, "indices": indices}
}

// attribute stores vectors of floats, and returns their accessor.
func (d *Document) attribute(vectors any, count int, kind string) int {
	view := d.view(vectors, gltfenum.VertexBuffer)
	return d.Add("accessors",
		Object{"bufferView": view, "componentType": gltfenum.Float32, "count": count, "type": kind})
}

func (d *Document) view(numbers any, target int) int {
	start := len(d.bin)
	d.bin, _ = binary.Append(d.bin, binary.LittleEndian, numbers) // they have a fixed size
	return d.Add("bufferViews",
		Object{"buffer": 0, "byteOffset": start, "byteLength": len(d.bin) - start, "target": target})
}

// Bytes returns the file.
func (d *Document) Bytes() ([]byte, error) {
	scene := Object{}
	if d.roots != nil {
		scene["nodes"] = d.roots
	}
	top := Object{"scene": 0, "scenes": []Object{scene}}
	maps.Copy(top, d.Top)
	for name, list := range d.lists {
		top[name] = list
	}
	if d.bin != nil {
		top["buffers"] = []Object{{"byteLength": len(d.bin)}}
	}
	return PackExport(top, d.bin)
}

// Pack wraps JSON and a buffer, which may be empty, as a .glb file.
func Pack(text, bin []byte) []byte {
	out := []byte("glTF\x02\x00\x00\x00\x00\x00\x00\x00")
	chunk := func(kind string, data []byte, pad byte) {
		padding := slices.Repeat([]byte{pad}, -len(data)&3)
		out = binary.LittleEndian.AppendUint32(out, uint32(len(data)+len(padding)))
		out = append(append(append(out, kind...), data...), padding...)
	}
	chunk("JSON", text, ' ')
	if len(bin) > 0 {
		chunk("BIN\x00", bin, 0)
	}
	binary.LittleEndian.PutUint32(out[8:], uint32(len(out)))
	return out
}
