package project

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
)

// CheckSilence reports the entries of a `silence` list that are not codes of warnings. setting may be nil.
func CheckSilence(setting *keys.Setting, diags *diag.List) {
	if setting == nil {
		return
	}
	for _, name := range Silenced(keys.Set{*setting}, setting.Key) {
		switch code := diag.Lookup(name); {
		case code == nil:
			d := diags.Add(diag.UnknownName, setting.Place(), "silence: %q is not a diagnostic code", name).
				Fix("use the word in brackets at the end of a warning")
			if near, ok := text.Nearest(name, diag.Names()); ok {
				d.Fix("did you mean %q?", near)
			}
		case code.Severity == diag.Error:
			diags.Add(diag.BadValue, setting.Place(),
				"silence: %s is an error, and only warnings and notes can be silenced", name).
				Fix("remove it from the list")
		}
	}
}

// Silenced returns the codes that any layer of settings lists under a key. Blender
// has no lists of words, so commas and spaces separate them too.
func Silenced(settings keys.Set, k *keys.Key) (names []string) {
	for i := range settings {
		if settings[i].Key == k {
			for _, word := range settings[i : i+1].Words(k) {
				names = append(names,
					strings.FieldsFunc(strings.ToLower(word), func(r rune) bool {
						return r == ',' || r == '|' || r == ' '
					})...)
			}
		}
	}
	return names
}

// Silence returns diags without the warnings that the project silences.
func (p *Project) Silence(diags diag.List) diag.List {
	names := Silenced(p.Settings, keys.SilenceAll)
	return slices.DeleteFunc(diags, func(d diag.Diagnostic) bool {
		return d.Code.Severity != diag.Error && slices.Contains(names, d.Code.Name)
	})
}
