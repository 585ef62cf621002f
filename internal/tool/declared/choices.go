package declared

import (
	"path/filepath"
	"slices"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/value"
)

// Choices returns the names that a key of a declaration may have, and whether it is such a key.
func Choices(p *project.Project, k *keys.Key) (names []string, ok bool) {
	switch k {
	case keys.PropertyType:
		return TypeNames(p), true
	case keys.ScriptBase, keys.ScriptRequires:
		return ScriptNames(p, "entity", "room", "player", "asset", "controller"), true
	case keys.AssetType:
		return ScriptNames(p, "asset", "controller"), true
	case keys.PrefabBase:
		return p.Prefabs.Names(), true
	}
	return nil, false
}

// ScriptNames returns the names of the scripts of some kinds.
func ScriptNames(p *project.Project, kinds ...string) (names []string) {
	for _, script := range p.Scripts.Scripts {
		if slices.Contains(kinds, script.Kind) {
			names = append(names, script.Name)
		}
	}
	return names
}

// TypeNames returns the types that a property may have: the commonest, the project's own, the rest, and lists of those.
func TypeNames(p *project.Project) []string {
	names := []string{"float", "int", "bool", "string"}
	for _, t := range slices.Concat(p.Scripts.Enums, p.Scripts.Structs) {
		names = append(names, t.Name)
	}
	names = append(names, ScriptNames(p, "entity", "asset", "controller")...)
	for _, name := range value.BuiltinNames() {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range slices.Clone(names) {
		names = append(names, name+"[]")
	}
	return names
}

// SceneFiles returns the glTF and Blender files in a project's folder and two levels below it,
// as the project names them.
func SceneFiles(dir string) (names []string) {
	files, _ := project.Glob(dir, "{,*/,*/*/}*.{glb,gltf,blend}") // a folder that cannot be searched offers nothing
	for _, file := range files {
		if rel, err := filepath.Rel(dir, file); err == nil {
			names = append(names, filepath.ToSlash(rel))
		}
	}
	return names
}
