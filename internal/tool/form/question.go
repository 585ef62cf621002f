// Package form tells the Blender add-on what to show for some objects: which settings apply, with what
// controls, and where their values come from. The add-on knows no key, so a new one needs no Python.
package form

import (
	"encoding/json"
	"fmt"
	"os"

	"ksbuild/internal/tool/glb"
)

// Question describes as much of a scene as decides the settings of some of its objects.
// An export would take seconds, and the panel is to follow every edit.
type Question struct {
	// Objects has those in question and all above them, parents first.
	Objects []Object `json:"objects"`
	// Subjects are indexes into Objects. The form is that of the first.
	Subjects []int `json:"subjects"`
	// Material, unless nil, is in question in their place.
	Material *Object `json:"material"`
	// SceneExtras are as the export would have them.
	SceneExtras json.RawMessage `json:"sceneExtras"`
}

// Object is a node or a material.
type Object struct {
	Name   string          `json:"name"`
	Parent *int            `json:"parent"`
	Extras json.RawMessage `json:"extras"`
	// HasMesh says that it has a surface, and HasSkin that there is a skinned mesh at or below it.
	HasMesh bool `json:"hasMesh"`
	HasSkin bool `json:"hasSkin"`
}

func (o *Object) inGLTF() glb.Object {
	if o.Extras == nil {
		return glb.Object{"name": o.Name}
	}
	return glb.Object{"name": o.Name, "extras": o.Extras}
}

// write saves the question as a temporary glTF file, where each object is the node of its index.
func (q *Question) write() (path string, err error) {
	data, err := q.asGLB()
	if err != nil {
		return "", err
	}
	file, err := os.CreateTemp("", "ksbuild-form-*.glb")
	if err != nil {
		return "", err
	}
	defer file.Close()
	_, err = file.Write(data)
	return file.Name(), err
}

func (q *Question) asGLB() ([]byte, error) {
	var doc glb.Document
	triangle := doc.Geometry([][3]float32{{}, {1}, {0, 1}}, [][3]uint32{{0, 1, 2}}, nil, nil)
	mesh := doc.Add("meshes", glb.Object{"primitives": []glb.Object{triangle}})
	roots := []int{}
	for i, object := range q.Objects {
		node, parent := object.inGLTF(), glb.Root
		if object.HasMesh {
			node["mesh"] = mesh
		}
		if object.Parent == nil {
			roots = append(roots, i)
		} else if parent = *object.Parent; parent < 0 || parent >= i {
			return nil, fmt.Errorf("the parent of object %d is not an earlier one", i)
		}
		doc.Node(parent, node)
	}
	if q.Material != nil {
		doc.Add("materials", q.Material.inGLTF())
	}
	doc.Top = glb.Object{"scenes": []glb.Object{{"nodes": roots, "extras": q.SceneExtras}}}
	return doc.Bytes()
}
