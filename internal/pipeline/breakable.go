package pipeline

import (
	"errors"
	"math"

	"ksbuild/collider/fracture"
	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// Breakable is the meshes of a node, in its unscaled space, and how to shatter them.
// The setting and the command both use it, so that their fragments match.
type Breakable struct {
	fracture.Options
	Pose   vec.Affine // from that space to the world
	Path   string
	scale  vec.M3
	place  diag.Place
	pieces []resolve.Piece
}

// NewBreakable gathers a node's meshes, or the whole scene's for graph.None, with its settings.
func NewBreakable(scene *resolve.Scene, node int32) *Breakable {
	b := &Breakable{Pose: vec.Identity, scale: vec.Identity.M, place: diag.Place{File: scene.Source.Path}}
	nodes := scene.Graph.Nodes
	lo, hi := int32(0), int32(len(nodes))
	if node != graph.None {
		lo, hi = node, nodes[node].End
		b.adopt(scene, node)
	}
	var proxies []resolve.Piece // meshes that are marked as colliders, which may be hidden
	within := make([]vec.Affine, hi-lo)
	for i := lo; i < hi; i++ {
		n := &nodes[i]
		switch {
		case i == node:
			within[0] = vec.Affine{M: b.scale}
		case n.Parent == graph.None:
			within[i] = n.Local()
		default:
			within[i-lo] = within[n.Parent-lo].Mul(n.Local())
		}
		if !n.HasMesh || !belongs(scene, i, node) {
			continue
		}
		piece, holder := resolve.Piece{Source: n.Source, Index: n.Index, Node: i, Transform: within[i-lo]}, i
		if n.Source.Skinned(int(n.Index)) { // its geometry is in world space
			piece.Transform = vec.Identity.Within(b.Pose)
		}
		if scene.Adopted[i] {
			holder = n.Parent
		}
		if main := scene.Spec(holder).Main; node != graph.None && holder != node && main.Marked && main.Type != "none" {
			proxies = append(proxies, piece)
		} else {
			b.pieces = append(b.pieces, piece)
		}
	}
	if b.pieces == nil {
		b.pieces = proxies
	}
	return b
}

// belongs reports whether node i, which is at or below root, breaks with it.
func belongs(scene *resolve.Scene, i, root int32) bool {
	if root != graph.None && (scene.Owner[root] == resolve.Hidden || scene.EntityAt(root) != graph.None) {
		return scene.Owner[i] == scene.Owner[root]
	}
	return scene.Owner[i] != resolve.Hidden
}

func (b *Breakable) adopt(scene *resolve.Scene, node int32) {
	n, s := &scene.Graph.Nodes[node], scene.Spec(node).Settings
	rotation, scale := n.World.M.Decompose()
	b.Pose, b.Path, b.place = vec.Affine{M: rotation, T: n.World.T}, n.Path, n.Place()
	// Without shear the scale is the published one, so that turned copies give equal fragments.
	b.scale = n.World.Within(b.Pose).M
	if m := b.scale; math.Abs(m.X.Y)+math.Abs(m.Z.X)+math.Abs(m.Z.Y) <= 1e-5*scale.Abs().Smallest() {
		b.scale = vec.Diagonal(vec.From32(scale.To32()))
	}
	b.Pieces, b.Seed = int(s.Int(keys.FracturePieces)), uint64(s.Int(keys.FractureSeed))
	if s.Get(keys.FractureHit) != nil {
		b.SetHit(s.Vector(keys.FractureHit))
	}
}

// SetHit takes a point in the node's space.
func (b *Breakable) SetHit(p vec.V3) { b.Hit = new(b.scale.Apply(vec.From32(p.To32())).To32()) }

// Read joins the meshes, with normals and UVs if shaded is set. It is nil after an error.
func (b *Breakable) Read(shaded bool, diags *diag.List) *fracture.Mesh {
	const mostTriangles = 10_000_000
	m := &fracture.Mesh{}
	for _, piece := range b.pieces {
		s, err := readSurface(piece, shaded)
		if err != nil {
			graph.Report(piece.Source.Path, err, b.Path, diags)
			return nil
		}
		if len(m.Triangles)+len(s.Triangles) > mostTriangles {
			diags.Add(diag.CannotFracture, b.place, "there are more than %d triangles to shatter", mostTriangles).On(b.Path).Fix("shatter a simpler mesh")
			return nil
		}
		for _, why := range s.Lost {
			diags.Add(diag.LostShading, b.place, "%s", why).On(b.Path)
		}
		appendSurface(m, s, piece.Transform)
	}
	return m
}

func readSurface(piece resolve.Piece, shaded bool) (*gltf.Surface, error) {
	if shaded {
		return piece.Source.Surface(int(piece.Index))
	}
	g, err := piece.Geometry()
	if err != nil {
		return nil, err
	}
	return &gltf.Surface{Geometry: *g}, nil
}

func appendSurface(m *fracture.Mesh, s *gltf.Surface, t vec.Affine) {
	first := uint32(len(m.Vertices))
	for _, v := range s.Vertices {
		m.Vertices = append(m.Vertices, t.Apply(vec.From32(v)).To32())
	}
	if inverse, _ := t.Inverse(); t.M != vec.Identity.M {
		for i, n := range s.Normals {
			s.Normals[i] = inverse.M.Transpose().Apply(vec.From32(n)).Unit().To32()
		}
	}
	m.Normals, m.UVs = extend(m.Normals, s.Normals, len(m.Vertices)), extend(m.UVs, s.UVs, len(m.Vertices))
	mirrored := t.M.Det() < 0
	for _, c := range s.Triangles {
		if mirrored {
			c[1], c[2] = c[2], c[1]
		}
		m.Triangles = append(m.Triangles, [3]uint32{first + c[0], first + c[1], first + c[2]})
	}
}

// extend joins two lists, with zeros for the one that is missing.
func extend[T any](list, more []T, length int) []T {
	if list == nil && more == nil {
		return nil
	}
	return append(append(list, make([]T, length-len(list)-len(more))...), more...)
}

// Shatter breaks a mesh from Read. Each fragment's vertices are relative to its Center,
// which is a float32. The result is nil after an error.
func (b *Breakable) Shatter(m *fracture.Mesh, diags *diag.List) []fracture.Fragment {
	if len(m.Triangles) == 0 {
		diags.Add(diag.CannotFracture, b.place, "there is no mesh to shatter").On(b.Path).Fix("choose a node with a mesh at or below it")
		return nil
	}
	fragments, err := fracture.Shatter(m, b.Options)
	if err != nil {
		if d := diags.Add(diag.CannotFracture, b.place, "%v", err).On(b.Path); !errors.Is(err, fracture.ErrOpen) {
			d.Fix("check the mesh's thickness and scale")
		}
	}
	for i := range fragments {
		f := &fragments[i]
		center := vec.From32(vec.From64(f.Center).To32())
		for j, v := range f.Vertices {
			f.Vertices[j] = vec.From32(v).Sub(center).To32()
		}
		f.Center = center.To64()
	}
	return fragments
}
