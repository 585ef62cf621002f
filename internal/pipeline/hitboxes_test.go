package pipeline_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/write"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/sceneconfig"
)

const (
	withHitboxes = ` extras={"ks.hitboxes": true}`
	// guardBones is what lies below an armature. Bow moves the hips and turns the spine, and Point turns a finger.
	guardBones = `
  Hips t=0,1,0 limb=0.4,0.2,0.15 clip=Bow:translation:LINEAR:0=0,1,0;1=0.1,0.8,0.2
    Spine t=0,0.2,0 limb=0.5,0.4,0.15 clip=Bow:rotation:LINEAR:0=0,0,0,1;1=0.48,0.36,0,0.8
      Neck t=0,0.4,0 limb=-
        Head t=0,0.05,0 limb=0.3,0.35,0.1
      Arm t=0.25,0.3,0 r=0,0,-0.6,0.8 limb=0.06,0.6,0.25
        Finger t=0,0.6,0 limb=0.01,0.01,0.01 clip=Point:rotation:LINEAR:0=0,0,0,1;2=0.6,0,0,0.8`
	guardBody = guardBones + "\n  Body skin=Hips"
)

// guardLimbs has the size of each box of the guard that gets a hitbox.
var guardLimbs = map[string]vec.V3{
	"Hips":  {X: 0.4, Y: 0.2, Z: 0.15},
	"Spine": {X: 0.5, Y: 0.4, Z: 0.15},
	"Head":  {X: 0.3, Y: 0.35, Z: 0.1},
	"Arm":   {X: 0.06, Y: 0.6, Z: 0.25},
}

// under puts an outline below a line.
func under(line, outline string) string { return line + strings.ReplaceAll("\n"+outline, "\n", "\n  ") }

// bowed returns a level that is at rest as another is at the end of Bow.
func bowed(level string) string {
	level = strings.ReplaceAll(level, "Hips t=0,1,0", "Hips t=0.1,0.8,0.2")
	return strings.ReplaceAll(level, "Spine t=", "Spine r=0.48,0.36,0,0.8 t=")
}

func runFiles(t *testing.T, files stagetest.Files, opts pipeline.Options) *pipeline.Result {
	t.Helper()
	path := files.Write(t)
	proj, _ := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, opts)
	t.Cleanup(r.Close)
	return r
}

// publishQuietly returns a level as a server loads it. It must have no diagnostics.
func publishQuietly(t *testing.T, files stagetest.Files, opts pipeline.Options) *sceneconfig.Scene {
	t.Helper()
	r, dir := runFiles(t, files, opts), t.TempDir()
	diags := diag.List(slices.Clone(r.Diagnostics))
	if len(diags) == 0 {
		pipeline.Write(t.Context(), r, &write.Folders{}, dir, &diags)
	}
	if len(diags) > 0 {
		t.Fatal(diags)
	}
	scene, err := sceneconfig.Load(filepath.Join(dir, "level.scene.json"))
	check(t, err)
	return scene
}

func skeletonOf(t *testing.T, level, sidecar string) *sceneconfig.Rig {
	t.Helper()
	scene := publishQuietly(t, stagetest.Files{"level.glb": level, "level.ks.yaml": sidecar}, pipeline.Options{})
	if len(scene.Skeletons) != 1 {
		t.Fatalf("there are %d skeletons", len(scene.Skeletons))
	}
	return &scene.Skeletons[0]
}

func withSkeletons(scene *sceneconfig.Scene) (paths []string) {
	for _, e := range scene.Entities {
		if e.Skeleton != nil {
			paths = append(paths, e.Path)
		}
	}
	slices.Sort(paths)
	return paths
}

func namesOf[T any](list []T, name func(T) string) (names []string) {
	for _, item := range list {
		names = append(names, name(item))
	}
	return names
}

func hitboxNames(r *sceneconfig.Rig) []string {
	return namesOf(r.Hitboxes, func(h sceneconfig.Hitbox) string { return h.Name })
}

