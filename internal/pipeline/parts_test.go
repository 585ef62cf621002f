package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/publish"
	"ksbuild/sceneconfig"
)

// pieces are subtrees of a level. N is a piece's number, and AT its place. Piece 0 is the first kind.
var pieces = []string{
	`PN mesh=cube AT`,
	`PN mesh=ball AT extras={"ks.body": "dynamic", "ks.joint": {"type": "hinge", "to": "P0"}}`,
	"PN AT r=0,0.6,0,0.8 s=2,2,2\n  KidN mesh=cube t=0,1,0 extras={\"ks.collider\": \"box\"}",
	"PN mesh=cube AT\n  UCX_PN mesh=ball",
	`PN AT extras={"ks.prefab": "Crate"}`,
	`PN mesh=cube AT clip=RideN:translation:LINEAR:0=0,0,0;2=0,4,0 extras={"ks.body": "kinematic"}`,
	"PN AT\n  HipsN limb=0.4,0.2,0.3\n    HeadN t=0,0.6,0 limb=0.2,0.3,0.2\n" +
		"  BodyN skin=HipsN extras={\"ks.hitboxes\": true}",
}

const crate = "Kit extras={\"ks.definePrefab\": \"Crate\", \"ks.body\": \"dynamic\"}\n  Lid mesh=cube\n"

var partPrefix = regexp.MustCompile(`^part\d/`)

func runWithParts(t *testing.T, files stagetest.Files, cook bool) *pipeline.Result {
	t.Helper()
	path := files.Write(t)
	proj, _ := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, pipeline.Options{Cook: &cook})
	t.Cleanup(r.Close)
	if r.Diagnostics.Fails(false) {
		t.Fatal(r.Diagnostics, files)
	}
	return r
}

// physicsOf describes a scene without its IDs, its tables' order and its parts' roots.
func physicsOf(t *testing.T, r *pipeline.Result) map[string]string {
	s, out := r.Published, map[string]string{}
	paths := map[uint32]string{}
	for _, e := range s.Entities {
		paths[e.ID] = partPrefix.ReplaceAllString(e.Path, "")
	}
	if len(paths) != len(s.Entities) {
		t.Fatal("two entities have one ID")
	}
	for _, e := range s.Entities {
		text := fmt.Sprint(e.Position, e.Rotation, e.Scale, paths[e.Parent], e.Prefab)
		for _, c := range e.Colliders {
			shape := s.Shapes[c.Shape]
			text += fmt.Sprint(c.Position, c.Rotation, shape.Type, shape.Size, shape.Radius)
			if shape.Mesh != sceneconfig.None {
				text += fmt.Sprint(s.Meshes[shape.Mesh].Vertices)
			}
		}
		out[paths[e.ID]] = text
	}
	for _, j := range s.Joints {
		path := partPrefix.ReplaceAllString(j.Path, "")
		out["joint "+path] = fmt.Sprint(j.Frames, paths[j.Entities[0]], paths[j.Entities[1]])
	}
	out["motion"] = fmt.Sprint(r.Level.Resolved.Clips(), len(r.Level.Resolved.Skeletons))
	return out
}

func TestALevelSplitAtRandomPublishesTheSame(t *testing.T) {
	names := []string{stagetest.Level, "part1.glb", "part2.glb", "part3.glb"}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 1))
		whole, split := stagetest.Files{stagetest.Level: crate}, stagetest.Files{}
		for i, name := range names {
			split[name] = fmt.Sprintf("Camera%d\n", i)
			if i > 0 {
				sidecar := project.Beside(names[random.IntN(i)], project.SidecarEnding)
				split[sidecar] = "include:\n- " + name + "\n" + strings.TrimPrefix(split[sidecar], "include:\n")
			}
		}
		split[names[random.IntN(len(names))]] += crate
		for n := range 12 {
			kind := pieces[random.IntN(min(n+1, len(pieces)))]
			at := fmt.Sprintf("t=%d,%d,%d", 5*n, random.IntN(9), random.IntN(9))
			number := fmt.Sprint(n)
			piece := strings.NewReplacer("LINEAR", "LINEAR", "AT", at, "N", number).Replace(kind) + "\n"
			whole[stagetest.Level] += piece
			split[names[random.IntN(len(names))]] += piece
		}
		want, got := physicsOf(t, runWithParts(t, whole, false)), physicsOf(t, runWithParts(t, split, false))
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatalf("seed %d (-whole +split):\n%s", seed, diff)
		}
	}
}

func TestCookingAndChecksSeeAcrossParts(t *testing.T) {
	const west, east = "A mesh=cube\nB mesh=cube t=1,0,0\n", "C mesh=cube t=2,0,0\nD mesh=cube t=3,0,0\n"
	split := stagetest.Files{stagetest.Level: west, "part1.glb": east, "level.ks.yaml": "include: part1.glb"}
	want, got := runWithParts(t, stagetest.Files{stagetest.Level: west + east}, true), runWithParts(t, split, true)
	trianglesOf := func(r *pipeline.Result) map[string]int { // in the first mesh, by entity
		counts := map[string]int{}
		for _, run := range r.Published.Meshes[0].Faces {
			counts[partPrefix.ReplaceAllString(r.Published.Entity(run.Entity).Path, "")] += int(run.Count)
		}
		return counts
	}
	if counts := trianglesOf(got); len(counts) != 4 || !cmp.Equal(counts, trianglesOf(want)) {
		t.Errorf("the joined scenery has the triangles %v, and %v from one file", counts, trianglesOf(want))
	}
	split["part1.glb"] = "Copy mesh=cube"
	codes := stagetest.Codes(runWithParts(t, split, false).Diagnostics)
	if diff := cmp.Diff([]string{"doubled-mesh part1/Copy"}, codes); diff != "" {
		t.Error(diff)
	}
}

func TestSettingsOpensNoPart(t *testing.T) {
	path := stagetest.Files{stagetest.Level: "A mesh=cube", "level.ks.yaml": "include: gone.blend"}.Write(t)
	proj, _ := project.Of(path, "")
	r := pipeline.Settings(t.Context(), path, proj, pipeline.Options{})
	defer r.Close()
	if r.Level == nil || r.Diagnostics != nil {
		t.Fatal(r.Diagnostics)
	}
}

func TestRunsAtOnceAgreeOnTheLocksOfParts(t *testing.T) {
	path := stagetest.Files{
		stagetest.Level: "A mesh=cube",
		"part1.glb":     "A mesh=cube t=2,0,0",
		"part2.glb":     "A mesh=cube t=4,0,0",
		"level.ks.yaml": "include: [part1.glb, part2.glb]",
	}.Write(t)
	run := func(locked bool) string {
		opts := publish.Options{Scenes: []string{path}, Output: t.TempDir(), Locked: locked, NoCache: true}
		_, err := publish.Run(t.Context(), opts)
		scene, readErr := os.ReadFile(filepath.Join(opts.Output, "level.scene.json"))
		if err != nil || readErr != nil {
			t.Error(err, readErr)
		}
		return string(scene)
	}
	scenes := make([]string, 4)
	var runs sync.WaitGroup
	for i := range scenes {
		runs.Go(func() { scenes[i] = run(false) })
	}
	runs.Wait()
	want := run(true)
	for i, scene := range scenes {
		if scene != want {
			t.Errorf("run %d published other IDs than the locks have", i)
		}
	}
}
