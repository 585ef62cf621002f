package ids

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"ksbuild/gltf"
	"ksbuild/internal/geom/vec"
)

// exported describes a real export, in which each node with a mesh is an entity.
func exported(t *testing.T, path string) string {
	f, err := gltf.Open(path, gltf.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	var out strings.Builder
	var walk func(nodes []int32, prefix string, above vec.Affine)
	walk = func(nodes []int32, prefix string, above vec.Affine) {
		for _, i := range nodes {
			n := f.Nodes[i]
			world := above.Mul(vec.TRS(vec.From64(n.Translation), vec.QuatFrom64(n.Rotation), vec.From64(n.Scale)))
			if n.Mesh < 0 {
				out.WriteString("-")
			}
			fmt.Fprintf(&out, "%s%s:%d:%d ", prefix, strings.ReplaceAll(n.Name, " ", "_"), PoseFingerprint(world), uint32(f.MeshSignature(int(n.Mesh))))
			walk(n.Children, prefix+n.Name+"/", world)
		}
	}
	walk(f.Scenes[f.Scene].Nodes, "", vec.Identity)
	return out.String()
}

func TestLevelEditedInBlender(t *testing.T) {
	const dungeon = "../../../../../shared/scenes/dungeon"
	data, err := os.ReadFile(dungeon + "-edits.json")
	if err != nil {
		t.Skip(err)
	}
	var edits struct {
		Renamed        map[string]string
		Removed, Added []string
	}
	if err := json.Unmarshal(data, &edits); err != nil {
		t.Fatal(err)
	}
	before := publish(t, nil, exported(t, dungeon+".glb"))
	after := publish(t, before.lock, exported(t, dungeon+"-edited.glb"))
	for path, id := range before.ids {
		now, renamed := edits.Renamed[path]
		if parent, name := splitPath(path); !renamed { // a table's parts go with it
			now = strings.TrimPrefix(cmp.Or(edits.Renamed[parent], parent)+"/"+name, "/")
		}
		if !slices.Contains(edits.Removed, path) && after.ids[now] != id {
			t.Errorf("%s lost its ID at %s", path, now)
		}
	}
	if count(after, Added) != len(edits.Added) || count(after, Retired) != len(edits.Removed) || after.follow("Props") != "Loot" {
		t.Errorf("Props went to %q: %+v", after.follow("Props"), after.Changes)
	}
}
