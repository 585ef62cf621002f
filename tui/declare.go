package tui

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
)

// sectionToAddTo returns the section that `a` adds to from an item.
func sectionToAddTo(it *declared.Item) *keys.Key {
	if it.HasProperties() {
		return keys.Properties
	}
	return it.Section
}

// declare asks for a new record beside or below the item under the cursor, and for what it cannot do without.
func (m *model) declare() error {
	it := m.outline().current()
	section := sectionToAddTo(it)
	var above edit.Address
	if section == keys.Properties {
		above = it.At[:1]
	}
	switch section {
	case nil:
		m.askForSection()
	case keys.Groups:
		m.askForGroup()
	case keys.Rules:
		m.askForGlob("The nodes that the rule is for", "", m.declareRule)
	case keys.Surfaces:
		m.askForSurface()
	case keys.Pools:
		return m.askForPool()
	default:
		return m.askForRecordIn(above, section)
	}
	return nil
}

func (m *model) askForSection() {
	var items []item
	for _, section := range declared.Sections {
		items = append(items, item{label: declared.Noun(section), value: section.Name, about: section.Help})
	}
	m.pick("What to declare", items, "", func(section string) error {
		m.showItem(section)
		return m.declare()
	})
}

func wholeRecord(at edit.Address, yaml string) edit.ProjectChange {
	return edit.ProjectChange{At: at, Change: edit.Change{Value: yaml}}
}

// fields returns the changes that make a record with some keys, each followed by its value.
func fields(at edit.Address, pairs ...string) []edit.ProjectChange {
	changes := []edit.ProjectChange{wholeRecord(at, "{}")}
	for pair := range slices.Chunk(pairs, 2) {
		changes = append(changes, edit.ProjectChange{At: at, Change: edit.Change{Key: pair[0], Value: pair[1]}})
	}
	return changes
}

// create makes the record at an address, and moves the cursor to it.
func (m *model) create(at edit.Address, name string, changes ...edit.ProjectChange) error {
	what := fmt.Sprintf("Declared the %s %s", declared.Noun(at[len(at)-1].Section), name)
	if m.hasRecord(at) { // someone else has been quicker
		return errTaken(at)
	}
	err := m.applyToProject(what, changes...)
	if err == nil {
		m.showItem(declared.NameOf(at))
	}
	return err
}

func (m *model) askForGroup() {
	about := "A kind of thing that filters tell apart, such as World or Player. Several may be typed, with commas."
	m.ask("The new group's name", about, "", func(typed string) error {
		names := splitNames(typed)
		if names == nil {
			return errNoName
		}
		if m.detail.row(keys.Groups.Path).isInvalid() {
			return errors.New("the list of groups has an error; correct that first")
		}
		what := "Declared the group "
		if len(names) > 1 {
			what = "Declared the groups "
		}
		all := spellNames(slices.Concat(m.session.Project.Tables.Groups, names))
		change := edit.ProjectChange{Change: edit.Change{Key: keys.Groups.Name, Value: all}}
		return m.applyToProject(what+strings.Join(names, ", "), change)
	})
}

var errNoName = errors.New("type a name")

