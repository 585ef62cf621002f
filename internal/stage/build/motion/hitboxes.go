package motion

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/hitbox"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// boneHitbox is a hitbox that lacks its pivot.
type boneHitbox struct {
	node int32
	sceneconfig.Hitbox
}

// reach bounds the distance from the bone to a point of the hitbox.
func (h *boneHitbox) reach() float64 {
	extent := max(vec.From32(h.Size).Len()/2, float64(h.Height)/2, float64(h.Radius))
	return vec.From32(h.Position).Len() + extent
}

// hitboxesOf returns a skeleton's hitboxes in node order. ok is false after an error.
func (b *builder) hitboxesOf(s *resolve.Skeleton) (hitboxes []boneHitbox, ok bool) {
	space := b.fitSpaceOf(s)
	skin := b.skinOf(s, &space)
	if skin == nil {
		return nil, false
	}
	fitted := b.fit(skin, s.MinSize)
	for i, node := range s.Bones {
		bone, spec := &skin.Bones[i], b.resolved.Spec(node).Hitbox
		var shape hitbox.Shape
		switch {
		case len(fitted) > 0 && fitted[0].Bone == i:
			shape, fitted = inBoneSpace(fitted[0].Shape, bone), fitted[1:]
		case bone.Kinds == 0 || !spec.Keep:
			continue
		default:
			if shape = unfitted(spec); shape.Kind == 0 {
				b.reportNoSkin(node)
				continue
			}
		}
		h := publishShape(resized(shape, spec), spec.Scale, space.scale)
		if !isPublishable(&h) {
			b.resolved.ReportNode(b.diags, diag.BadTransform, node, "the hitbox is too large or too small")
			return nil, false
		}
		h.Name, h.Group = cmp.Or(spec.Name, b.nodes[node].Name()), spec.Group
		h.Filter, h.Material = indexOr(spec.Filter, s.Filter), indexOr(spec.Material, s.Material)
		hitboxes = append(hitboxes, boneHitbox{node, h})
	}
	return hitboxes, true
}

func indexOr(index, otherwise sceneconfig.Index) sceneconfig.Index {
	if index == sceneconfig.None {
		return otherwise
	}
	return index
}

func (b *builder) reportNoSkin(node int32) {
	at := b.resolved.Spec(node).Settings.First(keys.Hitbox)
	b.resolved.ReportSetting(b.diags, diag.NoEffect, node, at,
		"%s does nothing: no part of the skin follows this bone more than another", at.Path()).
		Fix("give it hitbox.radius or hitbox.size, or paint its weights")
}

func inBoneSpace(shape hitbox.Shape, bone *hitbox.Bone) hitbox.Shape {
	undo := bone.Rotation.Inverse()
	shape.Center = undo.Rotate(shape.Center.Sub(bone.Position))
	shape.Rotation = undo.Mul(shape.Rotation)
	return shape
}

// unfitted returns a shape at the origin of a bone without skin. It has no Kind unless its dimensions are given.
func unfitted(spec *resolve.HitboxSpec) hitbox.Shape {
	shape, allowed := hitbox.Shape{Rotation: vec.NoRotation}, kindsOf(spec)
	switch {
	case allowed == hitbox.Box && spec.Size != vec.V3{}:
		shape.Kind = hitbox.Box
	case allowed == hitbox.Capsule && spec.Radius != 0:
		shape.Kind = hitbox.Capsule
	case allowed&hitbox.Sphere != 0 && spec.Radius != 0:
		shape.Kind = hitbox.Sphere
	}
	return shape
}

// resized returns a shape in a bone's space, with the dimensions that its settings give.
func resized(shape hitbox.Shape, spec *resolve.HitboxSpec) hitbox.Shape {
	switch shape.Kind {
	case hitbox.Box:
		if spec.Size != (vec.V3{}) {
			shape.Half, shape.Rotation = spec.Size.Scale(0.5), vec.NoRotation
		}
	case hitbox.Capsule:
		halfHeight := cmp.Or(float64(spec.Height/2), shape.Half.Y+shape.Radius)
		shape.Radius = cmp.Or(spec.Radius, min(shape.Radius, halfHeight))
		shape.Half.Y = max(halfHeight-shape.Radius, 0)
	default:
		shape.Radius, shape.Rotation = cmp.Or(spec.Radius, shape.Radius), vec.NoRotation
	}
	return shape
}

// publishShape grows a shape about its centre, and then takes it to the world's scale.
func publishShape(shape hitbox.Shape, growth, scale float64) sceneconfig.Hitbox {
	h := sceneconfig.Hitbox{
		Position: withoutNoise(shape.Center.Scale(scale)).To32(),
		Rotation: shape.Rotation.Mat().Quat().To32(),
	}
	scale = float64(scale * growth)
	switch {
	case shape.Kind == hitbox.Box:
		h.Type, h.Size = sceneconfig.Box, shape.Half.Scale(2*scale).To32()
	case shape.Half.Y > shape.Radius/1000: // engines refuse a capsule that is a sphere
		h.Type, h.Radius = sceneconfig.Capsule, float32(shape.Radius*scale)
		h.Height = float32(2 * scale * (shape.Half.Y + shape.Radius))
	default:
		h.Type, h.Radius = sceneconfig.Sphere, float32(shape.Radius*scale)
	}
	return h
}

func isPublishable(h *sceneconfig.Hitbox) bool {
	round := [3]float32{h.Radius, h.Height}
	hasVolume := h.Radius > 0 || !slices.Contains(h.Size[:], 0)
	return hasVolume && vec.From32(h.Position).Fits32() && vec.From32(h.Size).Fits32() && vec.From32(round).Fits32()
}