// The boxes of the skin are where the nodes of a level that is posed by hand put them.
func TestHitboxesFollowTheSkin(t *testing.T) {
	const turned = " t=5,0,-8 r=0,0.6,0,0.8"
	const template = "Template t=40,3,0 r=0.6,0,0,0.8 s=2,2,2" +
		` extras={"ks.definePrefab": "Guard", "ks.hitboxes": true}`
	const instance = ` extras={"ks.prefab": "Guard"}`
	for name, level := range map[string]string{
		"plain":          "Guard" + turned + withHitboxes + guardBody,
		"on the mesh":    "Guard" + turned + guardBody + " t=7,7,7 r=0.6,0,0,0.8" + withHitboxes,
		"in centimetres": under("Guard s=100,100,100"+turned+withHitboxes, "Armature s=0.01,0.01,0.01"+guardBody),
		"small":          "Guard s=0.01,0.01,0.01" + turned + withHitboxes + guardBody,
		"mirrored":       "Guard s=1,1,-1" + turned + withHitboxes + guardBody,
		"kinematic": "Guard" + turned +
			` extras={"ks.hitboxes": true, "ks.body": "kinematic", "ks.collider": "box"}` + guardBody,
		"instances": template + guardBody + "\nFirst" + turned + instance + "\nLarge t=9,0,0 s=1.5,1.5,1.5" + instance +
			"\nMirrored t=-9,0,0 s=-1,1,1" + instance + "\nLast t=0,0,30" + instance,
	} {
		for coordinates, flip := range map[string]vec.V3{"gltf": vec.One, "unity": {X: -1, Y: 1, Z: 1}} {
			t.Run(name+" in "+coordinates, func(t *testing.T) {
				opts := pipeline.Options{Coordinates: coordinates}
				scene := publishQuietly(t, stagetest.Files{"level.glb": level}, opts)
				posed, _ := stagetest.Files{"level.glb": bowed(level)}.Resolve(t)
				if len(withSkeletons(scene)) != len(scene.Entities) || len(scene.Entities) == 0 {
					t.Fatalf("of %d entities, %v have skeletons", len(scene.Entities), withSkeletons(scene))
				}
				for _, e := range scene.Entities {
					skeleton := scene.SkeletonOf(&e)
					if len(skeleton.Hitboxes) != len(guardLimbs) {
						t.Fatalf("%s has %v", e.Path, hitboxNames(skeleton))
					}
					poser := sceneconfig.NewPoser(skeleton)
					poser.Sample(skeleton.Clip("Bow"), 1)
					root, _, _ := strings.Cut(e.Path, "/")
					for i, pose := range poser.Hitboxes(e.Pose()) {
						h := &skeleton.Hitboxes[i]
						for _, node := range posed.Graph.ByName(h.Name) {
							if n := &posed.Graph.Nodes[node]; strings.HasPrefix(n.Path, root+"/") {
								checkLimb(t, h, pose, vec.Affine{M: vec.Diagonal(flip)}.Mul(n.World))
							}
						}
					}
				}
			})
		}
	}
}

// checkLimb checks that each corner of a bone's box is near one of its hitbox.
func checkLimb(t *testing.T, h *sceneconfig.Hitbox, pose sceneconfig.Pose, bone vec.Affine) {
	t.Helper()
	size, undo := guardLimbs[h.Name], vec.QuatFrom64(pose.Rotation).Inverse()
	for i := range 8 {
		corner := vec.V3{X: float64(i&1) - 0.5, Y: float64(i >> 1 & 1), Z: float64(i>>2) - 0.5}.Mul(size)
		local := undo.Rotate(bone.Apply(corner).Sub(vec.From64(pose.Position)))
		if off := local.Abs().Sub(vec.From32(h.Size).Scale(0.5)).Len(); off > 0.01*bone.M.Stretch() {
			t.Fatalf("%+v is %g m from a corner of its limb", *h, off)
		}
	}
}

