package project

import (
	"cmp"
	"path/filepath"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
)

// Prefab is a declared prefab.
type Prefab struct {
	ID   uint32
	Name string
	// It is a Node of a File, all of a File, or a variant of Base. After an error it is none of these.
	File, Node, Base string
	Set              keys.Set
	Place            diag.Place
}

// Prefabs is declared prefabs, in the order of their declarations.
type Prefabs []Prefab

// Find returns the prefab with a name, or nil.
func (all Prefabs) Find(name string) *Prefab {
	for i := range all {
		if all[i].Name == name {
			return &all[i]
		}
	}
	return nil
}

// Names returns the names of the prefabs.
func (all Prefabs) Names() (names []string) {
	for i := range all {
		names = append(names, all[i].Name)
	}
	return names
}

// Suggest returns the fix for a name that no prefab has.
func (all Prefabs) Suggest(name string) string {
	return text.Suggest(name, all.Names(), "declare it under `prefabs` in ksbuild.yaml")
}

// IsPrefabFile reports whether a whole file is a prefab, and so is not a scene.
func (p *Project) IsPrefabFile(path string) bool {
	return slices.ContainsFunc(p.Prefabs, func(prefab Prefab) bool { return prefab.Node == "" && SameFile(prefab.File, path) })
}

// SameFile reports whether two paths are the same once they are absolute.
func SameFile(a, b string) bool {
	x, _ := filepath.Abs(a) // without a working directory both are empty, and no file opens either
	y, _ := filepath.Abs(b)
	return a != "" && x == y
}

// Add declares one more prefab, unless its name is taken.
func (all *Prefabs) Add(prefab Prefab, diags *diag.List) {
	prefab.ID = cmp.Or(prefab.ID, scripts.NameID(prefab.Name))
	for _, other := range *all {
		if other.Name == prefab.Name {
			diags.Add(diag.DuplicateKey, prefab.Place, "the prefab %q is declared twice, first at %s", prefab.Name, other.Place)
			return
		}
		if other.ID == prefab.ID {
			diags.Add(diag.DuplicateID, prefab.Place, "the prefabs %q and %q both have the ID %d", other.Name, prefab.Name, prefab.ID).
				Fix("give one of them another `id`")
		}
	}
	*all = append(*all, prefab)
}

func (p *Project) readPrefabs(diags *diag.List) {
	for _, record := range p.Settings.Records(keys.Prefabs, diags) {
		s := record.Settings
		prefab := Prefab{ID: uint32(s.Int(keys.PrefabID)), Name: record.Name, Place: record.Place()}
		for _, set := range s.Records(keys.PrefabSet, diags) {
			prefab.Set = set.Settings
		}
		switch file, node, base := s.Word(keys.PrefabFile), s.Word(keys.PrefabNode), s.Word(keys.PrefabBase); {
		case base != "" && file+node == "":
			prefab.Base = base
		case file != "" && base == "":
			prefab.File, prefab.Node = p.Path(file), node
		case !record.Failed:
			diags.Add(diag.MissingKey, prefab.Place, "the prefab %q needs either a file or a base", prefab.Name).Fix("write `NAME: FILE`, `{file: FILE, node: NODE}` or `{base: PREFAB, set: {...}}`")
		}
		if at := prefab.Set.Get(keys.Prefab); at != nil {
			diags.Add(diag.BadValue, at.Place(), "a prefab's `set` cannot make it an instance").Fix("use `base` for a variant")
		}
		p.Prefabs.Add(prefab, diags)
	}
}
