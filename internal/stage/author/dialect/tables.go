package dialect

import (
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/settings/value"
	"ksbuild/sceneconfig"
)

var systemLists = []string{"collisionSystems", "collideWithSystems", "notCollideWithSystems"}

func (w *writer) words(o object) []string {
	var out []string
	items, _ := w.decode(&anyWords, o).([]any)
	for _, item := range items {
		out = append(out, item.(string))
	}
	return out
}

// addSystems gives each collision system a bit: that of the project's group with its name,
// else the next, in name order.
func (p *Physics) addSystems(w *writer, filters []object) {
	var names []string
	for _, filter := range filters {
		for _, list := range systemLists {
			names = append(names, w.words(filter.get(list))...)
		}
	}
	slices.Sort(names)
	own := len(p.tables.Groups)
	for _, name := range slices.Compact(names) {
		if !slices.Contains(p.tables.Groups[:own], name) {
			p.tables.Groups = append(p.tables.Groups, name)
		}
	}
	if count := len(p.tables.Groups); count > project.MaxGroups {
		w.diags.Add(diag.OutOfRange, filters[0].place(),
			"the file's collision systems and the project's groups are %d together, and a filter has %d bits",
			count, project.MaxGroups).Fix("merge some systems")
		p.tables.Groups = p.tables.Groups[:project.MaxGroups]
	}
}

func (p *Physics) readTables(w *writer, f *family, root object) {
	p.readFilters(w, f, root.get("collisionFilters").items())
	p.readMaterials(w, f, root.get("physicsMaterials").items())
}

func (p *Physics) readFilters(w *writer, f *family, filters []object) {
	for i, o := range filters {
		w.only(o, systemLists...)
		mask := func(list string, unset uint32) (bits uint32) {
			names := w.words(o.get(list))
			isDefault := f == &p.omi && len(names) == 0 // OMI's exporters write the empty list out
			if isDefault || !o.get(list).exists() {
				return unset
			}
			for _, name := range names {
				if bit := slices.Index(p.tables.Groups, name); bit >= 0 {
					bits |= 1 << bit
				}
			}
			return bits
		}
		filter := sceneconfig.Filter{
			Name:    fmt.Sprintf("%s:%d", f.prefix, i),
			Group:   mask("collisionSystems", 0),
			Collide: mask("collideWithSystems", math.MaxUint32) &^ mask("notCollideWithSystems", 0),
		}
		if filter.Group == 0 { // in no system, so no list can exclude it
			filter.Group = math.MaxUint32
		}
		f.filters = append(f.filters, filter.Name)
		p.tables.AddFilter(filter)
	}
}

func (p *Physics) readMaterials(w *writer, f *family, materials []object) {
	modes := map[*keys.Key][]combineMode{}
	for i, o := range materials {
		m := writer{diags: w.diags}
		m.only(o, "staticFriction", "dynamicFriction", "restitution", "frictionCombine", "restitutionCombine")
		for _, k := range keys.MaterialDef.Children {
			member := o.get(k.Name)
			if k == keys.Restitution && m.number(&anyLength, member, 0) > 1 {
				m.diags.Add(diag.NotExpressible, member.place(), "a restitution of %s was lowered to 1", member.Text)
				m.put(k, 1.0, member)
				continue
			}
			m.copy(k, member)
			// In Khronos's text a material without a mode has no say. In OMI's it asks for average, as ours does.
			hasMode := k.Type.Enum != nil && (m.set.Get(k) != nil || f == &p.omi)
			if !hasMode {
				continue
			}
			mode := combineMode{m.set.Value(k).(*value.Member), member}
			if !slices.ContainsFunc(modes[k], func(seen combineMode) bool { return seen.Member == mode.Member }) {
				modes[k] = append(modes[k], mode)
			}
		}
		name := fmt.Sprintf("%s:%d", f.prefix, i)
		f.materials = append(f.materials, name)
		p.tables.AddMaterial(project.Material(name, m.set))
	}
	w.checkModes(keys.FrictionCombine, modes[keys.FrictionCombine])
	w.checkModes(keys.RestitutionCombine, modes[keys.RestitutionCombine])
}

// extensionOrder lists the combine modes so that the later wins in Khronos's and OMI's texts.
var extensionOrder = []string{"multiply", "maximum", "minimum", "average"}

// combineMode is a mode, and its first use. That does not exist for the default, which never wins on a server.
type combineMode struct {
	*value.Member
	at object
}

func (w *writer) checkModes(k *keys.Key, modes []combineMode) {
	for _, ours := range modes {
		for _, theirs := range modes {
			winsOnServer := ours.Value > theirs.Value
			losesInExtension := slices.Index(extensionOrder, theirs.Name) > slices.Index(extensionOrder, ours.Name)
			if winsOnServer && losesInExtension {
				w.diags.Add(diag.CombineMode, ours.at.place(),
					"where %s %q meets %q, the extension uses %s and a server will use %s",
					k.Name, ours.Name, theirs.Name, theirs.Name, ours.Name)
			}
		}
	}
}

// triggerFilter returns a filter like base that reports all that base collides
// with. The extensions have no notify mask: their triggers always report.
func (p *Physics) triggerFilter(base string) string {
	name := base + ":trigger"
	if p.tables.Filter(name) == sceneconfig.None {
		filter := p.tables.Filters[p.tables.Filter(base)]
		filter.Name = name
		filter.Notify = filter.Collide
		p.tables.AddFilter(filter)
	}
	return name
}