func TestASkeletonHasOnlyWhatItsHitboxesNeed(t *testing.T) {
	baked := "0=0,1,0"
	for i := 1; i <= 30; i++ {
		baked += fmt.Sprintf(";%g=0,%g,0", float64(i)/30, 1-float64(i)/100)
	}
	level := "Guard" + withHitboxes + strings.Replace(guardBody, "0=0,1,0;1=0.1,0.8,0.2", baked, 1)
	skeleton := skeletonOf(t, level, "")
	pivots := namesOf(skeleton.Pivots, func(p sceneconfig.Pivot) string { return p.Name })
	if want := []string{"Hips", "Spine", "Arm", "Head"}; !slices.Equal(pivots, want) {
		t.Errorf("the pivots are %v; want %v", pivots, want)
	}
	if bow := skeleton.Clip("Bow"); len(bow.Tracks) != 2 || len(bow.Tracks[0].Times) != 2 {
		t.Errorf("got %+v", bow)
	}
	if point := skeleton.Clip("Point"); point == nil || len(point.Tracks) != 0 || point.Duration != 2 {
		t.Errorf("a clip that moves no hitbox is %+v", point)
	}
	for list, want := range map[string]int{"[Bow]": 1, "[]": 0} {
		if got := skeletonOf(t, level, "entities: {Guard: {hitboxes.clips: "+list+"}}").Clips; len(got) != want {
			t.Errorf("%s gives %+v", list, got)
		}
	}
}

func TestTheSidecarChangesEachHitbox(t *testing.T) {
	scene := publishQuietly(t, stagetest.Files{
		"ksbuild.yaml": "filters: {Shot: {}}\nmaterials: {Flesh: {}, Steel: {}}",
		"level.glb": "Guard" + guardBones + `
          Shield mesh=cube s=0.5,0.6,0.1
          Sword mesh=cube
  Body skin=Hips`,
		"level.ks.yaml": `
rules: [{match: "**/Arm/**", set: {hitbox.group: limb}}]
entities:
  Guard: {material: Flesh, hitboxes: {filter: Shot}}
  Guard/Hips: {hitbox: none}
  Guard/Hips/Spine: {hitbox: {radius: 0.2, height: 0.7}}
  Guard/Hips/Spine/Neck: {hitbox.radius: 0.05}
  Guard/Hips/Spine/Neck/Head: {hitbox: {name: skull, group: vital, scale: 2, material: Steel}}
  Guard/Hips/Spine/Arm: {hitbox.size: [0.1, 0.2, 0.3]}
  Guard/Hips/Spine/Arm/Finger/Shield: {hitbox: box}
`}, pipeline.Options{})
	got := scene.Skeletons[0].Hitboxes
	for i := range got {
		h := &got[i]
		h.Group += " " + scene.Filters[h.Filter].Name + " " + scene.Materials[h.Material].Name
		slices.Sort(h.Size[:])
	}
	want := []sceneconfig.Hitbox{
		{Name: "Spine", Group: " Shot Flesh", Type: sceneconfig.Capsule, Radius: 0.2, Height: 0.7},
		{Name: "Arm", Group: " Shot Flesh", Type: sceneconfig.Box, Size: [3]float32{0.1, 0.2, 0.3}},
		{Name: "Shield", Group: "limb Shot Flesh", Type: sceneconfig.Box, Size: [3]float32{0.1, 0.5, 0.6}},
		{Name: "Neck", Group: " Shot Flesh", Type: sceneconfig.Sphere, Radius: 0.05},
		{Name: "skull", Group: "vital Shot Steel", Type: sceneconfig.Box, Size: [3]float32{0.2, 0.6, 0.7}},
	}
	rest := cmpopts.IgnoreFields(sceneconfig.Hitbox{}, "Bone", "Position", "Rotation", "Filter", "Material")
	if diff := cmp.Diff(want, got, rest, cmpopts.EquateApprox(0, 0.002)); diff != "" {
		t.Error(diff)
	}
	if e := scene.Entities; len(e) != 1 || len(e[0].Colliders) != 0 {
		t.Errorf("the skin or what it carries collides: %+v", e)
	}
}

