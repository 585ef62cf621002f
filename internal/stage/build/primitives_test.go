package build_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/solids"
	"ksbuild/internal/tool/explain"
	"ksbuild/sceneconfig"
)

var (
	gateTurn   = vec.Quat{Y: 0.3, W: 1}.Unit()
	gateScales = []vec.V3{{X: 1, Y: 1, Z: 1}, {X: -1, Y: 1, Z: 1}, {X: 1, Y: 1, Z: 0.5}}
)

// gateLevel has a gate with a ball above it at each of gateScales, and returns its path.
func gateLevel(t *testing.T, projectFile string) string {
	t.Helper()
	ball, _ := gltftest.Stock("ball")
	above := vec.Affine{M: vec.Identity.M, T: vec.V3{Y: 5}}
	gate := solids.Carve([]solids.Block{solids.Between(-1, 0, 0, 2, 3, 0.4)}, solids.Between(0, 0, 0, 1, 2, 1)).
		With(solids.Mesh{Vertices: ball.Vertices, Triangles: ball.Triangles}, above).
		Moved(vec.TRS(vec.V3{}, gateTurn, vec.One))
	const settings = `{"ks.body": "dynamic", "ks.collider": {"type": "auto", "primitives": true, "tolerance": 0.04}}`
	var b gltftest.Builder
	mesh := b.Mesh("Gate", gltftest.Primitive{Vertices: gate.Vertices, Triangles: gate.Triangles})
	for i, scale := range gateScales {
		b.Add(gltftest.Node{
			Name:        string(rune('A' + i)),
			Mesh:        mesh,
			Translation: [3]float64{0, 0, float64(10 * i)},
			Scale:       scale.To64(),
			Extras:      settings,
		})
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, project.FileName), []byte(projectFile), 0o600); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "level.glb")
	if err := b.Write(path); err != nil {
		t.Fatal(err)
	}
	return path
}

func runClean(t *testing.T, path string, opts pipeline.Options) *pipeline.Result {
	t.Helper()
	proj, diags := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, opts)
	t.Cleanup(r.Close)
	if diags.Join(r.Diagnostics); diags.Count(diag.Error)+diags.Count(diag.Warning) > 0 {
		t.Fatal(diags)
	}
	return r
}

func TestPrimitivesAreReportedAndBudgetedByTheirTypes(t *testing.T) {
	// Only the stretched gate has hulls: three sheared boxes, and the ball.
	r := runClean(t, gateLevel(t, "budgets: {scene: {hullVertices: 152}}"), pipeline.Options{Cook: new(true)})
	rows := r.Generated()
	if len(rows) != 2 {
		t.Fatalf("got %+v", rows)
	}
	if g := rows[0]; g.Instances != 2 || g.Type != "convex" || g.Parts != 4 || g.Boxes != 3 || g.Spheres != 1 {
		t.Errorf("the even gates are %+v", g)
	}
	if g := rows[1]; g.Spheres != 0 || g.Error > g.Tolerance {
		t.Errorf("the stretched gate is %+v", g)
	}
	isDescribed := func(fact [2]string) bool { return strings.HasPrefix(fact[1], "4 parts, 3 boxes, 1 sphere, error") }
	if facts := explain.Facts(r, r.Level.Resolved.Entities[0].Node); !slices.ContainsFunc(facts, isDescribed) {
		t.Errorf("explain says %q", facts)
	}
}

// inBox reports whether a point of the world is inside one of an entity's boxes.
func inBox(scene *sceneconfig.Scene, e *sceneconfig.Entity, point vec.V3) bool {
	return slices.ContainsFunc(e.Colliders, func(c sceneconfig.Collider) bool {
		pose := vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation), vec.One).
			Mul(vec.TRS(vec.From32(c.Position), vec.QuatFrom32(c.Rotation), vec.One))
		back, _ := pose.Inverse()
		return back.Apply(point).Abs().Sub(vec.From32(scene.Shapes[c.Shape].Size).Scale(0.5)).Largest() < 0
	})
}

func TestBoxesStandWhereTheMeshDoesInEitherHandedness(t *testing.T) {
	path := gateLevel(t, "")
	for coordinates, flip := range map[string]float64{"gltf": 1, "unity": -1} {
		scene := runClean(t, path, pipeline.Options{Coordinates: coordinates}).Published
		for i, scale := range gateScales[:2] {
			e := &scene.Entities[slices.IndexFunc(scene.Entities, func(e sceneconfig.Entity) bool {
				return e.Position[2] == float32(10*i)
			})]
			for x, want := range map[float64]bool{-1.01: false, -0.01: true, 0.01: false, 0.99: false, 1.99: true} {
				point := gateTurn.Rotate(vec.V3{X: x, Y: 1, Z: 0.39}).Mul(scale).Add(vec.V3{Z: float64(10 * i)})
				if got := inBox(scene, e, point.Mul(vec.V3{X: flip, Y: 1, Z: 1})); got != want {
					t.Errorf("%s, scale %v: solid at X = %g is %v", coordinates, scale, x, got)
				}
			}
		}
	}
}

func TestPrimitivesComeFromTheCacheOnlyWhenAskedFor(t *testing.T) {
	path, opts := gateLevel(t, ""), pipeline.Options{Build: build.Options{Cache: cache.Open(t.TempDir())}}
	cold, warm := runClean(t, path, opts), runClean(t, path, opts)
	want, _ := cold.Published.MarshalJSON()
	if got, err := warm.Published.MarshalJSON(); err != nil || !bytes.Equal(got, want) || warm.Stats().Built != 0 {
		t.Errorf("the warm run built %d shapes, and differs or fails: %v", warm.Stats().Built, err)
	}
	fitted := cold.Level.Built.Fits[0].Collider
	for r, want := range map[collider.Request]bool{
		{Type: collider.Auto, Primitives: true}:                  true,
		{Type: collider.Auto, Primitives: true, BoxesOnly: true}: false,
		{Type: collider.Auto}:                                    false,
	} {
		if build.Answers(fitted, r) != want {
			t.Errorf("%+v: want %v", r, want)
		}
	}
}
