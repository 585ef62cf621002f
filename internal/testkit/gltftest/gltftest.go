// Package gltftest builds glTF scenes in code, for tests, examples and benchmarks.
//
//	var b gltftest.Builder
//	crate := b.Box("Crate", 1, 1, 1)
//	props := b.Add(gltftest.Node{Name: "Props"})
//	b.Add(gltftest.Node{Name: "Crate", Parent: props, Mesh: crate, Extras: `{"ks.mass": 20}`})
//	err := b.Write("level.glb")
//
// The same calls always give the same bytes.
package gltftest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"ksbuild/internal/tool/glb"
)

// Ref refers to a node, a mesh, a skin or a material. The zero Ref is none.
type Ref int

// index returns the index in the file, or -1 for none.
func (r Ref) index() int { return int(r) - 1 }

// MarshalJSON writes the index.
func (r Ref) MarshalJSON() ([]byte, error) { return json.Marshal(r.index()) }

// Raw is JSON text. The empty string is none.
type Raw string

// MarshalJSON writes the text.
func (r Raw) MarshalJSON() ([]byte, error) { return []byte(r), nil }

// Node describes a node. Fields that are zero are left out of the file.
type Node struct {
	Name        string      `json:"name,omitzero"`
	Parent      Ref         `json:"-"`
	Mesh        Ref         `json:"mesh,omitzero"`
	Skin        Ref         `json:"skin,omitzero"`
	Translation [3]float64  `json:"translation,omitzero"`
	Rotation    [4]float64  `json:"rotation,omitzero"`
	Scale       [3]float64  `json:"scale,omitzero"`
	ZeroScale   bool        `json:"-"` // write a scale of 0, 0, 0
	Matrix      [16]float64 `json:"matrix,omitzero"`
	Extras      Raw         `json:"extras,omitzero"`
	Extensions  Raw         `json:"extensions,omitzero"`
}

type node struct {
	Node
	WrittenScale *[3]float64 `json:"scale,omitzero"` // hides Node.Scale
	Children     []Ref       `json:"children,omitzero"`
}

type object = map[string]any

// Builder collects one scene. The zero Builder is empty and ready.
type Builder struct {
	// Top adds or replaces top-level members, such as extensions and extensionsRequired.
	Top map[string]any

	nodes                               []node
	roots                               []Ref
	meshes, materials, accessors, views []object
	skins                               []object
	animations                          []*animation
	bin                                 []byte
}

// Add adds a node below its Parent, or as a root of the scene.
func (b *Builder) Add(n Node) Ref {
	added := node{Node: n}
	if n.ZeroScale || n.Scale != [3]float64{} {
		added.WrittenScale = new(n.Scale)
	}
	b.nodes = append(b.nodes, added)
	ref, siblings := Ref(len(b.nodes)), &b.roots
	if n.Parent != 0 {
		siblings = &b.nodes[n.Parent.index()].Children
	}
	*siblings = append(*siblings, ref)
	return ref
}

// Material adds a material with a linear RGBA colour.
func (b *Builder) Material(name string, colour [4]float64, metallic, roughness float64) Ref {
	m := object{"name": name, "pbrMetallicRoughness": object{"baseColorFactor": colour, "metallicFactor": metallic, "roughnessFactor": roughness}}
	if colour[3] < 1 {
		m["alphaMode"] = "BLEND"
	}
	b.materials = append(b.materials, m)
	return Ref(len(b.materials))
}

// document returns the JSON. It panics on a Raw that is not JSON, which is the caller's bug.
func (b *Builder) document(uri string) []byte {
	scene := object{"name": "Scene"}
	doc := object{"asset": object{"version": "2.0", "generator": "ksbuild"}, "scene": 0, "scenes": []object{scene}}
	if len(b.nodes) > 0 {
		doc["nodes"], scene["nodes"] = b.nodes, b.roots
	}
	for key, list := range map[string][]object{"meshes": b.meshes, "materials": b.materials, "accessors": b.accessors, "bufferViews": b.views} {
		if len(list) > 0 {
			doc[key] = list
		}
	}
	if len(b.skins) > 0 {
		doc["skins"] = b.skins
	}
	if len(b.animations) > 0 {
		doc["animations"] = b.animations
	}
	if len(b.bin) > 0 {
		buffer := object{"byteLength": len(b.bin)}
		if uri != "" {
			buffer["uri"] = uri
		}
		doc["buffers"] = []object{buffer}
	}
	maps.Copy(doc, b.Top)
	text, err := json.Marshal(doc)
	if err != nil {
		panic(err)
	}
	return text
}

// GLB returns the scene as a .glb file.
func (b *Builder) GLB() []byte { return PackGLB(b.document(""), b.bin) }

// Embedded returns the scene as a .gltf file with its buffer in a data URI.
func (b *Builder) Embedded() []byte { return b.document(dataURI(b.bin)) }

// GLTF returns the scene as an indented .gltf file, and the buffer to store beside it as binName.
func (b *Builder) GLTF(binName string) (text, bin []byte) {
	var out bytes.Buffer
	if err := json.Indent(&out, b.document(url.PathEscape(binName)), "", "  "); err != nil {
		panic(err)
	}
	return append(out.Bytes(), '\n'), b.bin
}

// Write saves the scene as a .glb or, for any other extension, as a .gltf and a .bin.
func (b *Builder) Write(path string) error {
	ext := filepath.Ext(path)
	if strings.EqualFold(ext, ".glb") {
		return os.WriteFile(path, b.GLB(), 0o666)
	}
	binPath := strings.TrimSuffix(path, ext) + ".bin"
	text, bin := b.GLTF(filepath.Base(binPath))
	if len(bin) > 0 {
		if err := os.WriteFile(binPath, bin, 0o666); err != nil {
			return err
		}
	}
	return os.WriteFile(path, text, 0o666)
}

// dataURI returns a URI that holds data.
func dataURI(data []byte) string {
	return "data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString(data)
}

// PackGLB wraps any JSON and buffer, valid or not, as a .glb file.
func PackGLB(text, bin []byte) []byte { return glb.Pack(text, bin) }