func TestWhichEntityGetsASkeleton(t *testing.T) {
	const moving = ` extras={"ks.body": "kinematic", "ks.hitboxes": true}`
	pair := func(extras string) string { return "Ann" + extras + guardBody + "\nBob t=3,0,0" + extras + guardBody }
	for _, c := range []struct {
		level string
		want  []string
	}{
		{"Guard" + guardBody + withHitboxes, []string{"Guard/Body"}},
		{"Guard" + kinematic + guardBody + withHitboxes, []string{"Guard"}},
		{"Guard" + box + guardBody + withHitboxes, []string{"Guard"}},
		{"Guard" + guardBody + withHitboxes + "\n  Hat skin=Head" + withHitboxes, []string{"Guard"}},
		{under("Floor mesh=cube", "Guard"+withHitboxes+guardBody), []string{"Floor/Guard"}},
		{under("Level"+static, pair(withHitboxes)), []string{"Level/Ann", "Level/Bob"}},
		{under("Squad"+withHitboxes, pair("")), []string{"Squad/Ann", "Squad/Bob"}},
		{under("Squad"+withHitboxes, pair(kinematic)), []string{"Squad/Ann", "Squad/Bob"}},
		{under("Rider"+moving, pair("")), []string{"Rider"}},
		{under("Squad"+withHitboxes, pair(` extras={"ks.hitboxes": false}`)), nil},
		{"Guard" + ` extras={"ks.hitboxes": true, "ks.network.existence": "client"}` + guardBody, nil},
	} {
		r := runFiles(t, stagetest.Files{"level.glb": c.level}, pipeline.Options{})
		if r.Published == nil {
			t.Fatal(r.Diagnostics)
		}
		if got := withSkeletons(r.Published); !slices.Equal(got, c.want) {
			t.Errorf("got %v; want %v, for\n%s", got, c.want, c.level)
		}
	}
}

func TestInstancesShareASkeletonAndCarryTheirCollider(t *testing.T) {
	var level strings.Builder
	for i := range 1000 {
		sin, cos := vec.Circle(i, 997)
		fmt.Fprintf(&level, `G%d t=%d,0,%d r=0,%v,0,%v extras={"ks.prefab": "Guard"}`+"\n", i, i%30*7, i/30*7, sin, cos)
	}
	files := stagetest.Files{
		"ksbuild.yaml":  "prefabs: {Guard: guard.glb}",
		"level.glb":     level.String(),
		"guard.glb":     "Guard t=4,0,0" + guardBody,
		"guard.ks.yaml": "entities: {Guard: {hitboxes: true, body: kinematic, collider: box}}",
	}
	if resolved, _ := files.Resolve(t); len(resolved.Jobs) != 1 {
		t.Errorf("the collider is fitted %d times", len(resolved.Jobs))
	}
	scene := publishQuietly(t, files, pipeline.Options{})
	inPrefab := &scene.Prefabs[0].Entities[0]
	if len(scene.Skeletons) != 1 || len(withSkeletons(scene)) != 1000 || inPrefab.Skeleton == nil {
		t.Fatalf("%d entities have %d skeletons", len(withSkeletons(scene)), len(scene.Skeletons))
	}
	for _, e := range append(scene.Entities, *inPrefab) {
		if center := vec.From32(e.Colliders[0].Position); math.Abs(center.Y-1.5) > 0.01 || center.Len() > 1.6 {
			t.Fatalf("the box around the skin of %s is at %v", e.Path, center)
		}
	}
}

// The armature's own animation must move the hitboxes once: through the entity, or else in the skeleton.
func TestAnAnimatedArmature(t *testing.T) {
	for body, pivots := range map[string]int{"static": 5, "kinematic": 4} {
		level := "Guard" + withHitboxes + swings + guardBody
		scene := publishQuietly(t, stagetest.Files{
			"level.glb":     level,
			"level.ks.yaml": "entities: {Guard: {body: " + body + "}}",
		}, pipeline.Options{})
		inLevel, inSkeleton := scene.Rig.Clip("Swing") != nil, scene.Skeletons[0].Clip("Swing") != nil
		if len(scene.Skeletons[0].Pivots) != pivots || inLevel == inSkeleton || inLevel != (body == "kinematic") {
			t.Errorf("%s: the level has %+v, and the skeleton %+v", body, scene.Rig, scene.Skeletons[0])
		}
	}
}

