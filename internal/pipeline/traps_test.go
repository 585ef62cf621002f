package pipeline_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/stagetest"
)

const (
	static    = ` extras={"ks.body": "static"}`
	kinematic = ` extras={"ks.body": "kinematic"}`
	dynamic   = ` extras={"ks.body": "dynamic"}`
	box       = ` extras={"ks.collider": "box"}`
	noShape   = ` extras={"ks.collider": "none"}`
	swings    = " clip=Swing:rotation:LINEAR:0=0,0,0,1;1=0,0.6,0,0.8"

	// The first mesh's vertices serve as the places of the instances: eight, for a cube.
	instanced   = ` s=0.5,0.5,0.5 extensions={"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}`
	fromBlender = `@top {"asset": {"version": "2.0", "generator": "Khronos glTF Blender I/O v4.3.47"}}` + "\n"
)

// trap is a level, and the codes and nodes of its diagnostics. A correct twin has none.
type trap struct {
	name, level, sidecar string
	want                 []string
}

func runTraps(t *testing.T, traps []trap) {
	t.Helper()
	for _, c := range traps {
		t.Run(c.name, func(t *testing.T) {
			path := stagetest.Files{
				"level.glb":     c.level,
				"level.ks.yaml": c.sidecar,
				"ksbuild.yaml":  "cook: false\nscripts: {Door: {}}\nfilters: {Other: {}}",
			}.Write(t)
			proj, _ := project.Of(path, "")
			r := pipeline.Run(t.Context(), path, proj, pipeline.Options{})
			defer r.Close()
			if diff := cmp.Diff(c.want, stagetest.Codes(r.Diagnostics)); diff != "" {
				t.Errorf("%s%v", diff, r.Diagnostics)
			}
		})
	}
}

func TestMeshesFarFromTheirCollider(t *testing.T) {
	const hall, floor = "Hall" + static, "\n  Floor mesh=cube s=20,0.2,20"
	pillars := func(count int) (lines string) {
		for i := range count {
			lines += fmt.Sprintf("\n  Pillar%d mesh=cube t=%d,3,%d s=1,6,1%s", i, i%2*19-9, i/2*19/(count/2-1)-9, box)
		}
		return lines
	}
	tiles := ""
	for i := range 25 {
		tiles += fmt.Sprintf("\n  Tile%d mesh=cube t=%d,0,%d s=4,0.2,4%s", i, i%5*4-8, i/5*4-8, box)
	}
	lostFloor := []string{"uncovered-mesh Hall/Floor"}
	runTraps(t, []trap{
		{name: "one pillar", level: hall + floor + "\n  Pillar mesh=cube" + box, want: lostFloor},
		{name: "a pillar at each corner", level: hall + floor + pillars(4), want: lostFloor},
		{name: "rows of pillars", level: hall + floor + pillars(20), want: lostFloor},
		{
			name:  "an optimiser's child",
			level: hall + "\n  Floor\n    - mesh=cube s=20,0.2,20" + pillars(4),
			want:  lostFloor,
		},
		{
			name:  "walls on a marked floor",
			level: hall + floor + box + "\n  Wall mesh=cube t=0,2,10 s=20,4,0.2",
			want:  []string{"uncovered-mesh Hall/Wall"},
		},
		{name: "a marked floor", level: hall + floor + box + pillars(4)},
		{name: "a floor for show", level: hall + floor + noShape + pillars(4)},
		{name: "a floor of many colliders", level: hall + floor + tiles},
		{name: "only a trigger", level: hall + floor + "\n  Zone mesh=cube extras={\"ks.collider.trigger\": true}"},
		{
			name:  "a table",
			level: "Table" + dynamic + "\n  Look mesh=cube s=2,1,1\n  Top mesh=cube t=0,0.5,0 s=2,0.1,1" + box,
		},
		{
			name:  "a tree",
			level: "Tree" + static + "\n  Crown mesh=ball t=0,6,0 s=7,7,7\n  Trunk mesh=cube t=0,2,0 s=0.5,4,0.5" + box,
		},
		{
			name:  "a turned wall",
			level: hall + " r=0,0.38268343,0,0.92387953\n  Look mesh=cube s=40,3,1\n  Wall mesh=cube s=39,3,0.5" + box,
		},
	})
}

