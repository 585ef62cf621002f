package project

import (
	"cmp"
	"maps"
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

// Prefabs is declared prefabs. The zero value has none.
type Prefabs struct {
	All []Prefab // in the order of their declarations; it grows through Add

	byName map[string]int
	byID   map[uint32]int
	roots  map[prefabRoot]bool
	files  map[string]bool
}

// prefabRoot is an absolute file, and a node of it as a declaration names it.
type prefabRoot struct{ file, node string }

// Clone returns prefabs that a scene can add to.
func (p *Prefabs) Clone() Prefabs {
	return Prefabs{
		All:    slices.Clone(p.All),
		byName: maps.Clone(p.byName),
		byID:   maps.Clone(p.byID),
		roots:  maps.Clone(p.roots),
		files:  maps.Clone(p.files),
	}
}

// Find returns the prefab with a name, or nil.
func (p *Prefabs) Find(name string) *Prefab {
	if i, ok := p.byName[name]; ok {
		return &p.All[i]
	}
	return nil
}

// Names returns the names of the prefabs.
func (p *Prefabs) Names() (names []string) {
	for i := range p.All {
		names = append(names, p.All[i].Name)
	}
	return names
}

// Suggest returns the fix for a name that no prefab has.
func (p *Prefabs) Suggest(name string) string {
	return text.Suggest(name, p.Names(), "declare it under `prefabs` in ksbuild.yaml")
}

// HasRoot reports whether a prefab is declared as a node of a file, or as all of it for "".
func (p *Prefabs) HasRoot(file, node string) bool { return p.roots[prefabRoot{absolute(file), node}] }

// AreIn reports whether a file holds a prefab.
func (p *Prefabs) AreIn(file string) bool { return p.files[absolute(file)] }

// IsPrefabFile reports whether a whole file is a prefab, and so is not a scene.
func (p *Project) IsPrefabFile(path string) bool { return p.Prefabs.HasRoot(path, "") }

func absolute(path string) string {
	abs, _ := filepath.Abs(path) // without a working directory it is empty, and no file opens either
	return abs
}

// SameFile reports whether two paths are the same once they are absolute.
func SameFile(a, b string) bool { return a != "" && absolute(a) == absolute(b) }

// Add declares one more prefab, unless its name is taken.
func (p *Prefabs) Add(prefab Prefab, diags *diag.List) {
	if p.byName == nil {
		p.byName = map[string]int{}
		p.byID = map[uint32]int{}
		p.roots = map[prefabRoot]bool{}
		p.files = map[string]bool{}
	}
	if other := p.Find(prefab.Name); other != nil {
		diags.Add(diag.DuplicateKey, prefab.Place, "the prefab %q is declared twice, first at %s",
			prefab.Name, other.Place)
		return
	}
	prefab.ID = cmp.Or(prefab.ID, scripts.NameID(prefab.Name))
	if i, isTaken := p.byID[prefab.ID]; isTaken {
		diags.Add(diag.DuplicateID, prefab.Place, "the prefabs %q and %q both have the ID %d",
			p.All[i].Name, prefab.Name, prefab.ID).
			Fix("give one of them another `id`")
	}
	p.byName[prefab.Name] = len(p.All)
	p.byID[prefab.ID] = len(p.All)
	if prefab.File != "" {
		file := absolute(prefab.File)
		p.roots[prefabRoot{file, prefab.Node}] = true
		p.files[file] = true
	}
	p.All = append(p.All, prefab)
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
			diags.Add(diag.MissingKey, prefab.Place, "the prefab %q needs either a file or a base", prefab.Name).
				Fix("write `NAME: FILE`, `{file: FILE, node: NODE}` or `{base: PREFAB, set: {...}}`")
		}
		if at := prefab.Set.Get(keys.Prefab); at != nil {
			diags.Add(diag.BadValue, at.Place(), "a prefab's `set` cannot make it an instance").
				Fix("use `base` for a variant")
		}
		p.Prefabs.Add(prefab, diags)
	}
}