func TestCookingLeavesAnEntityWithHitboxes(t *testing.T) {
	level := "Floor mesh=cube\nNext mesh=cube t=-1,0,0\nGuard t=1,0,0" +
		withHitboxes + guardBody + "\n  Plinth mesh=cube"
	scene := publishQuietly(t, stagetest.Files{"level.glb": level}, pipeline.Options{Cook: new(true)})
	if !slices.ContainsFunc(scene.Entities, func(e sceneconfig.Entity) bool { return e.Joined }) {
		t.Error("nothing was joined")
	}
	for _, e := range scene.Entities {
		if e.Name == "Guard" && (e.Joined || e.Skeleton == nil || len(e.Colliders) != 1) {
			t.Errorf("got %+v", e)
		}
	}
}

func TestMistakesWithHitboxes(t *testing.T) {
	const guard, head = "Guard" + withHitboxes + guardBody, "Guard/Hips/Spine/Neck/Head"
	set := func(path, settings string) string { return fmt.Sprintf("entities: {%s: {%s}}", path, settings) }
	scaled := func(by string) string {
		return strings.Replace(guard, "Head ", "Head clip=Bow:scale:LINEAR:0=1,1,1;1="+by+" ", 1)
	}
	runTraps(t, []trap{
		{name: "no skin", level: "Crate mesh=cube" + withHitboxes, want: []string{"no-effect Crate"}},
		{name: "a broad rule", level: guard + "\nCrate mesh=cube t=5,0,0",
			sidecar: `rules: [{match: "**", set: {hitboxes: true, hitbox.group: body}}]`},
		{name: "no bone", level: guard, sidecar: set("Guard/Body", "hitbox: box"),
			want: []string{"no-effect Guard/Body"}},
		{name: "no hitboxes", level: "Guard" + guardBody, sidecar: set(head, "hitbox: box"),
			want: []string{"no-effect " + head}},
		{name: "another type's key", level: guard, sidecar: set(head, "hitbox: box, hitbox.radius: 1"),
			want: []string{"no-effect " + head}},
		{name: "a bone without skin", level: guard, sidecar: set("Guard/Hips/Spine/Neck", "hitbox: box"),
			want: []string{"no-effect Guard/Hips/Spine/Neck"}},
		{name: "all dropped", level: guard, sidecar: set("Guard/Hips", "ignore: true"),
			want: []string{"no-effect Guard"}},
		{name: "a wrong clip", level: guard, sidecar: set("Guard", "hitboxes.clips: [Bwo]"),
			want: []string{"unknown-name Guard"}},
		{name: "a wrong filter", level: guard, sidecar: set(head, "hitbox.filter: Otter"),
			want: []string{"unknown-name " + head}},
		{name: "too large", level: guard, sidecar: set(head, "hitbox.radius: 1e30, hitbox.scale: 1e30"),
			want: []string{"bad-transform " + head}},
		{name: "a bone that grows", level: scaled("2,2,2"), want: []string{"animated-scale " + head}},
		{name: "a bone that breathes", level: scaled("1.03,1,1.03")},
		{name: "a prefab without the bones", level: "Floor mesh=cube\nGuard" + guardBody + withHitboxes,
			sidecar: set("Guard/Body", "definePrefab: Guard"), want: []string{"bad-skin Body"}},
	})
}

