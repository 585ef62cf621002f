package resolve_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/sceneconfig"
)

// outline gives each entity's path, body and colliders.
func outline(scene *resolve.Scene) (lines []string) {
	for _, e := range scene.Entities {
		line := fmt.Sprint(scene.Graph.Nodes[e.Node].Path, " ", e.Body)
		for _, c := range e.Colliders {
			line += fmt.Sprint(" ", scene.Graph.Nodes[c.Node].Name(), ":", scene.Jobs[c.Job].Request.Type)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestEntitiesAndTheirColliders(t *testing.T) {
	for name, test := range map[string]struct {
		level          string
		want, problems []string
	}{
		"the topmost mesh owns those below it": {
			level: "Group\n  Wall mesh=cube\n    Trim mesh=cube",
			want:  []string{"Group/Wall static Wall:mesh Trim:mesh"},
		},
		"a dynamic body gets hulls, and moves the entities below it": {
			level: `Cart mesh=cube extras={"ks.body": "dynamic"}` + "\n  " + `Flag mesh=cube extras={"ks.id": 3}`,
			want:  []string{"Cart dynamic Cart:convex", "Cart/Flag kinematic Flag:mesh"},
		},
		"a marked solid replaces unmarked meshes": {
			level:    "Rock mesh=ball\n  " + `Proxy mesh=cube extras={"ks.collider": "box"}`,
			want:     []string{"Rock static Proxy:box"},
			problems: []string{"replaced-mesh Rock"},
		},
		"a trigger replaces nothing": {
			level: "Rock mesh=ball\n  " + `Zone mesh=cube extras={"ks.collider.trigger": true}`,
			want:  []string{"Rock static Rock:mesh Zone:convex"},
		},
		"a collider on a group covers its meshes": {
			level: `Pile extras={"ks.collider": "convex"}` + "\n  A mesh=cube\n  B mesh=cube t=2,0,0",
			want:  []string{"Pile static Pile:convex"},
		},
		"ignored and flat nodes are left out": {
			level:    `Off extras={"ks.ignore": true}` + "\n  A mesh=cube\nFlat mesh=cube m=0,0,0,0,0,0,0,0,0,0,0,0,0,0,0,1",
			problems: []string{"zero-scale Flat"},
		},
		"an ID is given once": {
			level:    `A extras={"ks.id": 3}` + "\n" + `B extras={"ks.id": 3}`,
			want:     []string{"A static", "B static"},
			problems: []string{"duplicate-id B"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			scene, diags := stagetest.Files{"level.glb": test.level}.Resolve(t)
			if diff := cmp.Diff([][]string{test.want, test.problems}, [][]string{outline(scene), stagetest.Codes(diags)}); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestEqualRequestsOnOneMeshShareAJob(t *testing.T) {
	scene, _ := stagetest.Files{"level.glb": `
A mesh=cube
B mesh=cube t=5,0,0 s=2,2,2
C mesh=cube extras={"ks.collider": "box"}
D mesh=ball
`}.Resolve(t)
	var jobs []int32
	for _, e := range scene.Entities {
		jobs = append(jobs, e.Colliders[0].Job)
	}
	if !slices.Equal(jobs, []int32{0, 0, 1, 2}) || scene.Jobs[0].Mesh != scene.Jobs[1].Mesh {
		t.Errorf("the jobs are %v", jobs)
	}
}

func TestMotionHasTheSettingsOfItsKindOfBody(t *testing.T) {
	scene, _ := stagetest.Files{"level.glb": `
A extras={"ks.body": "dynamic", "ks.body.gravityFactor": 0.5, "ks.body.freezeRotation": true, "ks.body.stepOffset": 1}
B extras={"ks.body": "character", "ks.body.stepOffset": 1}
`}.Resolve(t)
	rigid := sceneconfig.Body{InertiaRotation: [4]float32{3: 1}, GravityFactor: 1, CollisionDetection: "discrete"}
	crate, player := rigid, rigid
	crate.GravityFactor, crate.FreezeRotation = 0.5, [3]bool{true, true, true}
	player.SlopeLimit, player.StepOffset, player.SkinWidth, player.MinMoveDistance = 45, 1, 0.08, 0.001
	if diff := cmp.Diff([]sceneconfig.Body{crate, player}, []sceneconfig.Body{*scene.Spec(0).Motion, *scene.Spec(1).Motion}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestOnlyASettingGivenToTheNodeWarnsWhenIdle(t *testing.T) {
	_, diags := stagetest.Files{
		"ksbuild.yaml":  `rules: [{match: Ruled, set: {mass: 2}}]`,
		"level.ks.yaml": `entities: {Overridden: {collider: sphere}}`,
		"level.glb": `
Ruled mesh=cube
Direct mesh=cube extras={"ks.mass": 2}
Ball mesh=cube extras={"ks.collider": "sphere", "ks.collider.size": [1, 1, 1]}
Overridden mesh=cube extras={"ks.collider": "box", "ks.collider.size": [1, 1, 1]}
Vase mesh=cube extras={"ks.mass": 2, "ks.fracture": 4}
`}.Resolve(t)
	if got, want := stagetest.Codes(diags), []string{"no-effect Direct", "no-effect Ball"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAJointJoinsTheBodiesAboveItsNodes(t *testing.T) {
	scene, diags := stagetest.Files{"level.glb": `
Frame mesh=cube t=1,0,0
Door mesh=cube t=3,0,0 extras={"ks.body": "dynamic"}
  Hinge t=-1,0,0 extras={"ks.joint.to": "Frame"}
`}.Resolve(t)
	if len(scene.Joints) != 1 || diags != nil {
		t.Fatal(scene.Joints, diags)
	}
	j := scene.Joints[0]
	if j.Joined != [2]int32{1, 0} || j.Published.Frames[0].Position != [3]float32{-1, 0, 0} || j.Published.Frames[1].Position != [3]float32{1, 0, 0} {
		t.Errorf("got %+v", j)
	}
}
