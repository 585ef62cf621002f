// Package declared lists what a project file declares, as an outline of records with rows of settings.
package declared

import (
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/tool/edit"
)

// Sections are the parts of a project file that have a line of their own in the outline, in its order.
var Sections = []*keys.Key{
	keys.Groups, keys.Filters, keys.Materials, keys.Surfaces, keys.Rooms, keys.Agents, keys.Areas,
	keys.Enums, keys.Structs, keys.ScriptTypes, keys.Assets, keys.Inputs, keys.Prefabs, keys.Pools, keys.Rules,
}

// Item is a line of the outline: the project's own settings, a section, or a record.
type Item struct {
	Label string
	// Section is the item itself, or the one that it is a record of. It is nil for the project's own settings.
	Section *keys.Key
	// At is the record's address. It is empty for the others, whose keys are at the top of the file.
	At    edit.Address
	Place diag.Place // zero if the file does not have it
	Below []Item

	settings keys.Set
	node     *tree.Node // of a record; nil for a pool
}

// IsRecord reports whether the item is a member of a section.
func (it *Item) IsRecord() bool { return len(it.At) > 0 }

// Name returns what tells the item from all others, such as "scripts.Door.properties.speed".
func (it *Item) Name() string {
	if !it.IsRecord() {
		return it.Label
	}
	return NameOf(it.At)
}

// NameOf returns the Name of the record at an address.
func NameOf(at edit.Address) string {
	var parts []string
	for _, step := range at {
		parts = append(parts, step.Section.Name, step.Name)
	}
	return strings.Join(parts, ".")
}

// Noun returns the word for one record of a section.
func Noun(section *keys.Key) string {
	if section == keys.Properties {
		return "property"
	}
	return strings.TrimSuffix(section.Name, "s")
}

// Title names the item in a sentence.
func (it *Item) Title() string {
	if !it.IsRecord() {
		return "the project"
	}
	last := it.At[len(it.At)-1]
	switch {
	case last.Section.Shape == keys.Listed:
		return Noun(last.Section) + " " + it.Label
	case len(it.At) > 1:
		return Noun(last.Section) + " " + it.At[0].Name + "." + last.Name
	}
	return Noun(last.Section) + " " + last.Name
}

// Outline returns the items of a project.
func Outline(p *project.Project) []Item {
	items := []Item{{Label: "settings", Place: diag.Place{File: p.File}, settings: p.Settings}}
	for _, section := range Sections {
		item := Item{Label: section.Name, Section: section, settings: p.Settings}
		if s := p.Settings.Get(section); s != nil {
			item.Place = s.Origin.Doc.KeyPlace(s.Node)
		}
		switch section {
		case keys.Groups:
		case keys.Pools:
			for _, pool := range p.Pools {
				at := edit.Address{}.In(section, pool.Prefab)
				item.Below = append(item.Below, Item{Label: pool.Prefab, Section: section, At: at, Place: pool.Place})
			}
		default:
			item.Below = recordsOf(p.Settings, section, nil)
		}
		items = append(items, item)
	}
	return items
}

func recordsOf(settings keys.Set, section *keys.Key, above edit.Address) (items []Item) {
	var problems diag.List // loading the project has reported them
	for i, record := range settings.Records(section, &problems) {
		item := Item{Label: record.Name, Section: section, Place: record.Place(), settings: record.Settings}
		item.node = record.Node
		name := record.Name
		if section.Shape == keys.Listed {
			name = strconv.Itoa(i)
			item.Label = strings.Join(item.Globs(), ", ")
		}
		item.At = above.In(section, name)
		if item.HasProperties() {
			item.Below = recordsOf(record.Settings, keys.Properties, item.At)
		}
		items = append(items, item)
	}
	return items
}

// Text returns a rule or a surface as it is written, on one line.
func (it *Item) Text() string { return edit.Flow(it.node) }

// KeyAt reports whether a place of the project file is in a record, and not in one below it.
// If it is at a value, key is the path of that value's row, or of a field below the row.
func (it *Item) KeyAt(place diag.Place) (key string, isInside bool) {
	if it.Section == keys.Pools {
		return poolCount, place.Line == it.Place.Line
	}
	path, isInside := pathTo(it.node, tree.Pos{Line: int32(place.Line), Column: int32(place.Column)})
	short := it.At.Keys().Short
	switch {
	case !isInside, len(path) > 1 && it.HasProperties() && path[0] == keys.Properties.Name:
		return "", false
	case short != nil && (it.node.Kind != tree.Map || slices.Equal(path, []string{short.Name})):
		return short.Spell(""), true
	case len(path) > 1 && it.SetsNodes():
		path = path[1:] // the keys of `set` are listed without it
	}
	return strings.Join(path, "."), true
}

// pathTo returns the keys that lead from n to what is at a position.
func pathTo(n *tree.Node, at tree.Pos) (path []string, isInside bool) {
	for i := range n.Items {
		below, isInside := pathTo(&n.Items[i], at)
		if isInside && n.Kind == tree.Map {
			return append([]string{n.Items[i].Key}, below...), true
		}
		if isInside {
			return nil, true
		}
	}
	return nil, n.At == at || n.KeyAt == at
}

// HasProperties reports whether the item is a script or a struct.
func (it *Item) HasProperties() bool {
	return it.IsRecord() && (it.Section == keys.ScriptTypes || it.Section == keys.Structs)
}

// Globs returns those of a rule or a surface.
func (it *Item) Globs() []string {
	return it.settings.Words(it.Section.Record.Child(keys.RuleMatch.Name))
}
