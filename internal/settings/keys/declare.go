package keys

import (
	"cmp"

	"ksbuild/internal/settings/value"
)

// Declared holds a project's own keys: for each group made by Key.declared, a
// group with the members that the project gives it.
type Declared map[*Key]*Key

// declared adds a group whose members the project declares.
func (k *Key) declared(name, help string) *Key {
	child := k.group(name, help)
	child.Open = true
	return child
}

// Members returns k, or the group that stands for it in a project.
func (d Declared) Members(k *Key) *Key {
	if !k.Open {
		return k
	}
	return cmp.Or(d[k], k)
}

func (d Declared) of(group *Key) *Key {
	if d[group] == nil {
		d[group] = &Key{
			Name:    group.Name,
			Path:    group.Path,
			Help:    group.Help,
			Parent:  group.Parent,
			Open:    true,
			Refused: map[string]string{},
		}
	}
	return d[group]
}

// Refuse records why a name cannot be used in a group.
func (d Declared) Refuse(group *Key, name, why string) { d.of(group).Refused[name] = why }

// AddScript gives a group the keys of a script, and returns theirs. Each has the number in Script.
func (d Declared) AddScript(group *Key, name string, t *value.Type, number int) *Key {
	script := d.of(group).group(name, "")
	script.Parent, script.Script = group, number
	script.Short = &Key{
		Name:     name,
		Path:     script.Path,
		Help:     "Attaches or removes the script.",
		Type:     &boolean,
		Parent:   script,
		Script:   number,
		Attaches: true,
	}
	script.addFields(t, t.Zero().([]any))
	return script
}

// addFields makes a key of each field, and a group of each nested struct, so that layers merge field by field.
func (k *Key) addFields(t *value.Type, defaults []any) {
	for i := range t.Fields {
		f := &t.Fields[i]
		child := k.group(f.Name, f.Help)
		child.Field, child.Script = f, k.Script
		if f.Type.Kind == value.Struct {
			child.addFields(f.Type, defaults[i].([]any))
		} else {
			child.Type, child.Default = f.Type, defaults[i]
		}
	}
}
