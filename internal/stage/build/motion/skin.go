package motion

import (
	"math"
	"slices"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/hitbox"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// MaxSkinSize limits the vertices and triangles that hitboxes are fitted to, in a level and its prefabs.
// Nodes can share a mesh, so a small file could ask for any number.
const MaxSkinSize = 50_000_000

// fitSize is what a fit counts for, since it takes about as long for any skin.
const fitSize = 25_000

// fitSpace is where a skeleton's skin is fitted: the frame of its first bone, in the metres of its own file.
// Copies of a character are then alike, wherever they stand and however a prefab's instance scales them.
type fitSpace struct {
	frame vec.Affine
	scale float64
}

func (b *builder) fitSpaceOf(s *resolve.Skeleton) fitSpace {
	root := s.Bones[0]
	return fitSpace{frame: frameOf(&b.nodes[root]), scale: b.resolved.Graph.Placement(root).M.Stretch()}
}

// from takes a transform to the world, and returns the one to this space.
func (f *fitSpace) from(world vec.Affine) vec.Affine {
	return vec.Affine{M: vec.Diagonal(vec.One.Scale(1 / f.scale))}.Mul(world.Within(f.frame))
}

// skinOf returns a skeleton's meshes as one skin with its Bones, or nil after an error.
func (b *builder) skinOf(s *resolve.Skeleton, space *fitSpace) *hitbox.Skin {
	skin := &hitbox.Skin{Bones: b.bonesOf(s, space)}
	for _, mesh := range s.Meshes {
		read := b.readSkin(mesh.Node)
		if read == nil {
			return nil
		}
		toWorld := b.nodes[mesh.Node].World
		if !mesh.IsRigid {
			toWorld = b.resolved.Graph.Placement(slices.Min(mesh.Joints))
		}
		bones := make([]int32, len(mesh.Joints))
		for i, joint := range mesh.Joints {
			bone, _ := slices.BinarySearch(s.Bones, joint)
			bones[i] = int32(bone)
		}
		appendMesh(skin, read, space.from(toWorld), bones)
	}
	if slices.ContainsFunc(skin.Vertices, func(v vec.V3) bool { return !v.Fits32() }) {
		b.resolved.ReportNode(b.diags, diag.BadTransform, s.Meshes[0].Node, "the skin is too large")
		return nil
	}
	return skin
}

func (b *builder) bonesOf(s *resolve.Skeleton, space *fitSpace) []hitbox.Bone {
	bones := make([]hitbox.Bone, len(s.Bones))
	for i, node := range s.Bones {
		parent := i - 1
		for parent != hitbox.None && !b.resolved.Graph.Contains(s.Bones[parent], node) {
			parent = bones[parent].Parent
		}
		frame, spec := frameOf(&b.nodes[node]).Within(space.frame), b.resolved.Spec(node).Hitbox
		bones[i] = hitbox.Bone{
			Parent:   parent,
			Position: frame.T.Scale(1 / space.scale),
			Rotation: frame.M.Quat(),
			Kinds:    kindsOf(spec),
			Keep:     spec.Keep,
		}
		if b.resolved.Owner[node] == resolve.LeftOut {
			bones[i].Kinds, bones[i].Keep = 0, true
		}
	}
	for _, mesh := range s.Meshes {
		if mesh.IsRigid {
			bone, _ := slices.BinarySearch(s.Bones, mesh.Joints[0])
			bones[bone].Keep = true
		}
	}
	return bones
}

var kinds = map[string]hitbox.Kind{
	resolve.AutoHitbox: hitbox.AnyKind,
	"capsule":          hitbox.Capsule,
	"box":              hitbox.Box,
	"sphere":           hitbox.Sphere,
	keys.NoShape:       0,
}

func kindsOf(spec *resolve.HitboxSpec) hitbox.Kind {
	if spec.Type == resolve.AutoHitbox && spec.Radius != 0 {
		return hitbox.Capsule | hitbox.Sphere
	}
	return kinds[spec.Type]
}

type skinKey struct {
	source   *graph.Source
	geometry int
}

// readSkin returns a node's mesh, which is shared, or nil after an error.
func (b *builder) readSkin(node int32) *gltf.Skin {
	n := &b.nodes[node]
	key := skinKey{n.Source, n.Source.GeometryID(int(n.Index))}
	skin, isRead := b.store.skins[key]
	if b.store.isFull { // it has been reported
		return nil
	}
	if !isRead {
		var err error
		if skin, err = n.Source.Skin(int(n.Index)); err != nil {
			graph.Report(n.Source.Path, err, n.Path, b.diags)
		}
		b.store.skins[key] = skin
	}
	if skin == nil {
		return nil
	}
	b.store.skinSize += len(skin.Vertices) + len(skin.Triangles)
	if b.store.skinSize+b.store.fitCount*fitSize > MaxSkinSize {
		b.store.isFull = true
		b.resolved.ReportNode(b.diags, diag.TooLarge, node,
			"the skins with hitboxes have over %d vertices and triangles, with %d for each that is unlike the others",
			MaxSkinSize, fitSize).
			Fix("make the character a prefab, and give its instances one scale")
		return nil
	}
	return skin
}

// appendMesh adds a mesh to a skin. bones has the skin's bone for each of the mesh's joints.
func appendMesh(skin *hitbox.Skin, mesh *gltf.Skin, transform vec.Affine, bones []int32) {
	first := uint32(len(skin.Vertices))
	for _, t := range mesh.Triangles {
		skin.Triangles = append(skin.Triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
	}
	var block []hitbox.Weight
	for i, vertex := range mesh.Vertices {
		skin.Vertices = append(skin.Vertices, transform.Apply(vec.From32(vertex)))
		start := len(block)
		for _, w := range mesh.Weights[i] {
			block = append(block, hitbox.Weight{Bone: bones[w.Joint], Share: w.Share})
		}
		if len(block) == start {
			block = append(block, hitbox.Weight{Bone: bones[0], Share: 1})
		}
		skin.Weights = append(skin.Weights, block[start:])
	}
}

// fitted is a skin with its hitboxes.
type fitted struct {
	skin     *hitbox.Skin
	minSize  float64
	hitboxes []hitbox.Hitbox
}

// fit returns a skin's hitboxes, which are shared. Copies of a character get the same ones.
func (b *builder) fit(skin *hitbox.Skin, minSize float64) []hitbox.Hitbox {
	const remembered = 16 // bounds the memory, and the time of the search
	for _, f := range b.store.fits {
		if f.minSize == minSize && areAlike(f.skin, skin) {
			return f.hitboxes
		}
	}
	b.store.fitCount++
	hitboxes := hitbox.Fit(skin, minSize, b.workers)
	b.store.fits = append(b.store.fits[max(len(b.store.fits)-remembered, 0):], fitted{skin, minSize, hitboxes})
	return hitboxes
}

// areAlike reports whether two skins differ by no more than rounding does to a copy that stands elsewhere.
func areAlike(a, b *hitbox.Skin) bool {
	const slack = 1e-4 // metres, and about radians
	isNear := func(p, q vec.V3) bool { return p.Sub(q).Len() < slack }
	isSameBone := func(p, q hitbox.Bone) bool {
		isAligned := 1-math.Abs(p.Rotation.Dot(q.Rotation)) < slack*slack
		hasSameSettings := p.Kinds == q.Kinds && p.Keep == q.Keep
		return p.Parent == q.Parent && hasSameSettings && isAligned && isNear(p.Position, q.Position)
	}
	return slices.EqualFunc(a.Bones, b.Bones, isSameBone) && slices.EqualFunc(a.Vertices, b.Vertices, isNear) &&
		slices.Equal(a.Triangles, b.Triangles) && slices.EqualFunc(a.Weights, b.Weights, slices.Equal)
}
