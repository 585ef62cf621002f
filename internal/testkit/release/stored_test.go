package release

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"ksbuild/collider"
	"ksbuild/collider/fracture"
	"ksbuild/prefab"
	"ksbuild/sceneconfig"
)

func eachScene(t *testing.T, test func(t *testing.T, r Record, name string)) {
	Each(t, func(t *testing.T, r Record) {
		for _, name := range scenes {
			t.Run(name, func(t *testing.T) { test(t, r, name) })
		}
	})
}

// The yard's sidecar gives a mass to a path that only its lock remembers, so this checks that binding too.
func TestProjectSidecarAndLockPublishTheSameMeaning(t *testing.T) {
	eachScene(t, func(t *testing.T, r Record, name string) {
		released := filepath.Join(r.published(t), name)
		project := filepath.Join(r.copyOfSources(t), name)
		// An upgrade finds the release's files in the output folder.
		must(t, os.CopyFS(filepath.Join(project, "out"), os.DirFS(released)))
		files := []string{name + ".scene.json", name + ".client.json", name + ".pools.json"}
		for _, file := range files {
			must(t, os.Remove(filepath.Join(project, "out", file)))
		}

		ksbuild(t, project, "publish", "--locked", "-o", "out").output(t)

		lock := name + ".ks.lock"
		if !bytes.Equal(read(t, project, lock), read(t, r.Path("sources"), name, lock)) {
			t.Error("the lock was changed")
		}
		for _, file := range files {
			was := meaning(parseTree(t, read(t, released, file)))
			is := meaning(parseTree(t, read(t, project, "out", file)))
			for _, loss := range losses(file+"#", was, is, 1e-4) {
				t.Error(loss)
			}
		}
	})
}

// meaning returns a published file with each collider's shape in place of its index, and without
// the meshes. Their order and their triangles may change when an algorithm is improved.
func meaning(file any) any {
	top := file.(object)
	shapes, _ := top["shapes"].([]any)
	for _, shape := range shapes {
		delete(shape.(object), "mesh")
	}
	prefabs, _ := top["prefabs"].([]any)
	for _, owner := range append([]any{top}, prefabs...) {
		entities, _ := owner.(object)["entities"].([]any)
		for _, entity := range entities {
			colliders, _ := entity.(object)["colliders"].([]any)
			for _, c := range colliders {
				c.(object)["shape"] = shapes[int(c.(object)["shape"].(float64))]
			}
		}
	}
	delete(top, "shapes")
	delete(top, "meshes")
	delete(top, "geometry")
	return top
}

func TestScenesLoadWholeInGo(t *testing.T) {
	eachScene(t, func(t *testing.T, r Record, name string) {
		scene, err := sceneconfig.Load(r.sceneFile(t, name))
		must(t, err)
		pools, err := prefab.LoadManifest(filepath.Join(r.published(t), name, name+".pools.json"))
		must(t, err)
		r.keepsTree(t, name+".go.json", fieldsOf(t, object{"scene": scene, "pools": pools}))
	})
}

// What the reader returns must be enough to write every value of the file again.
func TestClientFilesLoadWholeInGo(t *testing.T) {
	eachScene(t, func(t *testing.T, r Record, name string) {
		path := filepath.Join(r.published(t), name, name+".client.json")
		client, err := sceneconfig.LoadClient(path)
		must(t, err)
		again, err := json.Marshal(client)
		must(t, err)
		for _, loss := range losses("#", parseTree(t, read(t, path)), parseTree(t, again), 0) {
			t.Error(loss)
		}
	})
}

func TestScenesLoadWholeInNode(t *testing.T) {
	eachScene(t, func(t *testing.T, r Record, name string) {
		r.keepsTree(t, name+".node.json", node(t, "load.js", r.sceneFile(t, name)))
	})
}

// wedge is a closed mesh with every attribute that the binary form holds.
func wedge() *fracture.Mesh {
	return &fracture.Mesh{
		Vertices:  [][3]float32{{0, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 0, 3}},
		Normals:   [][3]float32{{0, -1, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}},
		UVs:       [][2]float32{{0, 0}, {1, 0}, {0, 1}, {1, 1}},
		Triangles: [][3]uint32{{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}},
	}
}

func TestBinaryMeshOpensWhole(t *testing.T) {
	Each(t, func(t *testing.T, r Record) {
		data := r.File(t, "fragment.mesh", func() []byte {
			fragments, err := fracture.Shatter(wedge(), fracture.Options{Pieces: 4, Seed: 7})
			must(t, err)
			data, err := fragments[0].MarshalBinary()
			must(t, err)
			return data
		})
		var mesh fracture.Mesh
		must(t, mesh.UnmarshalBinary(data))
		r.keepsTree(t, "fragment.go.json", fieldsOf(t, &mesh))
	})
}

// A collider's encoding is for caches, and is documented to last as long as collider.Version.
func TestEncodedColliderOpensWholeOrIsOfAnotherVersion(t *testing.T) {
	Each(t, func(t *testing.T, r Record) {
		data := r.File(t, "hull.collider", func() []byte {
			mesh := &collider.Mesh{Vertices: wedge().Vertices, Triangles: wedge().Triangles}
			fitted, err := collider.Fit(mesh, collider.Request{Type: collider.Decompose})
			must(t, err)
			data, err := fitted.MarshalBinary()
			must(t, err)
			return data
		})
		var opened collider.Collider
		err := opened.UnmarshalBinary(data)
		if version := binary.LittleEndian.Uint32(data); version != collider.Version {
			if err == nil {
				t.Errorf("a collider of version %d was taken for one of version %d", version, collider.Version)
			}
			return
		}
		must(t, err)
		r.keepsTree(t, "hull.go.json", fieldsOf(t, &opened))
	})
}
