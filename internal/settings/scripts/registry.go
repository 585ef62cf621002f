// Package scripts holds the types of a project's server scripts, whether they
// were declared in YAML or read from source, and turns them into keys.
package scripts

import (
	"maps"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// Script is a type of server script.
type Script struct {
	Name     string
	Kind     string
	Base     *Script
	Abstract bool
	// Hidden keeps it from ownership rules.
	Hidden   bool
	Requires []string   // its bases' included
	Type     value.Type // a struct of its properties, inherited ones first
	// Keys is the group of its keys, and Checked those that are required or hold references.
	// A required struct is a group, without a Type.
	Keys    *keys.Key
	Checked []*keys.Key
}

// Is reports whether s is the script with a name, or derives from it.
func (s *Script) Is(name string) bool {
	for ; s != nil; s = s.Base {
		if s.Name == name {
			return true
		}
	}
	return false
}

// Registry is a project's declarations. It is not changed once loaded.
type Registry struct {
	Scripts  []*Script // by name; a key's Script counts from 1 in it
	Enums    []*value.Type
	Structs  []*value.Type
	Assets   []Asset
	Declared keys.Declared
}

// Script returns the script with a name, or nil.
func (r *Registry) Script(name string) *Script {
	if i := slices.IndexFunc(r.Scripts, func(s *Script) bool { return s.Name == name }); i >= 0 {
		return r.Scripts[i]
	}
	return nil
}

// Attached returns the scripts that settings attach in a group, by name.
func (r *Registry) Attached(settings keys.Set, group *keys.Key) (out []*Script) {
	var few [8]int
	seen := few[:0]
	for i := len(settings) - 1; i >= 0; i-- {
		s := &settings[i]
		if s.Key.Script == 0 || slices.Contains(seen, s.Key.Script) || !s.Key.In(group) {
			continue
		}
		seen = append(seen, s.Key.Script)
		if !s.Key.Attaches || s.Value == true {
			if out == nil {
				out = make([]*Script, 0, min(i+1, 4))
			}
			out = append(out, r.Scripts[s.Key.Script-1])
		}
	}
	slices.SortFunc(out, func(a, b *Script) int { return a.Keys.Script - b.Keys.Script })
	return out
}

// declaration is an enum, a struct or a script, and what has been made of it.
type declaration struct {
	keys.Record
	section *keys.Key
	typ     *value.Type
	script  *Script
	busy    bool // it is being built, so meeting it again is a cycle
	size    int  // how many values one of it holds
}

type loader struct {
	*Registry
	diags *diag.List
	all   map[string]*declaration
}

var groups = map[string]*keys.Key{
	"entity":     keys.Scripts,
	"room":       keys.RoomScripts,
	"player":     keys.PlayerScripts,
	"asset":      keys.AssetScripts,
	"controller": keys.AssetScripts,
}

// Load reads the declarations of the project file, which comes first, and of source files.
func Load(files []keys.Set, diags *diag.List) *Registry {
	l := loader{&Registry{Declared: keys.Declared{}}, diags, map[string]*declaration{}}
	for _, file := range files {
		for _, section := range []*keys.Key{keys.Enums, keys.Structs, keys.ScriptTypes} {
			for _, record := range file.Records(section, diags) {
				l.declare(record, section)
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(l.all)) {
		switch d := l.all[name]; d.section {
		case keys.Enums:
			l.Enums = append(l.Enums, l.enum(d))
		case keys.Structs:
			l.Structs = append(l.Structs, l.structure(d))
		default:
			l.Scripts = append(l.Scripts, l.script(d))
		}
	}
	for i, s := range l.Scripts {
		l.addKeys(s, i+1)
		l.checkRequires(s)
	}
	l.readAssets(files[0])
	return l.Registry
}

func (l *loader) declare(record keys.Record, section *keys.Key) {
	if first, twice := l.all[record.Name]; twice {
		l.diags.Add(diag.DuplicateKey, record.Place(), "%q is declared twice, first at %s", record.Name, first.Place()).
			Fix("rename one; namespaces do not tell them apart")
	} else if l.checkName(record) {
		l.all[record.Name] = &declaration{Record: record, section: section}
	}
}

func (l *loader) checkName(record keys.Record) bool {
	ok := record.Name != "" && !strings.ContainsAny(record.Name, ".[] ")
	if !ok {
		l.diags.Add(diag.BadDeclaration, record.Place(), "%q cannot be part of a dotted key", record.Name).
			Fix("use a name without dots, brackets or spaces")
	}
	return ok
}

// lookup returns the declaration of a script that a setting names, or nil.
func (l *loader) lookup(name string, at *keys.Setting) *declaration {
	if d := l.all[name]; d != nil && d.section == keys.ScriptTypes {
		return d
	}
	var names []string
	for _, other := range slices.Sorted(maps.Keys(l.all)) {
		if l.all[other].section == keys.ScriptTypes {
			names = append(names, other)
		}
	}
	l.diags.Add(diag.UnknownName, at.Place(), "%s: there is no script %q", at.Path(), name).
		Fix("%s", text.Suggest(name, names, "declare it under `scripts`"))
	return nil
}

// kind returns a script's kind without building it, so that scripts can refer to each other.
func (l *loader) kind(d *declaration) string {
	for range len(l.all) {
		if kind := d.Settings.Word(keys.ScriptKind); kind != "" {
			return kind
		}
		d = l.all[d.Settings.Word(keys.ScriptBase)]
		if d == nil {
			break
		}
	}
	return "entity"
}

func (l *loader) script(d *declaration) *Script {
	if d.script != nil {
		return d.script
	}
	s := &Script{
		Name:     d.Name,
		Kind:     l.kind(d),
		Abstract: d.Settings.Bool(keys.ScriptAbstract),
		Type:     value.Type{Kind: value.Struct, Name: d.Name},
	}
	d.script, d.busy = s, true
	if at := d.Settings.Get(keys.ScriptBase); at != nil {
		switch base := l.lookup(at.Value.(string), at); {
		case base == nil:
		case base == d:
			l.diags.Add(diag.BadDeclaration, at.Place(), "%s inherits from itself", d.Name).Fix("remove `base`")
		case base.busy:
			l.diags.Add(diag.BadDeclaration, at.Place(), "%s inherits from itself, through %s", d.Name, base.Name).
				Fix("remove one `base`")
		case l.kind(base) != s.Kind:
			l.diags.Add(diag.BadDeclaration, at.Place(), "%s has the kind %s, and its base %s has %s",
				d.Name, s.Kind, base.Name, l.kind(base)).
				Fix("give both the same kind")
		default:
			s.Base = l.script(base)
			s.Hidden = s.Base.Hidden
			s.Requires = slices.Clone(s.Base.Requires)
			s.Type.Fields = slices.Clone(s.Base.Type.Fields)
		}
	}
	if d.Settings.Get(keys.ScriptHidden) != nil {
		s.Hidden = d.Settings.Bool(keys.ScriptHidden)
	}
	s.Requires = append(s.Requires, d.Settings.Words(keys.ScriptRequires)...)
	l.addFields(d, &s.Type)
	d.busy = false
	return s
}

func (l *loader) checkRequires(s *Script) {
	settings := l.all[s.Name].Settings
	for _, name := range settings.Words(keys.ScriptRequires) {
		at := settings.Get(keys.ScriptRequires)
		if other := l.lookup(name, at); other != nil && other.script.Kind != s.Kind {
			l.diags.Add(diag.BadDeclaration, at.Place(), "%s has the kind %s, so it cannot be beside %s",
				name, other.script.Kind, s.Name).
				Fix("require only scripts of the kind %s", s.Kind)
		}
	}
}

func (l *loader) addKeys(s *Script, number int) {
	for _, group := range []*keys.Key{keys.Scripts, keys.RoomScripts, keys.PlayerScripts, keys.AssetScripts} {
		switch {
		case s.Abstract:
			l.Declared.Refuse(group, s.Name, s.Name+" is abstract; use a script that inherits from it")
		case group != groups[s.Kind]:
			l.Declared.Refuse(group, s.Name, s.Name+" is "+whereItGoes[s.Kind])
		default:
			s.Keys = l.Declared.AddScript(group, s.Name, &s.Type, number)
			s.addChecked(s.Keys)
		}
	}
}

func (s *Script) addChecked(group *keys.Key) {
	for _, k := range group.Children {
		if k.Field.Required || k.Type != nil && k.Type.HasRefs() {
			s.Checked = append(s.Checked, k)
		}
		s.addChecked(k)
	}
}

var whereItGoes = map[string]string{
	"entity":     "an entity script; attach it to a node",
	"room":       "a room script; attach it under a room's `scripts`",
	"player":     "a player script; attach it under a room's `playerScripts`",
	"asset":      "an asset script; declare an entry of `assets` with it",
	"controller": "a player controller; declare an entry of `assets` with it",
}
