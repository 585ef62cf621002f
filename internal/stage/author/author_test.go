package author_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/testkit/stagetest"
)

func node(t *testing.T, scene *author.Scene, path string) int32 {
	t.Helper()
	i, ok := scene.Find(path)
	if !ok {
		t.Fatalf("no node %s", path)
	}
	return i
}

func TestLaterLayersWin(t *testing.T) {
	authored, diags := stagetest.Files{
		"ksbuild.yaml":  `rules: [{match: "*", set: {mass: 1, density: 10, body: kinematic}}, {match: Nothing, set: {mass: 9}}]`,
		"level.ks.yaml": `entities: {Crate-rigid: {mass: 3}}`,
		"level.glb":     `Crate-rigid mesh=cube extras={"ks.mass": 2, "ks.density": 20}`,
	}.Author(t)
	s := authored.Scenes[0].Settings(0)
	got := fmt.Sprint(s.Word(keys.ColliderType), " ", s.Word(keys.BodyType), " ", s.Float(keys.Density), " ", s.Float(keys.Mass))
	if want := "convex kinematic 20 3"; got != want || diags != nil {
		t.Errorf("got %s, want %s: the hint's, the rule's, the extras' and the sidecar's; %v", got, want, diags)
	}
	if want := []bool{true, false}; !slices.Equal(authored.MatchedRules, want) {
		t.Errorf("the matched rules are %v, want %v", authored.MatchedRules, want)
	}
}

// There are more distinct settings than are remembered for sharing, and each comes twice.
func TestEveryNodeHasItsOwnSettingsAmongManyDistinctOnes(t *testing.T) {
	const distinct = 9000
	var level strings.Builder
	for i := range 2 * distinct {
		fmt.Fprintf(&level, `N%d extras={"ks.body":"kinematic","ks.mass":%d}`+"\n", i, i/2+1)
	}
	authored, _ := stagetest.Files{"level.glb": level.String()}.Author(t)
	scene := authored.Scenes[0]
	for i := range int32(2 * distinct) {
		if mass := scene.Settings(i).Float(keys.Mass); mass != float64(i/2+1) {
			t.Fatalf("node %d has the mass %v", i, mass)
		}
	}
	if len(scene.Profiles) != distinct+1 {
		t.Errorf("%d profiles, want one for each pair and the empty one", len(scene.Profiles))
	}
}

func TestAParentAdoptsOnlyAnUnnamedBareMesh(t *testing.T) {
	authored, _ := stagetest.Files{"level.glb": `
Packed
  - mesh=cube
Named
  Child mesh=cube
Marked
  - mesh=cube extras={"ks.collider": "box"}
`}.Author(t)
	scene := authored.Scenes[0]
	for path, want := range map[string]bool{"Packed": true, "Named": false, "Marked": false} {
		parent := node(t, scene, path)
		if scene.HasMesh(parent) != want || scene.HasMesh(parent+1) == want {
			t.Errorf("%s has the mesh: %t, want %t", path, scene.HasMesh(parent), want)
		}
	}
}

func TestUnmarkedMeshesGoByTheirOwnFile(t *testing.T) {
	authored, diags := stagetest.Files{
		"ksbuild.yaml": `prefabs: {Lamp: lamp.glb}`,
		"lamp.glb":     "Lamp\n  Post-col mesh=cube\n  Shade mesh=cube",
		"level.glb":    "Floor mesh=cube\n" + `Lamp extras={"ks.prefab": "Lamp"}`,
	}.Author(t)
	level := authored.Scenes[0]
	for path, want := range map[string]string{"Floor": "mesh", "Lamp/Shade": "none"} {
		if got := level.Nodes[node(t, level, path)].Unmarked.String(); got != want {
			t.Errorf("%s gets %s, want %s", path, got, want)
		}
	}
	if got, want := stagetest.Codes(diags), []string{"hint-switch Lamp/Post-col"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachInstanceRefersToItsOwnNodes(t *testing.T) {
	authored, diags := stagetest.Files{
		"level.ks.yaml": `entities: {B/Leaf: {mass: 7}}`,
		"level.glb": `
Gate extras={"ks.definePrefab": "Gate"}
  Frame mesh=cube extras={"ks.id": 4}
  Leaf mesh=cube extras={"ks.body": "dynamic", "ks.mass": 5, "ks.joint.to": "Frame"}
A extras={"ks.prefab": "Gate"}
B extras={"ks.prefab": "Gate"}
`}.Author(t)
	if len(authored.Scenes) != 2 || diags != nil {
		t.Fatalf("%d scenes: %v", len(authored.Scenes), diags)
	}
	level, prefab := authored.Scenes[0], authored.Scenes[1]
	for instance, mass := range map[string]float64{"A": 5, "B": 7} {
		leaf := level.Settings(node(t, level, instance+"/Leaf"))
		if to := leaf.Value(keys.JointTo).(value.Ref).Target; to != instance+"/Frame" || leaf.Float(keys.Mass) != mass {
			t.Errorf("%s's leaf has %g kg and is joined to %s", instance, leaf.Float(keys.Mass), to)
		}
		if level.Settings(node(t, level, instance+"/Frame")).Has(keys.ID) {
			t.Errorf("%s has an ID that is local to the prefab", instance)
		}
	}
	if prefab.Prefab.Name != "Gate" || prefab.Settings(0).Has(keys.DefinePrefab) {
		t.Errorf("the prefab's root has %v", prefab.Settings(0))
	}
	if len(level.Declared.Project.Prefabs.All) != 0 {
		t.Error("the level's prefab was added to the project, which other levels share")
	}
}

func TestMistakesAreReportedAndMarkTheirNodes(t *testing.T) {
	authored, diags := stagetest.Files{
		"ksbuild.yaml":  `prefabs: {Loop: {base: Loop}}`,
		"level.ks.yaml": `entities: {Nowhere: {mass: 1}}`,
		"level.glb": `
Typo mesh=cube extras={"ks.mas": 1}
Lost extras={"ks.prefab": "Missing"}
Off extras={"ks.ignore": true}
  Quiet extras={"ks.mas": 1}
Fine mesh=cube
`}.Author(t)
	want := []string{"prefab-cycle", "unknown-key Typo", "unknown-name Lost", "unknown-node"}
	if got := stagetest.Codes(diags); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	level := authored.Scenes[0]
	for path, want := range map[string]bool{"Typo": true, "Lost": true, "Off/Quiet": true, "Fine": false} {
		if level.Nodes[node(t, level, path)].Flawed != want {
			t.Errorf("%s is flawed: want %t", path, want)
		}
	}
}
