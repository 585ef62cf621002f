package keys

import (
	"cmp"
	"slices"

	"ksbuild/internal/settings/value"
)

// Hitboxes of a whole skin.
var (
	Hitboxes = Entity.group("hitboxes",
		"Fits a shape to each bone of the skinned meshes at or below the node. They then get no unmarked collider.").
		when(hasSkin)
	HitboxesEnabled = Hitboxes.short("enabled", boolean, "",
		"False leaves this node's skins out. Without it, true if any key of the group is set.")
	HitboxesMinSize = Hitboxes.add("minSize", length, "",
		"A bone with a shorter part of the skin is folded into its parent. Without it, a twelfth of the skin's size.")
	HitboxesClips = Hitboxes.add("clips", words, "",
		"The animations to publish for the skeleton. Without it, all that move its bones.")
	HitboxesFilter   = Hitboxes.add("filter", word, "", "Overrides the entity's filter, for the hitboxes.")
	HitboxesMaterial = Hitboxes.add("material", word, "", "Overrides the entity's material, for the hitboxes.")
)

// The hitbox of one bone.
var (
	Hitbox     = Entity.group("hitbox", "The hitbox of a bone, or of a mesh that a bone carries.").when(isBone)
	HitboxType = Hitbox.short("type", value.OneOf("auto", "capsule", "box", "sphere", NoShape), "auto",
		"Auto takes the shape that fits best, and none drops the hitbox.")
	HitboxName   = Hitbox.add("name", word, "", "Without it, the bone's name.")
	HitboxGroup  = Hitbox.add("group", word, "", "A label for the game, such as limb.")
	HitboxScale  = Hitbox.add("scale", float.Positive(), "1", "Multiplies the shape's dimensions.")
	HitboxRadius = Hitbox.add("radius", length, "", "Of a capsule or a sphere. Without it, fitted to the skin.").
			when(isBoneWith("capsule", "sphere"))
	HitboxHeight = Hitbox.add("height", length, "",
		"A capsule's length with its caps. Without it, fitted to the skin.").when(isBoneWith("capsule"))
	HitboxSize = Hitbox.add("size", vector.Positive().In("m"), "",
		"A box's full lengths, along the bone's axes. Without it, fitted to the skin.").when(isBoneWith("box"))
	HitboxFilter   = Hitbox.add("filter", word, "", "Overrides hitboxes.filter.")
	HitboxMaterial = Hitbox.add("material", word, "", "Overrides hitboxes.material.")
)

func hasSkin(s *Subject) string {
	return unless(s.HasSkin, "there is no skinned mesh at or below the node; in Blender, export with Skinning")
}

func isBone(s *Subject) string {
	return unless(s.Hitbox != "", "the node is no bone of a skin that has `hitboxes`")
}

// isBoneWith makes a key apply to the hitboxes that may have one of some types.
func isBoneWith(types ...string) Condition {
	return func(s *Subject) string {
		suits := s.Hitbox == "auto" || slices.Contains(types, s.Hitbox)
		return cmp.Or(isBone(s), unless(suits, "the hitbox's type is "+s.Hitbox))
	}
}
