package world_test

import (
	"math"
	"path/filepath"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/publish"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

type xyz = [3]float64

const (
	frame     = 1.0 / 60
	box       = ` extras={"ks.collider": "box"}`
	kinematic = ` extras={"ks.collider": "box", "ks.body": "kinematic"}`
	floor     = "Floor mesh=cube t=0,-0.5,0 s=200,1,200" + box + "\n"
	person    = `"ks.body": "character", "ks.collider": {"type": "capsule", "radius": 0.3, "height": 1.8}`
	walker    = ` extras={` + person + `}`

	skin = 0.08
	// standing is the height of a walker's origin above what it stands on.
	standing = 0.9 + skin
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func load(t testing.TB, path string) *sceneconfig.Scene {
	t.Helper()
	result, err := publish.Run(t.Context(), publish.Options{Scenes: []string{path}, Output: t.TempDir(), NoCache: true})
	if err != nil || !result.OK {
		t.Fatalf("%s: %v %+v", filepath.Base(path), err, result)
	}
	return must(sceneconfig.Load(result.Scenes[0].Output))
}

// level publishes a gltftest.Outline, in a project that may be empty.
func level(t testing.TB, outline, project string) *world.World {
	t.Helper()
	scene := load(t, stagetest.Files{"level.glb": outline, "ksbuild.yaml": project}.Write(t))
	return must(world.New(scene, world.Options{}))
}

func at(x, y, z float64) sceneconfig.Pose { return sceneconfig.Pose{Position: xyz{x, y, z}} }

func near(t testing.TB, what string, got, want xyz, within float64) {
	t.Helper()
	if off := vec.From64(got).Sub(vec.From64(want)).Len(); !(off <= within) {
		t.Errorf("%s is at %.4f, which is %.4f from %.4f", what, got, off, want)
	}
}

// path returns what a query has met, or "".
func path(hit world.Hit, isHit bool) string {
	if !isHit {
		return ""
	}
	return hit.Entity.Path
}

func down(x, z float64) world.Ray { return world.Ray{Origin: xyz{x, 50, z}, Direction: xyz{0, -1, 0}} }

// legs walks the character named Walker under gravity.
type legs struct {
	world *world.World
	body  *world.Body
	fall  float64
}

// land lets it come to rest.
func land(w *world.World) *legs {
	l := &legs{world: w, body: w.BodyAt("Walker")}
	l.walk(0.3, xyz{}, nil)
	return l
}

// walk returns where it ends. each, unless nil, sees every frame.
func (l *legs) walk(seconds float64, velocity xyz, each func(world.Footing)) xyz {
	for range int(math.Round(seconds / frame)) {
		l.fall += 9.81 * frame
		footing := must(l.world.MoveCharacter(l.body, vec.From64(velocity).Sub(vec.V3{Y: l.fall}).Scale(frame).To64()))
		if footing.Ground != nil {
			l.fall = 0
		}
		if each != nil {
			each(footing)
		}
		l.world.Step(frame)
	}
	return l.body.Pose().Position
}

func turned(angle float64, v xyz) xyz { return vec.Turn(vec.V3{Y: angle}).Rotate(vec.From64(v)).To64() }
