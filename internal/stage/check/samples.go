package check

import (
	"math"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// sampleCount is how many points stand for a mesh.
const sampleCount = 48

// lookKey is equal for nodes whose meshes are.
type lookKey struct {
	source   *graph.Source
	geometry int
}

// pointsOn returns points on the faces of a node's mesh that could collide. The list is shared. It
// is empty for a mesh that cannot be read, which is no error, since nothing published depends on it.
func (c *checker) pointsOn(node int32) []vec.V3 {
	n := &c.Resolved.Graph.Nodes[node]
	key := lookKey{n.Source, n.Source.GeometryID(int(n.Index))}
	get, ok := c.looks.Load(key)
	if !ok {
		get, _ = c.looks.LoadOrStore(key, sync.OnceValue(func() []vec.V3 {
			piece := resolve.Piece{Source: n.Source, Index: n.Index, Node: node, Transform: vec.Identity}
			job := resolve.Job{Pieces: []resolve.Piece{piece}, Surfaces: &c.Authored.Declared.Surfaces}
			source, _, err := build.ReadMesh(&job)
			if err != nil {
				return nil
			}
			return sample(source.Mesh)
		}))
	}
	return get.(func() []vec.V3)()
}

// sample spreads points over a mesh by area, the same each time. Its vertices would
// not do: those of a floor are all at its corners, where the pillars stand.
func sample(mesh *collider.Mesh) (points []vec.V3) {
	area := func(t int) float64 {
		a, b, c := corners(mesh, int32(t))
		return b.Sub(a).Cross(c.Sub(a)).Len()
	}
	total := 0.0
	for t := range mesh.Triangles {
		total += area(t)
	}
	passed := 0.0
	for t := range mesh.Triangles {
		passed += area(t)
		for len(points) < sampleCount && total*(float64(len(points))+0.5) < passed*sampleCount {
			a, b, c := corners(mesh, int32(t))
			u, v := inTriangle(len(points))
			points = append(points, a.Add(b.Sub(a).Scale(u)).Add(c.Sub(a).Scale(v)))
		}
	}
	return points
}

// inTriangle returns the nth of a sequence of weights that fills a triangle evenly. The
// steps are the inverse powers of the plastic number, which never fall into a pattern.
func inTriangle(n int) (u, v float64) {
	_, u = math.Modf(float64(float64(n+1) * 0.7548776662466927))
	_, v = math.Modf(float64(float64(n+1) * 0.5698402909980532))
	if u+v > 1 {
		return 1 - u, 1 - v
	}
	return u, v
}
