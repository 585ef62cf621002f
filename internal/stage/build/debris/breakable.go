package debris

import (
	"errors"
	"math"

	"ksbuild/collider/fracture"
	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/build"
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
// file is where problems with a whole scene are reported.
func NewBreakable(scene *resolve.Scene, file string, node int32) *Breakable {
	b := &Breakable{Pose: vec.Identity, scale: vec.Identity.M, place: diag.Place{File: file}}
	if node != graph.None {
		b.takeNode(scene, node)
	}
	b.pieces = b.gather(scene, node)
	return b
}

// takeNode takes a node's pose and its fracture settings.
func (b *Breakable) takeNode(scene *resolve.Scene, node int32) {
	n, settings := &scene.Graph.Nodes[node], scene.Spec(node).Settings
	rotation, scale := n.World.M.Decompose()
	b.Pose = vec.Affine{M: rotation, T: n.World.T}
	b.Path = n.Path
	b.place = n.Place()
	// Without shear the scale is the published one, so that turned copies give equal fragments.
	b.scale = n.World.Within(b.Pose).M
	shear := math.Abs(b.scale.X.Y) + math.Abs(b.scale.Z.X) + math.Abs(b.scale.Z.Y)
	if shear <= 1e-5*scale.Abs().Smallest() {
		b.scale = vec.Diagonal(vec.From32(scale.To32()))
	}
	b.Pieces = int(settings.Int(keys.FracturePieces))
	b.Seed = uint64(settings.Int(keys.FractureSeed))
	if settings.Get(keys.FractureHit) != nil {
		b.SetHit(settings.Vector(keys.FractureHit))
	}
}

// gather returns the meshes that are for show at and below root or, if there are none, those that are colliders.
func (b *Breakable) gather(scene *resolve.Scene, root int32) []resolve.Piece {
	nodes := scene.Graph.Nodes
	lo, hi := int32(0), int32(len(nodes))
	if root != graph.None {
		lo, hi = root, nodes[root].End
	}
	var shown, proxies []resolve.Piece
	toRoot := make([]vec.Affine, hi-lo)
	for i := lo; i < hi; i++ {
		n := &nodes[i]
		switch {
		case i == root:
			toRoot[0] = vec.Affine{M: b.scale}
		case n.Parent == graph.None:
			toRoot[i] = n.Local()
		default:
			toRoot[i-lo] = toRoot[n.Parent-lo].Mul(n.Local())
		}
		if !n.HasMesh || !breaksWith(scene, i, root) {
			continue
		}
		piece := resolve.Piece{Source: n.Source, Index: n.Index, Node: i, Transform: toRoot[i-lo]}
		if n.Source.Skinned(int(n.Index)) { // its geometry is in the world space of its file
			piece.Transform = scene.Graph.Placement(i).Within(b.Pose)
		}
		holder := scene.MeshHolder(i)
		isCollider := scene.Spec(holder).Main.Marked && !scene.Spec(holder).Main.Off
		if isCollider && root != graph.None && holder != root {
			proxies = append(proxies, piece)
		} else {
			shown = append(shown, piece)
		}
	}
	if shown == nil {
		return proxies
	}
	return shown
}

// breaksWith reports whether node i, which is at or below root, breaks with it.
func breaksWith(scene *resolve.Scene, i, root int32) bool {
	if root != graph.None && (scene.Owner[root] == resolve.LeftOut || scene.EntityAt(root) != graph.None) {
		return scene.Owner[i] == scene.Owner[root]
	}
	return scene.Owner[i] != resolve.LeftOut
}

// SetHit takes a point in the node's space.
func (b *Breakable) SetHit(p vec.V3) { b.Hit = new(b.scale.Apply(vec.From32(p.To32())).To32()) }

func (b *Breakable) report(diags *diag.List, format string, args ...any) *diag.Diagnostic {
	return diags.Add(diag.CannotFracture, b.place, format, args...).On(b.Path)
}

// Read joins the meshes, with normals and UVs if shaded is set. It is nil after an error.
func (b *Breakable) Read(shaded bool, diags *diag.List) *fracture.Mesh {
	m := &fracture.Mesh{}
	for _, piece := range b.pieces {
		s, err := readSurface(piece, shaded)
		if err != nil {
			graph.Report(piece.Source.Path, err, b.Path, diags)
			return nil
		}
		if len(m.Triangles)+len(s.Triangles) > build.MaxJoinedTriangles {
			b.report(diags, "there are more than %d triangles to shatter", build.MaxJoinedTriangles).Fix("shatter a simpler mesh")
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
	m.Triangles = build.AppendTriangles(m.Triangles, s.Triangles, len(m.Vertices), t)
	for _, v := range s.Vertices {
		m.Vertices = append(m.Vertices, t.Apply(vec.From32(v)).To32())
	}
	if inverse, _ := t.Inverse(); t.M != vec.Identity.M {
		for i, n := range s.Normals {
			s.Normals[i] = inverse.M.Transpose().Apply(vec.From32(n)).Unit().To32()
		}
	}
	m.Normals = extend(m.Normals, s.Normals, len(m.Vertices))
	m.UVs = extend(m.UVs, s.UVs, len(m.Vertices))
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
		b.report(diags, "there is no mesh to shatter").Fix("choose a node with a mesh at or below it")
		return nil
	}
	fragments, err := fracture.Shatter(m, b.Options)
	if err != nil {
		d := b.report(diags, "%v", err)
		if !errors.Is(err, fracture.ErrOpen) {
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
