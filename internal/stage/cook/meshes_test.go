package cook_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/meshcheck"
	"ksbuild/internal/testkit/solids"
	"ksbuild/internal/testkit/stagetest"
	"ksbuild/sceneconfig"
)

func movedEast(m *surface.Mesh, x float64) *surface.Mesh {
	return m.Transformed(vec.Affine{M: vec.Identity.M, T: vec.V3{X: x}})
}

func hills(x, z float64) float64 { return math.Sin(x/5)*math.Cos(z/7) + x/10 }

// terrainLevel has mud where X is over 3, and may have a hole.
func terrainLevel(node gltftest.Node, hole bool) *level {
	l := &level{project: "materials: {mud: {}}\nsurfaces: [{match: Mud, material: mud}]"}
	ground := solids.Hills(60, 40, 0.5, hills)
	parts := [2]surface.Mesh{{Vertices: ground.Vertices}, {Vertices: ground.Vertices}}
	for t, corners := range ground.Triangles {
		c := ground.Corners(t)
		switch center := c[0].Add(c[1]).Add(c[2]).Scale(1.0 / 3); {
		case hole && math.Hypot(center.X+5, center.Z-2) < 1.3:
		case center.X > 3:
			parts[1].Add(corners, 0)
		default:
			parts[0].Add(corners, 0)
		}
	}
	both := map[string]any{"doubleSided": true}
	node.Name = "Ground"
	node.Mesh = l.Mesh("Ground", solids.Primitive(&parts[0], l.material("Grass", both)), solids.Primitive(&parts[1], l.material("Mud", both)))
	l.Add(node)
	return l
}

func TestTerrainBecomesHeightfieldsHoweverItIsPlaced(t *testing.T) {
	for name, node := range map[string]gltftest.Node{
		"as it is": {},
		"turned":   {Translation: [3]float64{9, 2, -4}, Rotation: [4]float64{0, 0.6, 0, 0.8}, Scale: [3]float64{1.5, 0.5, 0.8}},
		"mirrored": {Scale: [3]float64{-1, 1, 1}},
		"tilted":   {Rotation: vec.Quat{X: 0.1, W: 1}.Unit().To64()},
	} {
		for _, coordinates := range []string{"gltf", "unity"} {
			for _, hole := range []bool{false, true} {
				t.Run(fmt.Sprint(name, " ", coordinates, " ", hole), func(t *testing.T) {
					l := terrainLevel(node, hole)
					authored := worldOf(l.run(t, pipeline.Options{Coordinates: coordinates}).Published)
					r := l.run(t, pipeline.Options{Cook: new(true), Coordinates: coordinates})
					if !slices.Equal(r.Published.Requires, []string{"heightfield"}) || !hole && len(r.Published.Shapes) != 1 {
						t.Fatalf("%d shapes, requiring %v", len(r.Published.Shapes), r.Published.Requires)
					}
					w := worldOf(r.Published)
					if off := meshcheck.Between(&authored.Mesh, &w.Mesh, 0.02); off > largestError(r) || largestError(r) > tolerance {
						t.Errorf("it is %g m out, and the report says %g", off, largestError(r))
					}
					for i := 0; i < len(authored.Triangles); i += 41 {
						c := authored.Corners(i)
						p := c[0].Add(c[1]).Add(c[2]).Scale(1.0 / 3)
						if got, _ := w.below(p.X, p.Z); got != authored.faces[authored.Labels[i]] {
							t.Fatalf("the face at %.2f is %+v", p, got)
						}
					}
				})
			}
		}
	}
}

func TestEachScaleOfATerrainGetsItsOwnField(t *testing.T) {
	l := &level{}
	mesh := l.Mesh("Ground", solids.Primitive(solids.Hills(20, 20, 0.5, hills), 0))
	for i, scale := range []float64{1, 2, 1} {
		l.Add(gltftest.Node{Name: fmt.Sprint("G", i), Mesh: mesh, Translation: [3]float64{float64(50 * i), 0, 0}, Scale: [3]float64{scale, scale, scale}})
	}
	authored, scene := worldOf(l.run(t, pipeline.Options{}).Published), l.run(t, cooked).Published
	if len(scene.Shapes) != 2 || !meshcheck.Within(&authored.Mesh, &worldOf(scene).Mesh, tolerance, 0.02) {
		t.Errorf("got %+v", scene.Shapes)
	}
}

