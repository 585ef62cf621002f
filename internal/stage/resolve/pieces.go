package resolve

import (
	"ksbuild/gltf"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
)

// Piece is a mesh, and the transform from its space into a job's.
type Piece struct {
	Source *graph.Source
	Index  int32 // the glTF node that has the mesh or, with IsMesh, the glTF mesh
	IsMesh bool
	// Node is the node of the graph that the piece is, or that asks for it.
	Node      int32
	Transform vec.Affine
}

// Geometry reads the piece's mesh.
func (p *Piece) Geometry() (*gltf.Geometry, error) {
	if p.IsMesh {
		return p.Source.MeshGeometry(int(p.Index))
	}
	return p.Source.Geometry(int(p.Index))
}

// Mesh returns the piece's glTF mesh.
func (p *Piece) Mesh() int {
	if p.IsMesh {
		return int(p.Index)
	}
	return int(p.Source.Nodes[p.Index].Mesh)
}

func (p *Piece) skinned() bool { return !p.IsMesh && p.Source.Skinned(int(p.Index)) }

func (r *resolver) piece(i int32, transform vec.Affine) Piece {
	return Piece{Source: r.nodes[i].Source, Index: r.nodes[i].Index, Node: i, Transform: transform}
}

// pieces appends the meshes that a collider on node i is fitted to, in that node's space.
func (r *resolver) pieces(out []Piece, i int32, spec *ColliderSpec) []Piece {
	n := &r.nodes[i]
	switch {
	case spec.SourceMesh >= 0:
		out = append(out, Piece{Source: n.Source, Index: int32(spec.SourceMesh), IsMesh: true, Node: i, Transform: vec.Identity})
	case spec.SourceNode >= 0:
		out = sourcePieces(out, Piece{Source: n.Source, Index: int32(spec.SourceNode), Node: i, Transform: vec.Identity})
	case n.HasMesh:
		out = append(out, r.piece(i, vec.Identity))
	case r.authoredNodes[i].Adopter:
		for child := range r.Graph.Children(i) {
			if r.authoredNodes[child].Adopted && r.Owner[child] != LeftOut {
				out = append(out, r.piece(child, r.nodes[child].Local()))
			}
		}
	default:
		out = r.piecesBelow(out, i)
	}
	for j := range out {
		if out[j].skinned() {
			out[j].Transform = r.skinTransform(&out[j], i)
		}
	}
	return out
}

// skinTransform returns the transform to the space of node i for a skinned piece, which is in the world of its file.
func (r *resolver) skinTransform(p *Piece, i int32) vec.Affine {
	intoMesh, ok := r.Graph.FromFileWorld(p.Node)
	if ok && r.nodes[p.Node].Index == p.Index {
		return p.Transform.Mul(intoMesh) // this way has the same rounding in all instances, so they share a job
	}
	intoNode, _ := r.nodes[i].World.Inverse()
	return intoNode.Mul(r.Graph.Placement(p.Node))
}

// sourcePieces appends the meshes at and below a glTF node, which need not be in the scene.
func sourcePieces(out []Piece, root Piece) []Piece {
	for stack := []Piece{root}; len(stack) > 0; {
		p := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		raw := &p.Source.Nodes[p.Index]
		if raw.Mesh >= 0 && p.Source.HasSurface(int(raw.Mesh)) {
			out = append(out, p)
		}
		for _, index := range raw.Children {
			child := p
			child.Index = index
			child.Transform = p.Transform.Mul(graph.Local(&p.Source.Nodes[index]))
			stack = append(stack, child)
		}
	}
	return out
}

// piecesBelow appends the unmarked meshes below node i that no nearer entity or collider has.
func (r *resolver) piecesBelow(out []Piece, i int32) []Piece {
	above := []Piece{r.piece(i, vec.Identity)}
	for j := i + 1; j < r.nodes[i].End; j++ {
		n := &r.nodes[j]
		isAnothers := r.EntityAt(j) != graph.None || r.fitsMeshesBelow(j)
		if isAnothers || r.Owner[j] == LeftOut {
			j = n.End - 1 // skip its subtree
			continue
		}
		for above[len(above)-1].Node != n.Parent {
			above = above[:len(above)-1]
		}
		piece := r.piece(j, above[len(above)-1].Transform.Mul(n.Local()))
		above = append(above, piece)
		if n.HasMesh && !r.Spec(r.MeshHolder(j)).Main.Marked {
			out = append(out, piece)
		}
	}
	return out
}