func TestScriptsReferToTheClipsOfASkeleton(t *testing.T) {
	for clip, want := range map[string][]string{"Point": nil, "Bow": {"bad-reference Guard"}} {
		r := runFiles(t, stagetest.Files{
			"ksbuild.yaml":  "scripts: {Actor: {properties: {idle: clip}}}",
			"level.glb":     "Guard" + guardBody,
			"level.ks.yaml": "entities: {Guard: {hitboxes.clips: [Point], scripts.Actor.idle: " + clip + "}}",
		}, pipeline.Options{})
		if got := stagetest.Codes(r.Diagnostics); !slices.Equal(got, want) {
			t.Errorf("%s: %v", clip, r.Diagnostics)
		}
	}
}

func TestABadSkinMattersOnlyWhereItIsUsed(t *testing.T) {
	path := stagetest.Files{"level.glb": "Guard" + guardBody + noShape + "\nFloor mesh=cube"}.Write(t)
	data, err := os.ReadFile(path)
	check(t, err)
	data = bytes.Replace(data, []byte(`"joints":[1,2`), []byte(`"joints":[999`), 1)
	check(t, os.WriteFile(path, data, 0o600))
	proj, _ := project.Of(path, "")
	for sidecar, want := range map[string][]string{
		"{}":                                  nil,
		"entities: {Guard: {hitboxes: true}}": {"/skins/0/joints/0"},
	} {
		r := pipeline.Run(t.Context(), path, proj, pipeline.Options{Sidecar: []byte(sidecar)})
		r.Close()
		if got := namesOf(r.Diagnostics, func(d diag.Diagnostic) string { return d.Pointer }); !slices.Equal(got, want) {
			t.Errorf("with %s: %v", sidecar, r.Diagnostics)
		}
	}
}

// The skin's numbers are overwritten, so that fuzzing gets past the parser to the fitting.
func FuzzHitboxes(f *testing.F) {
	b, err := gltftest.Outline("Guard" + withHitboxes + guardBody)
	if err != nil {
		f.Fatal(err)
	}
	text, bin := b.GLTF("level.bin")
	for i, x := range []float32{0, -1, 3e38, 1e-40, float32(math.NaN())} {
		f.Add(uint16(len(bin)/4-70*i-1), uint8(20*i), x)
	}
	f.Fuzz(func(t *testing.T, first uint16, more uint8, x float32) {
		dir, edited := t.TempDir(), slices.Clone(bin)
		copy(edited[4*int(first)%len(bin):], bytes.Repeat(gltftest.Bytes(x), 1+int(more)))
		path := filepath.Join(dir, "level.gltf")
		check(t, os.WriteFile(path, text, 0o600))
		check(t, os.WriteFile(filepath.Join(dir, "level.bin"), edited, 0o600))
		proj, _ := project.Of(path, "")
		r := pipeline.Run(t.Context(), path, proj, pipeline.Options{})
		defer r.Close()
		if r.Diagnostics.Fails(false) {
			return
		}
		pipeline.Write(t.Context(), r, &write.Folders{}, dir, &r.Diagnostics)
		_, err := sceneconfig.Load(filepath.Join(dir, "level.scene.json"))
		check(t, err)
	})
}

func TestAnEditOfHitboxesNeedsAFullRun(t *testing.T) {
	const still = "Guard\n  Hips limb=1,1,1\n  Body skin=Hips\nCrate mesh=cube t=5,0,0"
	const on = "entities: {Guard: {hitboxes: true}"
	for _, c := range []struct {
		before, after string
		node          int32
		isRevised     bool
	}{
		{"{}", on + "}", 0, false},
		{on + "}", "{}", 0, false},
		{on + "}", on + ", Guard/Hips: {hitbox: box}}", 1, false},
		{on + ", Guard/Body: {hitboxes: false}}", on + "}", 2, false},
		{on + "}", on + ", Crate: {collider: box}}", 3, true},
	} {
		r := runFiles(t, stagetest.Files{"level.glb": still, "level.ks.yaml": c.before}, pipeline.Options{})
		if got := r.Revise(t.Context(), []byte(c.after), []int32{c.node}); got != c.isRevised {
			t.Errorf("from %s to %s: revised is %v", c.before, c.after, got)
		}
	}
}
