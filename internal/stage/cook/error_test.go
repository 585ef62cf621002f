package cook_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/meshcheck"
	"ksbuild/internal/testkit/solids"
)

// reportedError returns the largest error of the JSON report.
func reportedError(r *pipeline.Result) (worst float64) {
	for _, g := range r.Generated() {
		worst = max(worst, float64(g.Error))
	}
	return worst
}

func TestTheReportedErrorBoundsThePublishedShape(t *testing.T) {
	const precision = 2e-4
	hills := func(cells int) *surface.Mesh {
		return solids.Hills(cells, cells, 0.25, func(x, z float64) float64 { return 0.2 * math.Sin(x) * math.Cos(z) })
	}
	bevelled := solids.BevelledBox(1, 0.6, 0.8, 0.03)
	cases := []struct {
		mesh     *surface.Mesh
		collider string
	}{
		{hills(12), `"mesh"`},
		{hills(17), `"heightfield"`},
		{hills(8), `{"type": "mesh", "center": [0, 0.3, 0]}`},
		{bevelled, `"box"`},
		{bevelled, `{"type": "convex", "rotation": [0, 0.6, 0, 0.8]}`},
		{bevelled, `{"type": "auto", "center": [0.2, 0, 0]}`},
		{solids.Sheet(1, 2), `"auto"`},
		{solids.Sheet(1, 2), `"convex"`},
	}
	random := rand.New(rand.NewPCG(15, 2))
	anyScale := func() vec.V3 {
		return vec.V3{X: 0.5 + random.Float64(), Y: 0.5 + random.Float64(), Z: 0.5 + random.Float64()}
	}
	for _, c := range cases {
		for _, isSheared := range []bool{false, true} {
			outer, inner, turn := vec.One, anyScale(), vec.Quat{Y: random.Float64(), W: 1}.Unit()
			if isSheared {
				outer = vec.V3{X: 3, Y: 1, Z: 0.5}
			}
			if isSheared && c.collider == `"heightfield"` {
				continue // it would be no grid
			}
			l := &level{}
			l.Add(gltftest.Node{
				Name:     "Subject",
				Parent:   l.Add(gltftest.Node{Name: "Group", Scale: outer.To64()}),
				Mesh:     l.Mesh("Subject", solids.Primitive(c.mesh, 0)),
				Rotation: turn.To64(),
				Scale:    inner.To64(),
				Extras:   gltftest.Raw(`{"ks.collider": ` + c.collider + `}`),
			})
			r := l.run(t, cooked)
			source := c.mesh.Transformed(vec.Affine{M: vec.Diagonal(outer).Mul(turn.Mat().Scaled(inner))})
			found := meshcheck.Between(source, &worldOf(r.Published).Mesh, precision)
			bound := reportedError(r)
			// A turned shape answers for how far its points move, even if a half turn would look the same.
			isLoose := bound > 4*found+tolerance && !strings.Contains(c.collider, "rotation")
			if bound < found-precision || isLoose {
				t.Errorf("%s, sheared %v: the error is %g, and %g is found", c.collider, isSheared, bound, found)
			}
			for _, d := range r.Diagnostics.Sorted() {
				if d.Code == diag.LooseFit {
					t.Errorf("%s, sheared %v: %s", c.collider, isSheared, d.Message)
				}
			}
		}
	}
}

// The tiles are out of line, overlap and carry rugs, so that joining both moves faces and drops them.
func TestTheReportedErrorBoundsHowFarAJoinedFloorMoves(t *testing.T) {
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(15, seed))
		jitter := func(most float64) float64 { return most * (2*random.Float64() - 1) }
		l, source := &level{}, &world{faces: []face{{}}}
		add := func(m *surface.Mesh, at vec.V3, collider string) {
			name := fmt.Sprint("Piece", len(source.Vertices))
			l.add(name, l.Mesh(name, solids.Primitive(m, 0)), at.X, at.Y, at.Z, `{"ks.collider": "`+collider+`"}`)
			source.Append(m.Transformed(vec.Affine{M: vec.Identity.M, T: at}))
		}
		unevenness := 0.007 * float64(seed%5) / 4
		for i := range 4 {
			width := 2 + 0.6*float64(seed%2)*random.Float64()
			tile, collider := solids.Box(width, 0.2, width), []string{"mesh", "box", "convex"}[random.IntN(3)]
			if collider == "mesh" && seed%3 == 0 {
				tile = solids.WithoutUnderside(tile)
			}
			add(tile, vec.V3{X: float64(i%2*2 - 1), Y: jitter(unevenness) - 0.1, Z: float64(i/2*2 - 1)}, collider)
		}
		if seed%4 < 2 {
			add(solids.Sheet(0.8, 0.8), vec.V3{X: jitter(1), Y: jitter(0.007), Z: jitter(1)}, "mesh")
		}
		if seed%5 == 0 { // a copy that was left in by mistake
			add(solids.Box(2, 0.2, 2), vec.V3{X: 1, Y: 0.006 - 0.1, Z: 1}, "mesh")
		}
		r := l.run(t, cooked)
		published, bound := worldOf(r.Published), reportedError(r)
		found := meshcheck.Distance(&published.Mesh, &source.Mesh, 1e-4)
		for range 400 {
			x, z := jitter(1.9), jitter(1.9)
			_, height := source.below(x, z)
			found = max(found, published.distanceTo(vec.V3{X: x, Y: height, Z: z}))
		}
		if len(joinedPaths(r.Published)) < 4 || found > bound+1e-4 || bound > tolerance {
			t.Errorf("seed %d: %d pieces are joined with an error of %g, and brute force finds %g",
				seed, len(joinedPaths(r.Published)), bound, found)
		}
	}
}
