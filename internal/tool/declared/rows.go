package declared

import (
	"math"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/edit"
	"ksbuild/internal/tool/explain"
)

// Rows returns the settings of an item, for a scene that could be read.
func (it *Item) Rows(r *pipeline.Result) (rows []explain.Row) {
	l := lister{project: r.Project, item: it}
	switch {
	case it.Section == keys.Groups:
		l.add(it.settings, keys.Groups, "")
	case it.Section == nil:
		l.addAll(keys.Project)
	case !it.IsRecord():
	case it.Section == keys.Pools:
		l.addPool()
	case it.Section == keys.Rooms:
		return explain.RoomRows(r.Level, &keys.Record{Settings: it.settings})
	default:
		l.addAll(it.Section.Record)
	}
	return l.rows
}

// Change returns the change to the project file for one to a row of the item.
func (it *Item) Change(c edit.Change) edit.ProjectChange {
	def := it.At.Keys()
	first, _, _ := strings.Cut(c.Key, ".")
	switch {
	case def == nil: // a pool is its count
		c = edit.Change{Value: c.Value}
	case def.Child(first) == nil && it.SetsNodes():
		c.Key = keys.RuleSet.Name + "." + c.Key
	}
	return edit.ProjectChange{At: it.At, Change: c}
}

// SetsNodes reports whether the item is a rule or a prefab, which may have any key of a node.
func (it *Item) SetsNodes() bool {
	return it.IsRecord() && (it.Section == keys.Rules || it.Section == keys.Prefabs)
}

type lister struct {
	project *project.Project
	item    *Item
	rows    []explain.Row
}

func (l *lister) addAll(group *keys.Key) {
	if group.Short != nil { // what the record cannot do without comes first
		l.add(l.item.settings, group.Short, "")
	}
	for _, k := range group.Children {
		switch {
		case k == group.Short, k == keys.Version, k == keys.Properties, slices.Contains(Sections, k):
		case k.Shape == keys.One:
			l.addNodeSettings(k)
		case k.Type == nil:
			l.addAll(k)
		default:
			l.add(l.item.settings, k, "")
		}
	}
}

// addNodeSettings lists what a rule or a prefab sets, and the properties of the scripts that it attaches.
func (l *lister) addNodeSettings(section *keys.Key) {
	var problems diag.List // loading the project has reported them
	for _, record := range l.item.settings.Records(section, &problems) {
		attached := l.project.Scripts.Attached(record.Settings, keys.Scripts)
		for _, s := range record.Settings {
			if detaches := s.Key.Attaches && s.Value == false; s.Key.Script == 0 || detaches {
				l.add(record.Settings, s.Key, s.Name)
			}
		}
		for _, script := range attached {
			l.add(record.Settings, script.Keys.Short, "")
			script.Keys.Walk(func(_ string, k *keys.Key) { l.add(record.Settings, k, "") })
		}
	}
}

func (l *lister) add(settings keys.Set, k *keys.Key, name string) {
	s := settings.Find(k, name)
	t, byDefault := l.typeOf(k, s)
	row := explain.Row{Key: k, Name: name, Path: k.Spell(name), Type: t}
	row.Source = explain.Source{Value: byDefault, From: explain.FromDefault}
	if s != nil {
		row.Source = explain.Source{Value: s.Value, From: "project", Place: s.Place()}
	}
	if s != nil && t != k.Type {
		row.Value, _ = t.Decode(s.Node)
	}
	if n, isRaw := row.Value.(*tree.Node); isRaw {
		row.Text = edit.Flow(n)
	} else {
		row.Text = t.Format(row.Value)
	}
	l.rows = append(l.rows, row)
}

var names = value.ListOf(value.Type{Kind: value.String})

// typeOf returns a key's type and default. Those of a raw key follow from the rest of the project. s may be nil.
func (l *lister) typeOf(k *keys.Key, s *keys.Setting) (t *value.Type, byDefault any) {
	switch k {
	case keys.FilterGroup, keys.FilterCollide:
		return l.project.Tables.MaskType(), int64(math.MaxUint32)
	case keys.FilterNotify:
		return l.project.Tables.MaskType(), int64(0)
	case keys.EnumValues:
		if s == nil || s.Node.Kind != tree.Map {
			return &names, nil
		}
	case keys.PropertyDefault:
		if f := l.field(); f != nil {
			return f.Type, f.Default
		}
	case keys.AssetSet:
		if asset := l.project.Scripts.Asset(l.item.Label); asset != nil && asset.Script != nil {
			return &asset.Script.Type, asset.Script.Type.Zero()
		}
	}
	return k.Type, k.Default
}

// field returns the property that the item declares, or nil after an error in it.
func (l *lister) field() *value.Field {
	owner, registry := l.item.At[0].Name, l.project.Scripts
	t := &value.Type{}
	if script := registry.Script(owner); script != nil {
		t = &script.Type
	} else if i := slices.IndexFunc(registry.Structs, func(t *value.Type) bool { return t.Name == owner }); i >= 0 {
		t = registry.Structs[i]
	}
	if i := t.Field(l.item.Label); i >= 0 {
		return &t.Fields[i]
	}
	return nil
}

// poolCount is the name of a pool's only row.
const poolCount = "count"

func (l *lister) addPool() {
	t, byDefault := project.PoolCount()
	k := &keys.Key{Name: poolCount, Path: poolCount, Type: t, Default: byDefault, Parent: keys.Project}
	k.Help = "How many instances a server makes ahead of time."
	i := slices.IndexFunc(l.project.Pools, func(p project.Pool) bool { return p.Prefab == l.item.Label })
	count := int64(l.project.Pools[i].Count)
	source := explain.Source{Value: count, Text: t.Format(count), From: "project", Place: l.item.Place}
	l.rows = append(l.rows, explain.Row{Key: k, Path: k.Path, Type: t, Source: source})
}
