package resolve

import (
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
	"ksbuild/sceneconfig"
)

// HitboxSpec is what the `hitbox` group asks for. Lengths are in metres, and 0 is fitted.
type HitboxSpec struct {
	Type           string // a word of hitbox.type
	Name, Group    string
	Scale          float64
	Radius, Height float64
	Size           vec.V3
	Filter         sceneconfig.Index
	Material       sceneconfig.Index
	// Keep says that someone meant this very bone, so it is not folded into its parent.
	Keep bool
}

// AutoHitbox is the word of hitbox.type for the shape that fits best.
const AutoHitbox = "auto"

func (r *resolver) compileHitbox(settings keys.Set) *HitboxSpec {
	h := &HitboxSpec{
		Type:     settings.Word(keys.HitboxType),
		Name:     settings.Word(keys.HitboxName),
		Group:    settings.Word(keys.HitboxGroup),
		Scale:    settings.Float(keys.HitboxScale),
		Radius:   settings.Float(keys.HitboxRadius),
		Height:   settings.Float(keys.HitboxHeight),
		Size:     settings.Vector(keys.HitboxSize),
		Filter:   r.declared.Tables.Filter(settings.Word(keys.HitboxFilter)),
		Material: r.declared.Tables.Material(settings.Word(keys.HitboxMaterial)),
	}
	switch {
	case h.Type != AutoHitbox:
	case h.Size != vec.V3{}:
		h.Type = "box"
	case h.Height != 0:
		h.Type = "capsule"
	}
	isDirect := slices.ContainsFunc(settings, func(s keys.Setting) bool { return s.Key.In(keys.Hitbox) && s.Direct() })
	h.Keep = isDirect || h.Name != "" || h.Type == keys.NoShape
	return h
}

// asksForHitboxes is for settings that have a key of `hitboxes`.
func asksForHitboxes(settings keys.Set) bool {
	return settings.Get(keys.HitboxesEnabled) == nil || settings.Bool(keys.HitboxesEnabled)
}

// wantsHitbox is for a mesh without a skin. A rule that only puts all below a bone in a group does not count.
func (s *Spec) wantsHitbox() bool {
	return s.Hitbox.Type != keys.NoShape && (s.Hitbox.Keep || s.Settings.Get(keys.HitboxType) != nil)
}
