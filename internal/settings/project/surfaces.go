package project

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// readSurfaces reads `surfaces` as rules, which match the names of glTF materials.
func readSurfaces(file keys.Set, diags *diag.List) (rules []Rule) {
	for _, record := range file.Records(keys.Surfaces, diags) {
		settings := record.Settings
		isComplete := settings.Has(keys.SurfaceMatch) && settings.HasAny(keys.SurfaceMaterial, keys.SurfaceCollide)
		if !isComplete && !record.Failed {
			diags.Add(diag.MissingKey, record.Place(), "a surface needs a match, and a material or collide").
				Fix(`write it as {match: "Mud*", material: mud} or {match: Leaves, collide: false}`)
		}
		rule := Rule{Settings: settings, Match: settings.Get(keys.SurfaceMatch)}
		rule.compile(diags)
		rules = append(rules, rule)
	}
	return rules
}

// Cooks reports whether the project turns cooking on.
func (p *Project) Cooks() bool {
	if p.Settings.Has(keys.CookEnabled) {
		return p.Settings.Bool(keys.CookEnabled)
	}
	return p.Settings.Has(keys.Cooking)
}
