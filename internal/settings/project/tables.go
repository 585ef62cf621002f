package project

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/sceneconfig"
)

// MaxGroups is the number of bits in a filter's masks.
const MaxGroups = 32

// Tables holds what settings refer to by name. The first filter and the first
// material are the defaults.
type Tables struct {
	Groups, Agents, Areas []string
	// These grow through AddFilter and AddMaterial.
	Filters   []sceneconfig.Filter
	Materials []sceneconfig.Material

	filters, materials nameIndex
}

// nameIndex has the first place of each name in a list.
type nameIndex map[string]sceneconfig.Index

func (x *nameIndex) add(name string, at int) {
	if *x == nil {
		*x = nameIndex{}
	}
	if x.find(name) == sceneconfig.None {
		(*x)[name] = sceneconfig.Index(at)
	}
}

func (x *nameIndex) find(name string) sceneconfig.Index {
	if at, ok := (*x)[name]; ok {
		return at
	}
	return sceneconfig.None
}

// Clone returns tables that a scene can add to.
func (t *Tables) Clone() Tables {
	return Tables{
		Groups:    slices.Clone(t.Groups),
		Agents:    t.Agents,
		Areas:     t.Areas,
		Filters:   slices.Clone(t.Filters),
		Materials: slices.Clone(t.Materials),
		filters:   maps.Clone(t.filters),
		materials: maps.Clone(t.materials),
	}
}

// AddFilter appends a filter.
func (t *Tables) AddFilter(f sceneconfig.Filter) {
	t.filters.add(f.Name, len(t.Filters))
	t.Filters = append(t.Filters, f)
}

// AddMaterial appends a material.
func (t *Tables) AddMaterial(m sceneconfig.Material) {
	t.materials.add(m.Name, len(t.Materials))
	t.Materials = append(t.Materials, m)
}

// Filter returns the index of the filter with a name, or None.
func (t *Tables) Filter(name string) sceneconfig.Index { return t.filters.find(name) }

// Material returns the index of the material with a name, or None.
func (t *Tables) Material(name string) sceneconfig.Index { return t.materials.find(name) }

// sectionOf returns the key of the project file that declares what a key refers to, or nil.
func sectionOf(k *keys.Key) *keys.Key {
	switch k {
	case keys.Filter, keys.ColliderFilter, keys.HitboxesFilter, keys.HitboxFilter, keys.RoomFilter, keys.AgentFilter:
		return keys.Filters
	case keys.Material, keys.ColliderMaterial, keys.HitboxesMaterial, keys.HitboxMaterial,
		keys.RoomMaterial, keys.SurfaceMaterial, keys.AreaMaterials:
		return keys.Materials
	case keys.NavigationAgents:
		return keys.Agents
	case keys.NavigationArea:
		return keys.Areas
	}
	return nil
}

// Allows reports whether a name is one of a key's choices, if it has any.
func (t *Tables) Allows(k *keys.Key, name string) bool {
	switch sectionOf(k) {
	case keys.Filters:
		return t.Filter(name) != sceneconfig.None
	case keys.Materials:
		return t.Material(name) != sceneconfig.None
	}
	names, section := t.Choices(k)
	return section == nil || slices.Contains(names, name)
}

// Choices returns the names that a key may refer to, and the key of the project
// file that declares them. It returns nil for a key that refers to nothing.
func (t *Tables) Choices(k *keys.Key) (names []string, section *keys.Key) {
	switch sectionOf(k) {
	case keys.Filters:
		return t.FilterNames(), keys.Filters
	case keys.Materials:
		return t.MaterialNames(), keys.Materials
	case keys.Agents:
		return t.Agents, keys.Agents
	case keys.Areas:
		return t.Areas, keys.Areas
	}
	return nil, nil
}

// FilterNames returns the filters' names by index.
func (t *Tables) FilterNames() (names []string) {
	for _, f := range t.Filters {
		names = append(names, f.Name)
	}
	return names
}

// MaterialNames returns the materials' names by index.
func (t *Tables) MaterialNames() (names []string) {
	for _, m := range t.Materials {
		names = append(names, m.Name)
	}
	return names
}

func readTables(file keys.Set, diags *diag.List) Tables {
	t := Tables{Groups: readGroups(file, diags)}
	masks := maskType(t.Groups)
	for _, record := range withDefault(file.Records(keys.Filters, diags)) {
		mask := func(k *keys.Key, unset uint32) uint32 {
			s := record.Settings.Get(k)
			if s == nil {
				return unset
			}
			bits, problems := masks.Decode(s.Node)
			for _, p := range problems {
				p.Code = diag.UnknownName
				if p.Hint == "" {
					p.Hint = "add it to `groups`, or use " + text.Or(masks.Enum.Names())
				}
				p.Report(s.Origin.Doc, "filters."+record.Name+"."+k.Name, diags)
			}
			if problems != nil {
				return unset
			}
			return uint32(bits.(int64))
		}
		t.AddFilter(sceneconfig.Filter{
			Name:    record.Name,
			Group:   mask(keys.FilterGroup, math.MaxUint32),
			Notify:  mask(keys.FilterNotify, 0),
			Collide: mask(keys.FilterCollide, math.MaxUint32),
		})
	}
	for _, record := range withDefault(file.Records(keys.Materials, diags)) {
		t.AddMaterial(Material(record.Name, record.Settings))
	}
	return t
}

// Material returns the material that settings describe.
func Material(name string, settings keys.Set) sceneconfig.Material {
	m := sceneconfig.Material{Name: name}
	Fill(&m, settings.Plain(keys.MaterialDef, true))
	return m
}

// Fill sets the fields of a published struct from plain settings of the same
// names, so that a new setting needs no copying code. It is for small tables.
func Fill(target any, plain map[string]any) {
	data, err := json.Marshal(plain)
	if err == nil {
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.DisallowUnknownFields() // a setting with no field would be dropped in silence
		err = decoder.Decode(target)
	}
	if err != nil {
		panic("the key table and sceneconfig disagree: " + err.Error())
	}
}

// withDefault puts the record named default first, adding it if need be.
func withDefault(records []keys.Record) []keys.Record {
	out := []keys.Record{{Name: "default"}}
	for _, r := range records {
		if r.Name == out[0].Name {
			out[0] = r
		} else {
			out = append(out, r)
		}
	}
	return out
}

func readGroups(file keys.Set, diags *diag.List) []string {
	groups, s := file.Words(keys.Groups), file.Get(keys.Groups)
	if len(groups) > MaxGroups {
		diags.Add(diag.OutOfRange, s.Place(), "there are %d groups, and a filter has %d bits", len(groups), MaxGroups).
			Fix("merge some groups")
		groups = groups[:MaxGroups]
	}
	for i, name := range groups {
		if slices.Contains(groups[:i], name) {
			diags.Add(diag.DuplicateKey, s.Place(), "the group %q is listed twice", name)
		}
	}
	return groups
}

func maskType(groups []string) value.Type {
	e := &value.EnumType{}
	for i, name := range groups {
		e.Members = append(e.Members, value.Member{Name: name, Display: name, Value: 1 << i})
	}
	e.Members = append(e.Members, value.Member{Name: "all", Display: "all", Value: math.MaxUint32},
		value.Member{Name: "none", Display: "none"})
	return value.Type{Kind: value.Flags, Enum: e}
}