func TestAnimatedAndStatic(t *testing.T) {
	door := []string{"animated-static Door"}
	runTraps(t, []trap{
		{name: "a mesh", level: "Door mesh=cube" + swings, want: door},
		{name: "a group, once", level: "Door" + swings + "\n  Left mesh=cube\n  Right mesh=cube t=2,0,0", want: door},
		{name: "a stand-in", level: "Door mesh=cube" + swings + "\nUBX_Door mesh=cube", want: door},
		{
			name:  "a part of scenery",
			level: "House mesh=cube\n  Door mesh=cube t=2,0,0" + swings,
			want:  []string{"animated-static House/Door"},
		},
		{
			name:  "a part of a kinematic entity",
			level: "Lift mesh=cube" + kinematic + "\n  Gate mesh=cube t=2,0,0" + swings,
			want:  []string{"animated-static Lift/Gate"},
		},
		{name: "a wheel for show", level: "Car mesh=cube" + dynamic + "\n  Wheel mesh=ball t=2,0,0" + swings},
		{name: "kinematic", level: "Door mesh=cube" + swings + kinematic + "\n  Knob mesh=ball t=2,0,0"},
		{name: "kinematic below", level: "Hinge" + swings + "\n  Door mesh=cube" + kinematic},
		{name: "for show", level: "Fan mesh=cube" + swings + noShape + "\nFloor mesh=cube"},
		{name: "a pickup", level: "Coin mesh=cube" + swings + ` extras={"ks.collider.trigger": true}`},
		{name: "a camera", level: "Camera" + swings + "\nFloor mesh=cube"},
		{name: "a broken animation", level: `@top {"animations": [{"channels": 5}, 3]}` + "\nFloor mesh=cube"},
	})
}

func TestDoubledInPlace(t *testing.T) {
	const wall = "Wall mesh=cube t=900,0,0 r=0,0.6,0,0.8\n"
	const again = "Copy mesh=cube t=900,0,0 r=0,0.6,0,0.8"
	doubled := []string{"doubled-mesh Copy"}
	runTraps(t, []trap{
		{name: "scenery, once", level: wall + again + "\nThird" + again[4:], want: doubled},
		{
			name:  "with a mesh of its own",
			level: wall + strings.Replace(again, "cube", "cube:Cube.001", 1),
			want:  doubled,
		},
		{
			name:  "under another parent",
			level: wall + "Group t=899.9,0,0\n  Copy mesh=cube t=0.1,0,0 r=0,0.6,0,0.8",
			want:  []string{"doubled-mesh Group/Copy"},
		},
		{
			name:  "in a body",
			level: "Crate" + dynamic + "\n  A mesh=cube\n  B mesh=cube",
			want:  []string{"doubled-mesh Crate/B"},
		},
		{name: "two bodies", level: "A mesh=cube" + dynamic + "\nB mesh=cube", want: []string{"starts-inside A"}},
		{name: "moved", level: wall + strings.Replace(again, "900", "900.01", 1)},
		{name: "turned", level: wall + "Copy mesh=cube t=900,0,0"},
		{name: "scaled", level: wall + again + " s=2,2,2"},
		{name: "another mesh", level: wall + strings.Replace(again, "cube", "openbox", 1)},
		{name: "another filter", level: wall + again + ` extras={"ks.filter": "Other"}`},
		{name: "a trigger", level: wall + again + ` extras={"ks.collider.trigger": true}`},
		{name: "a look and its collider", level: "Table" + dynamic + "\n  Look mesh=cube\n  Top mesh=cube" + box},
	})
}

func TestRoundPrimitivesWithNothingToFit(t *testing.T) {
	head := func(settings string) string { return "Head extras={\"ks.collider\": {" + settings + "}}" }
	unsized := []string{"default-size Head"}
	runTraps(t, []trap{
		{name: "capsule", level: head(`"type": "capsule"`), want: unsized},
		{name: "sphere with a centre", level: head(`"type": "sphere", "center": [0, 1, 0]`), want: unsized},
		{name: "cylinder without a height", level: head(`"type": "cylinder", "radius": 2`), want: unsized},
		{name: "by a rule", level: "Head", sidecar: "rules: [{match: Head, set: {collider: cone}}]", want: unsized},
		{name: "sized", level: head(`"type": "capsule", "radius": 0.2, "height": 1`)},
		{name: "fitted", level: head(`"type": "capsule"`) + "\n  Look mesh=ball"},
		{name: "a scaled box", level: head(`"type": "box"`) + " s=1,2,3"},
	})
}

func TestSettingsThatNothingReads(t *testing.T) {
	with := func(members string) string { return "@top {" + members + "}\nProp mesh=cube" }
	unread := []string{"no-effect"}
	runTraps(t, []trap{
		{name: "scene", level: with(`"scenes": [{"nodes": [0], "extras": {"ks.body": "dynamic"}}]`), want: unread},
		{name: "file", level: with(`"extras": {"ks": {"mass": 5}}`), want: unread},
		{name: "camera", level: with(`"cameras": [{"extras": {"ks.id": 5}}]`), want: unread},
		{name: "action", level: with(`"animations": [{"extras": {"ks.body": "kinematic"}}]`), want: unread},
		{
			name:  "light",
			level: with(`"extensions": {"KHR_lights_punctual": {"lights": [{"extras": {"ks.id": 5}}]}}`),
			want:  unread,
		},
		{
			name:  "other tools'",
			level: with(`"scenes": [{"nodes": [0], "extras": {"body": 1, "ks": [1, 1, 1]}}], "extras": "ks"`),
		},
	})
}

