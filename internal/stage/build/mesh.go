package build

import (
	"crypto/sha256"
	"fmt"

	"ksbuild/collider"
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// MaxJoinedTriangles stops a small file from joining one mesh to itself a million times.
const MaxJoinedTriangles = 10_000_000

// Mesh reads the pieces of a job as one mesh. On an error it returns the file at fault.
func Mesh(pieces []resolve.Piece) (*collider.Mesh, *graph.Source, error) {
	mesh := &collider.Mesh{}
	for _, piece := range pieces {
		part, err := piece.Geometry()
		if err != nil {
			return nil, piece.Source, err
		}
		if len(pieces) == 1 && piece.Transform == vec.Identity {
			return &collider.Mesh{Vertices: part.Vertices, Triangles: part.Triangles}, nil, nil
		}
		if len(mesh.Triangles)+len(part.Triangles) > MaxJoinedTriangles {
			return nil, nil, fmt.Errorf("the meshes below the node have more than %d triangles together", MaxJoinedTriangles)
		}
		mesh.Triangles = AppendTriangles(mesh.Triangles, part.Triangles, len(mesh.Vertices), piece.Transform)
		for _, v := range part.Vertices {
			mesh.Vertices = append(mesh.Vertices, piece.Transform.Apply(vec.From32(v)).To32())
		}
	}
	return mesh, nil, nil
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