func splitNames(typed string) (names []string) {
	for name := range strings.SplitSeq(strings.Trim(typed, "[] "), ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// typeSections are those whose names are parts of dotted keys.
var typeSections = []*keys.Key{keys.Enums, keys.Structs, keys.ScriptTypes, keys.Properties}

func (m *model) hasRecord(at edit.Address) bool {
	return wayTo(m.outline().items, func(it *declared.Item) bool { return it.Name() == declared.NameOf(at) }) != nil
}

func errTaken(at edit.Address) error {
	return fmt.Errorf("there is %s with that name already", withArticle(declared.Noun(at[len(at)-1].Section)))
}

// askForName asks for a name that no other record of a section has.
func (m *model) askForName(
	title, about string, above edit.Address, section *keys.Key, present string, done func(string) error,
) {
	m.ask(title, about, present, func(typed string) error {
		name := strings.TrimSpace(typed)
		at := above.In(section, name)
		switch {
		case name == "":
			return errNoName
		case name != present && m.hasRecord(at):
			return errTaken(at)
		case slices.Contains(typeSections, section) && strings.ContainsAny(name, ".[] "):
			return errors.New("use a name without dots, brackets or spaces")
		}
		return done(name)
	})
}

// askForRecordIn starts a named record, unless it needs another kind that the project has none of.
func (m *model) askForRecordIn(above edit.Address, section *keys.Key) error {
	assetScripts, _ := declared.Choices(m.session.Project, keys.AssetType)
	switch {
	case section == keys.Filters && len(m.session.Project.Tables.Groups) == 0:
		return errors.New("a filter is made of groups, and there are none; add those first")
	case section == keys.Assets && len(assetScripts) == 0:
		return errors.New("an asset holds the values of a script; add a script first, and set its kind to asset")
	}
	title := "The new " + declared.Noun(section) + "'s name"
	m.askForName(title, section.Record.Help, above, section, "", func(name string) error {
		return m.askForRest(above.In(section, name), name)
	})
	return nil
}

// askForRest goes on from a record's name.
func (m *model) askForRest(at edit.Address, name string) error {
	proj := m.session.Project
	create := func(pairs ...string) error { return m.create(at, name, fields(at, pairs...)...) }
	switch at[len(at)-1].Section {
	case keys.Filters:
		m.askForMasks(name, create)
	case keys.Enums:
		const about = "Names in capitals, with commas: RED_TEAM, BLUE_TEAM"
		m.ask("The values of "+name, about, "", func(typed string) error {
			if splitNames(typed) == nil {
				return errNoName
			}
			return create(keys.EnumValues.Name, spellNames(splitNames(typed)))
		})
	case keys.Properties:
		m.pick("The type of "+name, itemsOf(declared.TypeNames(proj)...), "", func(t string) error {
			return m.create(at, name, wholeRecord(at, t))
		}).about = keys.PropertyType.Help
	case keys.Assets:
		scripts, _ := declared.Choices(proj, keys.AssetType)
		m.pick("The script of "+name, itemsOf(scripts...), "", func(script string) error {
			return create(keys.AssetType.Name, script)
		}).about = keys.AssetType.Help
	case keys.Inputs:
		m.ask("The ID of "+name, keys.InputID.Help, "", func(id string) error { return create(keys.InputID.Name, id) })
	case keys.Prefabs:
		m.askForPrefab(name, create)
	default:
		return create()
	}
	return nil
}

func (m *model) askForMasks(name string, create func(pairs ...string) error) {
	tables := m.session.Project.Tables
	mask := func(title string, k *keys.Key, start int64, set func(string) error) {
		m.checkFlags(control{title: title, help: k.Help, typ: tables.MaskType(), value: start, set: set})
	}
	mask(name+" is in the groups", keys.FilterGroup, 0, func(group string) error {
		if group == spellNames(nil) {
			return errors.New("tick a group with space, or the filter collides with nothing")
		}
		mask(name+" collides with", keys.FilterCollide, everyGroup, func(collide string) error {
			return create(keys.FilterGroup.Name, group, keys.FilterCollide.Name, collide)
		})
		return nil
	})
}

// askForPrefab offers what a prefab can be made of: a node of this scene, another file, or another prefab.
func (m *model) askForPrefab(name string, create func(pairs ...string) error) {
	var items []item
	var made [][]string
	offer := func(label string, pairs ...string) {
		items = append(items, item{label: label, value: strconv.Itoa(len(made))})
		made = append(made, pairs)
	}
	dir := filepath.Dir(m.session.ProjectPath())
	for _, file := range declared.SceneFiles(dir) {
		if !project.SameFile(filepath.Join(dir, file), m.session.Scene) {
			offer("the file "+file, keys.PrefabFile.Name, file)
		}
	}
	for _, base := range m.session.Project.Prefabs.Names() {
		offer("a variant of "+base, keys.PrefabBase.Name, base)
	}
	if scene, ok := (&project.Project{File: m.session.ProjectPath()}).Relative(m.session.Scene); ok {
		for _, n := range m.session.Subject().Own.Graph.Nodes {
			offer("the node "+n.Path, keys.PrefabFile.Name, scene, keys.PrefabNode.Name, n.Path)
		}
	}
	d := m.pick(name+" is made from", items, "", func(choice string) error {
		i, _ := strconv.Atoi(choice)
		return create(made[i]...)
	})
	d.about = "A node of this scene stays in it too."
}

func (m *model) askForPool() error {
	proj := m.session.Project
	names := slices.DeleteFunc(proj.Prefabs.Names(), func(name string) bool {
		return slices.ContainsFunc(proj.Pools, func(p project.Pool) bool { return p.Prefab == name })
	})
	if len(names) == 0 {
		return errors.New("there is no prefab without a pool; add a prefab first")
	}
	m.pick("The prefab to pool", itemsOf(names...), "", func(name string) error {
		t, count := project.PoolCount()
		at := edit.Address{}.In(keys.Pools, name)
		create := func(typed string) error { return m.create(at, "of "+name, wholeRecord(at, typed)) }
		m.askForText(control{title: "How many of " + name, typ: t, text: t.Format(count), set: create})
		return nil
	})
	return nil
}

func (m *model) declareRule(glob string) error {
	return m.create(m.session.NextIn(keys.Rules), glob, edit.NewRule(keys.Rules, splitGlobs(glob)))
}

func (m *model) askForSurface() {
	var inScene []item
	for _, material := range m.session.Level.Authored.Source.Materials {
		inScene = append(inScene, itemsOf(material.Name)...)
	}
	d := m.ask("The glTF material", keys.SurfaceMatch.Help, "", func(glob string) error {
		if strings.TrimSpace(glob) == "" {
			return errNoName
		}
		items := append(itemsOf(m.session.Project.Tables.MaterialNames()...), item{label: "(no collision)"})
		m.pick("The faces of "+glob+" are", items, "default", func(material string) error {
			at := m.session.NextIn(keys.Surfaces)
			c := edit.Change{Key: keys.SurfaceMaterial.Name, Value: material}
			if material == "" {
				c = edit.Change{Key: keys.SurfaceCollide.Name, Value: "false"}
			}
			surface := edit.NewRule(keys.Surfaces, splitGlobs(glob))
			return m.create(at, glob, surface, edit.ProjectChange{At: at, Change: c})
		})
		return nil
	})
	d.complete = func(typed string) []item { return filtered(inScene, typed) }
	d.refilter()
}
