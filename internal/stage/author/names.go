package author

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/sceneconfig"
)

// Filter returns the index of the filter with a name, or None.
func (s *Scene) Filter(name string) sceneconfig.Index {
	return sceneconfig.Index(slices.IndexFunc(s.Tables.Filters, func(f sceneconfig.Filter) bool { return f.Name == name }))
}

// Material returns the index of the material with a name, or None.
func (s *Scene) Material(name string) sceneconfig.Index {
	return sceneconfig.Index(slices.IndexFunc(s.Tables.Materials, func(m sceneconfig.Material) bool { return m.Name == name }))
}

// Choices returns the names that a key may refer to, and the key of the project
// file that declares them. It returns nil for a key that refers to nothing.
func (s *Scene) Choices(k *keys.Key) (names []string, section *keys.Key) {
	switch k {
	case keys.Filter, keys.ColliderFilter, keys.RoomFilter:
		return s.Tables.FilterNames(), keys.Filters
	case keys.Material, keys.ColliderMaterial, keys.RoomMaterial:
		return s.Tables.MaterialNames(), keys.Materials
	}
	return nil, nil
}

// checkNames reports the settings that refer to something that is not declared.
// It runs once where they are written, so an overridden mistake is found too.
func (s *Scene) checkNames(settings keys.Set, diags *diag.List) {
	for i := range settings {
		setting := &settings[i]
		if setting.Key == keys.Silence {
			project.CheckSilence(setting, diags)
		}
		names, section := s.Choices(setting.Key)
		name, _ := setting.Value.(string)
		if section == nil || s.Project.Broken || slices.Contains(names, name) {
			continue
		}
		d := diags.Add(diag.UnknownName, setting.Place(), "%s: %q is not one of the project's %s", setting.Path(), name, section.Name)
		if near, ok := text.Nearest(name, names); ok {
			d.Fix("did you mean %q?", near)
		} else if len(names) > 0 {
			d.Fix("declare it under `%s` in ksbuild.yaml, or use %s", section.Name, text.Or(names))
		}
	}
}
