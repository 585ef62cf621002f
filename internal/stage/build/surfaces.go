package build

import (
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/author"
	"ksbuild/sceneconfig"
)

// surfaceRun is some triangles in a row of a SourceMesh.
type surfaceRun struct {
	surface   author.Surface
	triangles int
}

// addSurfaces says what the fitted collider is made of.
func (f *Fit) addSurfaces(source *SourceMesh) {
	f.Surface = source.runs[0].surface
	isMixed := slices.ContainsFunc(source.runs, func(run surfaceRun) bool { return run.surface != f.Surface })
	if !isMixed {
		return
	}
	shape := &f.Collider.Parts[0].Shape
	if shape.Type != collider.TriangleMesh {
		f.Surface = author.Surface{Material: source.mainMaterial()}
		return
	}
	f.Surface = author.PlainSurface
	f.Faces = source.surfacesOf(shape.Mesh)
}

// mainMaterial returns the material that covers most of the mesh. Of equals, the first wins.
func (m *SourceMesh) mainMaterial() sceneconfig.Index {
	areas := map[sceneconfig.Index]float64{}
	rest := m.Mesh.Triangles
	for _, run := range m.runs {
		for _, t := range rest[:run.triangles] {
			a, b, c := vec.From32(m.Mesh.Vertices[t[0]]), vec.From32(m.Mesh.Vertices[t[1]]), vec.From32(m.Mesh.Vertices[t[2]])
			areas[run.surface.Material] += b.Sub(a).Cross(c.Sub(a)).Len()
		}
		rest = rest[run.triangles:]
	}
	main := m.runs[0].surface.Material
	for _, run := range m.runs {
		if areas[run.surface.Material] > areas[main] {
			main = run.surface.Material
		}
	}
	return main
}

// surfacesOf returns the surface of each triangle of the cleaned mesh, which has some of m's in the same order.
func (m *SourceMesh) surfacesOf(cleaned *collider.Mesh) []author.Surface {
	surfaces := make([]author.Surface, 0, len(cleaned.Triangles))
	rest := m.Mesh.Triangles
	for _, run := range m.runs {
		for _, t := range rest[:run.triangles] {
			next := len(surfaces)
			if next < len(cleaned.Triangles) && sameCorners(m.Mesh, t, cleaned, cleaned.Triangles[next]) {
				surfaces = append(surfaces, run.surface)
			}
		}
		rest = rest[run.triangles:]
	}
	for len(surfaces) < len(cleaned.Triangles) { // only a wrong cache entry has others
		surfaces = append(surfaces, author.PlainSurface)
	}
	return surfaces
}

// sameCorners reports whether two triangles are equal, whichever corner each starts at.
func sameCorners(a *collider.Mesh, s [3]uint32, b *collider.Mesh, t [3]uint32) bool {
	for start := range 3 {
		same := func(k int) bool { return a.Vertices[s[(start+k)%3]] == b.Vertices[t[k]] }
		if same(0) && same(1) && same(2) {
			return true
		}
	}
	return false
}
