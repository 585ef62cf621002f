package cook_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/surface"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/gltftest"
	"ksbuild/internal/testkit/solids"
	"ksbuild/sceneconfig"
)

const tolerance = 0.02

// level is a scene and its project.
type level struct {
	gltftest.Builder
	project   string
	materials []any
	dir       string
}

func (l *level) material(name string, members map[string]any) gltftest.Ref {
	all := map[string]any{"name": name}
	for key, value := range members {
		all[key] = value
	}
	l.materials = append(l.materials, all)
	l.Top = map[string]any{"materials": l.materials}
	return l.Material(name, [4]float64{}, 0, 0)
}

func (l *level) add(name string, mesh gltftest.Ref, x, y, z float64, extras string) gltftest.Ref {
	return l.Add(gltftest.Node{Name: name, Mesh: mesh, Translation: [3]float64{x, y, z}, Extras: gltftest.Raw(extras)})
}

// row adds tiles of 2 m along X, with their tops at Y = 0. extras has those of some, by number.
func (l *level) row(count int, extras map[int]string) {
	tile := l.Mesh("Tile", solids.Primitive(solids.Box(2, 0.2, 2), 0))
	for i := range count {
		l.add(fmt.Sprint("Tile", i), tile, float64(2*i), -0.1, 0, extras[i])
	}
}

func (l *level) run(t *testing.T, opts pipeline.Options) *pipeline.Result {
	t.Helper()
	if l.dir == "" {
		l.dir = t.TempDir()
	}
	path := filepath.Join(l.dir, "level.glb")
	if err := l.Write(path); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(l.dir, project.FileName), []byte(l.project), 0o600); err != nil {
		t.Fatal(err)
	}
	return run(t, path, opts)
}

// run fails the test on an error, or if the published scene would not load.
func run(t *testing.T, path string, opts pipeline.Options) *pipeline.Result {
	t.Helper()
	proj, diags := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, opts)
	t.Cleanup(r.Close)
	if diags.Join(r.Diagnostics); diags.Count(diag.Error) > 0 {
		t.Fatal(diags)
	}
	data, err := r.Published.MarshalJSON()
	if err == nil {
		err = new(sceneconfig.Scene).UnmarshalJSON(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var cooked = pipeline.Options{Cook: new(true)}

// face is what a label of a world stands for.
type face struct {
	path, material string
	twoSided       bool
}

// world is the static triangles of a published scene.
type world struct {
	surface.Mesh
	faces []face
}

func worldOf(scene *sceneconfig.Scene) *world {
	w := &world{}
	for _, e := range scene.Entities {
		for _, c := range e.Colliders {
			if e.Body == nil && !c.Trigger {
				w.addCollider(scene, &e, &c)
			}
		}
	}
	return w
}

func (w *world) addCollider(scene *sceneconfig.Scene, e *sceneconfig.Entity, c *sceneconfig.Collider) {
	shape := &scene.Shapes[c.Shape]
	vertices, triangles := scene.Triangles(shape)
	if vertices == nil {
		vertices, triangles = shapes.Named(shape.Type).Surface(shapes.Lengths{Size: shape.Size, Radius: shape.Radius, Height: shape.Height})
	}
	pose := vec.TRS(vec.From32(e.Position), vec.QuatFrom32(e.Rotation), vec.One).
		Mul(vec.TRS(vec.From32(c.Position), vec.QuatFrom32(c.Rotation), vec.From32(c.Scale)))
	part := &surface.Mesh{Triangles: triangles}
	for _, v := range vertices {
		part.AddVertex(pose.Apply(vec.From32(v)))
	}
	runs := scene.FacesOf(shape)
	if runs == nil {
		runs = []sceneconfig.Faces{{Count: int64(len(triangles)), Material: sceneconfig.None}}
	}
	for _, run := range runs {
		f := face{path: e.Path, material: scene.Materials[max(0, c.Material)].Name, twoSided: run.TwoSided}
		if run.Entity != 0 {
			f.path = scene.Entity(run.Entity).Path
		}
		if run.Material != sceneconfig.None {
			f.material = scene.Materials[run.Material].Name
		}
		for range run.Count {
			part.Labels = append(part.Labels, int32(len(w.faces)))
		}
		w.faces = append(w.faces, f)
	}
	w.Append(part)
}

// cast returns the first face that blocks a ray, and how far it is. That is infinite for none.
func (w *world) cast(from, direction vec.V3) (first face, distance float64) {
	distance = math.Inf(1)
	for t := range w.Triangles {
		c := w.Corners(t)
		normal := c[1].Sub(c[0]).Cross(c[2].Sub(c[0]))
		along := c[0].Sub(from).Dot(normal) / direction.Dot(normal)
		f := w.faces[w.Labels[t]]
		if !(along > 0 && along < distance) || direction.Dot(normal) > 0 && !f.twoSided {
			continue
		}
		p := from.Add(direction.Scale(along))
		if p.Sub(vec.NearestOnTriangle(p, c[0], c[1], c[2])).Len() < 1e-9 {
			first, distance = f, along
		}
	}
	return first, distance
}

// below returns the face under a point, and its height.
func (w *world) below(x, z float64) (face, float64) {
	f, distance := w.cast(vec.V3{X: x, Y: 100, Z: z}, vec.V3{Y: -1})
	return f, 100 - distance
}

func (w *world) distanceTo(p vec.V3) float64 {
	nearest := math.Inf(1)
	for t := range w.Triangles {
		c := w.Corners(t)
		nearest = min(nearest, p.Sub(vec.NearestOnTriangle(p, c[0], c[1], c[2])).Len())
	}
	return nearest
}
