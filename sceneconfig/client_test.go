package sceneconfig_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"ksbuild/sceneconfig"
)

const clientText = `{
"format":"ksbuild.client",
"version":1,
"name":"a",
"coordinates":"gltf",
"meshes":[
{"vertices":[[0,0,0],[1,0,0],[0,1,0]],"triangles":[[0,1,2]]}
],
"shapes":[
{"type":"mesh","mesh":0}
],
"entities":[
{"id":1,"path":"A","node":0},
{"id":2,"path":"B","node":1,"instance":0,"clientOnly":true,"position":[1,2,3],"colliders":[{"shape":0}]},
{"id":3,"path":"C","prefab":9,"scripts":[{"type":"Door","properties":{"open":true}}]}
],
"prefabs":[
{"id":9,"name":"P","entities":[
{"id":1,"path":"P","node":0}]}
]
}
`

func loadClient(t *testing.T, text string) (*sceneconfig.Client, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "a.client.json")
	if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return sceneconfig.LoadClient(file)
}

func TestClientIsReadAndWrittenBack(t *testing.T) {
	c, err := loadClient(t, clientText)
	if err != nil {
		t.Fatal(err)
	}
	plain, solid, scripted := c.Entities[0], c.Entities[1], c.Entities[2]
	for name, ok := range map[string]bool{
		"plain entity": plain.Detail == nil && plain.Node == 0 && plain.Instance == sceneconfig.None,
		"pose":         solid.Detail.Position == [3]float32{1, 2, 3} && solid.Detail.Scale == [3]float32{1, 1, 1},
		"collider":     solid.Detail.Colliders[0].Query && solid.Detail.Colliders[0].Filter == sceneconfig.None,
		"script":       scripted.Node == sceneconfig.None && scripted.Detail.Scripts[0].Type == "Door",
	} {
		if !ok {
			t.Errorf("wrong %s", name)
		}
	}
	scripted.Detail.Position[0] = 5 // without a collider, the pose is not written
	if text, err := c.MarshalJSON(); err != nil || string(text) != clientText {
		t.Errorf("%v; written back as:\n%s", err, text)
	}
}

func TestClientFaults(t *testing.T) {
	for _, c := range []struct{ from, to, code, pointer string }{
		{"ksbuild.client", "ksbuild.scene", "format", "/format"},
		{`"version":1`, `"version":2`, "newer", "/version"},
		{`"version":1`, `"version":1,"requires":["warp"]`, "newer", "/requires"},
		{`[[0,1,2]]`, `[[0,1,3]]`, "geometry", "/meshes/0"},
		{`,"mesh":0`, ``, "missing", "/shapes/0/mesh"},
		{`{"shape":0}`, `{"shape":1}`, "index", "/entities/1/colliders/0/shape"},
		{`{"shape":0}`, `{"shape":0,"filter":0}`, "index", "/entities/1/colliders/0/filter"},
		{`"id":3`, `"id":2`, "id", "/entities/2/id"},
		{`"node":1`, `"node":-2`, "range", "/entities/1/node"},
	} {
		_, err := loadClient(t, strings.Replace(clientText, c.from, c.to, 1))
		fault, ok := errors.AsType[*sceneconfig.Fault](err)
		if !ok || fault.Code != c.code || fault.Pointer != c.pointer || !strings.Contains(err.Error(), "a.client.json: ") {
			t.Errorf("%s: got %v, want %s at %s", c.to, err, c.code, c.pointer)
		}
	}
}

// FuzzClient uses every index of a file that loads, and writes it back.
func FuzzClient(f *testing.F) {
	f.Add([]byte(clientText))
	f.Fuzz(func(t *testing.T, data []byte) {
		var c sceneconfig.Client
		if c.UnmarshalJSON(data) != nil {
			return
		}
		for _, e := range c.Entities {
			if e.Detail == nil {
				continue
			}
			for _, collider := range e.Detail.Colliders {
				if mesh := c.Shapes[collider.Shape].Mesh; mesh != sceneconfig.None {
					m := c.Meshes[mesh]
					for _, tri := range m.Triangles {
						_, _, _ = m.Vertices[tri[0]], m.Vertices[tri[1]], m.Vertices[tri[2]]
					}
				}
			}
		}
		text, err := json.Marshal(c)
		if err := errors.Join(err, json.Unmarshal(text, &c)); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
	})
}
