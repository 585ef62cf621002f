package gltftest

import (
	"fmt"
	"slices"

	"ksbuild/internal/geom/vec"
)

// Limb is a joint, and the part of a skin that moves with it alone.
type Limb struct {
	Joint Ref
	// Shape is in the joint's space, and Offset moves it there. It may be empty.
	Shape  Primitive
	Offset [3]float64
}

// Figure gives a node a skinned mesh that is made of limbs. Add the joints first.
func (b *Builder) Figure(node Ref, limbs ...Limb) {
	var joints []Ref
	var primitives []Primitive
	for i, limb := range limbs {
		joints = append(joints, limb.Joint)
		p, world := limb.Shape, b.world(limb.Joint)
		if len(p.Vertices) == 0 {
			continue
		}
		p.Vertices, p.Normals = slices.Clone(p.Vertices), slices.Clone(p.Normals)
		for k, vertex := range p.Vertices {
			p.Vertices[k] = world.Apply(vec.From32(vertex).Add(vec.From64(limb.Offset))).To32()
			p.Joints = append(p.Joints, [4]uint16{uint16(i)})
			p.Weights = append(p.Weights, [4]float32{1})
		}
		for k, normal := range p.Normals {
			p.Normals[k] = world.M.Apply(vec.From32(normal)).Unit().To32()
		}
		primitives = append(primitives, p)
	}
	n := &b.nodes[node.index()]
	n.Mesh, n.Skin = b.Mesh(n.Name, primitives...), b.Skin(joints...)
}

// Skin adds a skin, for meshes whose vertices are in the world's space while the joints are at rest.
func (b *Builder) Skin(joints ...Ref) Ref {
	binds := make([][4][4]float32, len(joints))
	for i, joint := range joints {
		undo, _ := b.world(joint).Inverse()
		for k, column := range undo.Columns() {
			binds[i][k] = [4]float32{float32(column[0]), float32(column[1]), float32(column[2])}
		}
		binds[i][3][3] = 1
	}
	matrices := b.accessor(binds, noTarget, object{"type": "MAT4", "componentType": float32Type, "count": len(binds)})
	b.skins = append(b.skins, object{"joints": joints, "inverseBindMatrices": matrices})
	return Ref(len(b.skins))
}

// world ignores the Matrix of nodes.
func (b *Builder) world(ref Ref) vec.Affine {
	world := vec.Identity
	for ; ref != 0; ref = b.nodes[ref.index()].Parent {
		n, rotation, scale := &b.nodes[ref.index()], vec.NoRotation, vec.One
		if n.Rotation != [4]float64{} {
			rotation = vec.QuatFrom64(n.Rotation)
		}
		if n.WrittenScale != nil {
			scale = vec.From64(n.Scale)
		}
		world = vec.TRS(vec.From64(n.Translation), rotation, scale).Mul(world)
	}
	return world
}

func (b *Builder) addInfluences(attributes object, p *Primitive) {
	attributes["JOINTS_0"] = b.accessor(p.Joints, vertexTarget,
		object{"type": "VEC4", "componentType": uint16Type, "count": len(p.Joints)})
	attributes["WEIGHTS_0"] = b.accessor(p.Weights, vertexTarget,
		object{"type": "VEC4", "componentType": float32Type, "count": len(p.Weights)})
}

// limb reads the lengths of a box that stands on the node being read, or - for a joint without skin.
func (o *outline) limb(text string) error {
	limb := Limb{Joint: Ref(len(o.nodes) + 1)}
	if text != "-" {
		var size [3]float64
		if err := numbers(text, size[:]); err != nil {
			return err
		}
		limb.Shape, limb.Offset = Box(float32(size[0]), float32(size[1]), float32(size[2])), [3]float64{1: size[1] / 2}
	}
	o.limbs = append(o.limbs, limb)
	return nil
}

// skin gives a node the limbs from the last one with a name on.
func (o *outline) skin(node Ref, first string) error {
	for i, limb := range slices.Backward(o.limbs) {
		if o.nodes[limb.Joint.index()].Name == first {
			o.Figure(node, o.limbs[i:]...)
			return nil
		}
	}
	return fmt.Errorf("skin: no earlier limb is named %q", first)
}
