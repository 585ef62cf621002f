package author

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
)

// checkNames reports the settings that refer to something that is not declared.
// It runs once where they are written, so an overridden mistake is found too.
func (d *Declarations) checkNames(settings keys.Set, diags *diag.List) {
	for i := range settings {
		setting := &settings[i]
		if setting.Key == keys.Silence {
			project.CheckSilence(setting, diags)
		}
		switch value := setting.Value.(type) {
		case string:
			d.checkName(setting, value, diags)
		case []any:
			for _, item := range value {
				if name, isName := item.(string); isName {
					d.checkName(setting, name, diags)
				}
			}
		}
	}
}

func (d *Declarations) checkName(setting *keys.Setting, name string, diags *diag.List) {
	if d.Project.Broken || d.Tables.Allows(setting.Key, name) {
		return
	}
	names, section := d.Tables.Choices(setting.Key)
	problem := diags.Add(diag.UnknownName, setting.Place(), "%s: %q is not one of the project's %s",
		setting.Path(), name, section.Name)
	if near, ok := text.Nearest(name, names); ok {
		problem.Fix("did you mean %q?", near)
	} else if len(names) > 0 {
		problem.Fix("declare it under `%s` in ksbuild.yaml, or use %s", section.Name, text.Or(names))
	} else {
		problem.Fix("declare it under `%s` in ksbuild.yaml", section.Name)
	}
}