func TestAHeightfieldCanBeAskedForWithoutCooking(t *testing.T) {
	l := &level{}
	const asks = `{"ks.collider": "heightfield"}`
	l.add("Mound", l.Mesh("Mound", solids.Primitive(solids.Hills(3, 2, 0.5, hills), 0)), 0, 0, 0, asks)
	ball, _ := gltftest.Stock("ball")
	l.add("Rock", l.Mesh("Rock", ball), 9, 0, 0, asks)
	r := l.run(t, pipeline.Options{})
	typeOf := func(path string) sceneconfig.ShapeType {
		i := slices.IndexFunc(r.Published.Entities, func(e sceneconfig.Entity) bool { return e.Path == path })
		return r.Published.Shapes[r.Published.Entities[i].Colliders[0].Shape].Type
	}
	if got := fmt.Sprint(typeOf("Mound"), " ", typeOf("Rock"), stagetest.Codes(r.Diagnostics)); got != "heightfield mesh[not-cooked Rock]" {
		t.Errorf("got %s", got)
	}
}

func TestSurfacesNeedNoCooking(t *testing.T) {
	l := &level{project: `
materials: {mud: {}, ice: {}, stone: {}}
surfaces: [{match: "M*", material: ice}, {match: "Mud*", material: mud}, {match: [Leaves, Fern], collide: false}]`}
	plain, mud, leaves := l.material("Plain", nil), l.material("Mud.001", nil), l.material("Leaves", nil)
	marked := l.material("Mud.002", map[string]any{"extras": map[string]any{"ks.material": "ice"}})
	strip := func(x, width float64, material gltftest.Ref) gltftest.Primitive {
		return solids.Primitive(movedEast(solids.Box(width, 0.2, 2), x), material)
	}
	path := l.Mesh("Path", strip(0, 1, plain), strip(3, 3, mud), strip(6, 1, marked), strip(9, 1, leaves))
	for i, extras := range []string{`{"ks.material": "stone"}`, `{"ks.collider.material": "stone"}`, `{"ks.collider": "box", "ks.material": "stone"}`} {
		l.add(fmt.Sprint("Path", i), path, 0, 0, float64(10*i), extras)
	}
	l.Add(gltftest.Node{Name: "Mirrored", Mesh: path, Translation: [3]float64{0, 0, 30}, Scale: [3]float64{1, 1, -1}})
	l.add("Sized", path, 0, 0, 40, `{"ks.collider": {"type": "box", "size": [1, 1, 1]}}`)
	l.add("Bush", l.Mesh("Bush", strip(0, 1, leaves)), 0, 5, 0, "")
	r := l.run(t, pipeline.Options{})
	w := worldOf(r.Published)
	for i, want := range []string{"stone mud ice -", "stone stone stone -", "mud mud mud -", "default mud ice -", "mud - - -"} {
		var got []string
		for _, x := range []float64{0, 3, 6, 9} {
			f, _ := w.below(x, float64(10*i)+0.1)
			got = append(got, cmp.Or(f.material, "-"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("row %d has %v, want %s", i, got, want)
		}
	}
	if len(r.Published.Entities) != 5 || len(r.Published.Requires) > 0 || len(r.Diagnostics) > 0 {
		t.Errorf("%d entities, requiring %v, with %v; want no bush, and a file that older loaders take", len(r.Published.Entities), r.Published.Requires, r.Diagnostics)
	}
}

func TestOnlyOpenSheetsGetASecondSide(t *testing.T) {
	l := &level{}
	both := l.material("Both", map[string]any{"doubleSided": true})
	sheet, box := solids.Sheet(1, 1), movedEast(solids.Box(1, 1, 1), 3)
	mixed := l.Mesh("Mixed", solids.Primitive(sheet, both), solids.Primitive(box, both), solids.Primitive(movedEast(sheet, 6), 0))
	for i, extras := range []string{"", `{"ks.collider.twoSided": false}`, `{"ks.collider.twoSided": true}`, `{"ks.cook": false}`} {
		l.add(fmt.Sprint("N", i), mixed, 0, 0, float64(10*i), extras)
	}
	for cook, want := range map[bool]string{true: "2-- --- 222 --- ", false: "--- --- 222 --- "} {
		w, got := worldOf(l.run(t, pipeline.Options{Cook: &cook}).Published), ""
		for i := range 4 {
			for _, x := range []float64{0, 3, 6} {
				f, _ := w.below(x, float64(10*i)+0.1)
				got += map[bool]string{true: "2", false: "-"}[f.twoSided]
			}
			got += " "
		}
		if got != want {
			t.Errorf("with cook %t: got %s, want %s", cook, got, want)
		}
	}
}

func TestHugeTrianglesAreSplitOnlyWhereTheyAreHuge(t *testing.T) {
	l := &level{}
	cube := l.Box("Cube", 1, 1, 1)
	l.Add(gltftest.Node{Name: "Ground", Mesh: cube, Scale: [3]float64{2000, 1, 900}})
	l.add("Crate", cube, 0, 9, 0, "")
	r := l.run(t, cooked)
	w := worldOf(r.Published)
	if longest := w.LongestEdge(); longest > 100 || w.Welded().OpenEdges() != nil {
		t.Errorf("the longest edge is %g m, and %d are open", longest, len(w.Welded().OpenEdges()))
	}
	if crate := r.Cooked().Outcomes[0]; crate.Node != "Crate" || crate.Triangles != 12 {
		t.Errorf("got %+v", crate)
	}
}

func TestThinBodiesBecomeContinuousUnlessTheySayOtherwise(t *testing.T) {
	l := &level{}
	board := solids.Box(2, 0.03, 2)
	slanted := board.Transformed(vec.Affine{M: vec.Quat{X: 0.4, W: 1}.Unit().Mat()})
	for i, body := range []struct {
		mesh   *surface.Mesh
		extras string
	}{{board, ""}, {slanted, ""}, {solids.Box(1, 1, 1), ""}, {board, `, "ks.body.collisionDetection": "discrete"`}, {board, `, "ks.cook": false`}} {
		extras := fmt.Sprintf(`{"ks.body": "dynamic", "ks.id": %d%s}`, i+1, body.extras)
		l.add(fmt.Sprint("B", i), l.Mesh("", solids.Primitive(body.mesh, 0)), float64(9*i), 0, 0, extras)
	}
	var got []string
	for _, e := range l.run(t, cooked).Published.Entities {
		got = append(got, e.Body.CollisionDetection)
	}
	if want := "continuous continuous discrete discrete discrete"; strings.Join(got, " ") != want {
		t.Errorf("got %v, want %s", got, want)
	}
}

func TestAMeshThatFloat32CannotHoldIsPublishedAsAuthored(t *testing.T) {
	l := &level{}
	l.add("Far", l.Mesh("Far", solids.Primitive(movedEast(solids.Hills(4, 4, 1, hills), 1e5), 0)), -1e5, 0, 0, "")
	r := l.run(t, cooked)
	if codes := stagetest.Codes(r.Diagnostics); !slices.Equal(codes, []string{"not-cooked Far"}) || len(r.Published.Meshes[0].Triangles) != 32 {
		t.Errorf("got %v and %d triangles", codes, len(r.Published.Meshes[0].Triangles))
	}
}

func TestOneNoteSaysWhenCookingWouldHelp(t *testing.T) {
	for name, test := range map[string]struct {
		build func(*level)
		notes int
	}{
		"a few tiles":     {func(l *level) { l.row(3, nil) }, 0},
		"many tiles":      {func(l *level) { l.row(20, nil) }, 1},
		"decided against": {func(l *level) { l.row(20, nil); l.project = "cook: false" }, 0},
		"cooked":          {func(l *level) { l.row(20, nil); l.project = "cook: {tolerance: 0.01}" }, 0},
		"a huge floor":    {func(l *level) { l.add("F", l.Mesh("", solids.Primitive(solids.Sheet(900, 900), 0)), 0, 0, 0, "") }, 1},
		"a dense mesh": {func(l *level) {
			l.add("F", l.Mesh("", solids.Primitive(solids.Hills(160, 160, 0.1, hills), 0)), 0, 0, 0, "")
		}, 1},
	} {
		l := &level{}
		test.build(l)
		r := l.run(t, pipeline.Options{})
		if len(r.Diagnostics) != test.notes || r.Diagnostics.Fails(true) || (r.Cooked() != nil) != (name == "cooked") {
			t.Errorf("%s: got %v", name, r.Diagnostics)
		}
	}
}
