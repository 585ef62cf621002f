package build

import (
	"crypto/sha256"
	"fmt"

	"ksbuild/collider"
	"ksbuild/gltf"
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// MaxJoinedTriangles stops a small file from joining one mesh to itself a million times.
const MaxJoinedTriangles = 10_000_000

// SourceMesh is the faces of a job's pieces that collide, as one mesh.
type SourceMesh struct {
	Mesh *collider.Mesh
	runs []surfaceRun // at least one
}

// ReadMesh reads the mesh of a job that has pieces. On an error it returns the file at fault.
func ReadMesh(job *resolve.Job) (*SourceMesh, *graph.Source, error) {
	source := &SourceMesh{Mesh: &collider.Mesh{}}
	mesh := source.Mesh
	for _, piece := range job.Pieces {
		part, err := piece.Geometry()
		if err != nil {
			return nil, piece.Source, err
		}
		triangles := source.addRuns(part, piece.Source, job.Surfaces)
		if len(job.Pieces) == 1 && piece.Transform == vec.Identity {
			mesh.Vertices = part.Vertices
			mesh.Triangles = triangles
			break
		}
		if len(mesh.Triangles)+len(triangles) > MaxJoinedTriangles {
			return nil, nil, fmt.Errorf("the meshes below the node have more than %d triangles together", MaxJoinedTriangles)
		}
		mesh.Triangles = AppendTriangles(mesh.Triangles, triangles, len(mesh.Vertices), piece.Transform)
		for _, v := range part.Vertices {
			mesh.Vertices = append(mesh.Vertices, piece.Transform.Apply(vec.From32(v)).To32())
		}
	}
	if len(source.runs) == 0 { // with no triangle, a fit would take the vertices for a cloud of points
		return &SourceMesh{Mesh: &collider.Mesh{}, runs: []surfaceRun{{surface: author.PlainSurface}}}, nil, nil
	}
	return source, nil, nil
}

// addRuns notes the surfaces of a piece's faces that collide, and returns those faces. It reuses part's list.
func (m *SourceMesh) addRuns(part *gltf.Geometry, file *graph.Source, surfaces *author.Surfaces) [][3]uint32 {
	if part.Materials == nil {
		m.runs = append(m.runs, surfaceRun{author.PlainSurface, len(part.Triangles)})
		return part.Triangles
	}
	kept, rest := part.Triangles[:0], part.Triangles
	for _, run := range part.Materials {
		if surface := surfaces.Of(file, run.Material); !surface.Passable {
			kept = append(kept, rest[:run.Triangles]...)
			m.runs = append(m.runs, surfaceRun{surface, run.Triangles})
		}
		rest = rest[run.Triangles:]
	}
	return kept
}

// AppendTriangles appends those of a mesh whose vertices will start at first, and
// keeps them facing outward under a transform that mirrors.
func AppendTriangles(out, triangles [][3]uint32, first int, transform vec.Affine) [][3]uint32 {
	base, mirrored := uint32(first), transform.M.Det() < 0
	for _, t := range triangles {
		if mirrored {
			t[1], t[2] = t[2], t[1]
		}
		out = append(out, [3]uint32{base + t[0], base + t[1], base + t[2]})
	}
	return out
}

// Digest stands for a mesh in a cache key.
func Digest(mesh *collider.Mesh) []byte {
	h := sha256.New()
	fmt.Fprintln(h, len(mesh.Vertices))
	_ = meshbytes.Write(h, mesh.Vertices, mesh.Triangles) // a hash takes every write
	return h.Sum(nil)
}