func TestGroupsThatBakeCopies(t *testing.T) {
	rocks := func(scale, mesh string, count int, step float64) string {
		level := "World s=2,2,2\n  Rocks s=" + scale + "\n    Row"
		for i := range count {
			sin, cos := math.Sincos(0.1 + step*float64(i))
			level += fmt.Sprintf("\n      Rock%d mesh=%s t=%d,0,0 r=0,%g,0,%g", i, mesh, 2*i, sin, cos)
		}
		return level
	}
	baked := []string{"baked-copies World/Rocks"}
	runTraps(t, []trap{
		{name: "many small meshes", level: rocks("1.1,1,1", "cube", 21, 0.02), want: baked},
		{name: "some large ones", level: rocks("1.1,1,1", "ball", 12, 0.02), want: baked},
		{name: "a few", level: rocks("1.1,1,1", "cube", 20, 0.02)},
		{name: "all turned alike", level: rocks("1.1,1,1", "cube", 40, 0)},
		{name: "an even scale", level: rocks("3,3,3", "cube", 40, 0.02)},
		{name: "scaled along the axis of their turns", level: rocks("1,3,1", "cube", 40, 0.02)},
	})
}

func TestBodiesSplitByInstancing(t *testing.T) {
	const table, top = "Table mesh=cube" + instanced, "\n  Top mesh=cube t=0,9,0"
	const byRule = "rules: [{match: Table, set: {body: dynamic}}]"
	split := []string{"split-body Table"}
	runTraps(t, []trap{
		{name: "a part is left", level: table + dynamic + top, want: split},
		{name: "a part is left by a rule", level: table + top, sidecar: byRule, want: split},
		{name: "only copies", level: fromBlender + table + kinematic, want: split},
		{name: "a script", level: fromBlender + table + ` extras={"ks.scripts": "Door"}`, want: split},
		{name: "scenery", level: fromBlender + table + static + top},
		{name: "scattered by a rule", level: fromBlender + table, sidecar: byRule},
		{name: "by an optimiser", level: table + dynamic},
		{name: "a body of its own below", level: table + dynamic + top + dynamic},
	})
}

func TestARevisionFindsAndDropsTraps(t *testing.T) {
	path := stagetest.Files{"level.glb": `
Door` + swings + `
  Panel mesh=cube t=0,50,0
Wall mesh=cube t=50,0,0
Copy mesh=cube t=50,0,0
Hall` + static + `
  Floor mesh=cube s=20,0.2,20
  Pillar mesh=cube t=0,1,0
Lever mesh=cube t=0,0,50
  Handle mesh=cube t=0,2,0
`}.Write(t)
	proj, _ := project.Of(path, "")
	run := func(sidecar string) *pipeline.Result {
		r := pipeline.Run(t.Context(), path, proj, pipeline.Options{Sidecar: []byte(sidecar)})
		t.Cleanup(r.Close)
		return r
	}
	messages := func(diags diag.List) (out []string) {
		for _, d := range diags.Sorted() {
			out = append(out, d.Entity+": "+d.Message)
		}
		return out
	}
	entries := []string{
		"", "body: kinematic", "collider: box", "collider: none", "ignore: true",
		"body: kinematic, joint.to: ../Lever",
	}
	random := rand.New(rand.NewPCG(1, 2))
	revised, chosen := run("{}"), make([]string, 9)
	for range 150 {
		node := random.Int32N(7)
		chosen[node] = entries[random.IntN(len(entries))]
		sidecar := "entities:\n"
		for i, entry := range chosen {
			sidecar += fmt.Sprintf("  %s: {%s}\n", revised.Level.Authored.Graph.Nodes[i].Path, entry)
		}
		// The settings of the door and of its panel decide which clips are published.
		needsFullRun := node < 2
		if revised.Revise(t.Context(), []byte(sidecar), []int32{node}) == needsFullRun {
			t.Fatalf("node %d: want a full run: %v, with\n%s", node, needsFullRun, sidecar)
		}
		if needsFullRun {
			revised = run(sidecar)
		}
		if diff := cmp.Diff(messages(run(sidecar).Diagnostics), messages(revised.Diagnostics)); diff != "" {
			t.Fatalf("with\n%s(-full +revised):\n%s", sidecar, diff)
		}
	}
}

// Switching the finest level off brings in its sibling, which a revision of one subtree would miss.
func TestAnEditOfALevelOfDetailNeedsAFullRun(t *testing.T) {
	path := stagetest.Files{"level.glb": "Rock_LOD0 mesh=ball\nRock_LOD1 mesh=cube"}.Write(t)
	proj, _ := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, pipeline.Options{})
	defer r.Close()
	if r.Revise(t.Context(), []byte("entities: {Rock_LOD0: {ignore: true}}"), []int32{0}) {
		t.Error("the edit was taken to reach only its own node")
	}
}
