package form

import (
	"slices"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/tool/explain"
)

// Addition is a setting that brings a section with it.
type Addition struct {
	Label string `json:"label"`
	Help  string `json:"help"`
	Key   string `json:"key"`
	Value any    `json:"value"`
	// Named says that the user gives a name, which ends the key.
	Named bool `json:"named,omitempty"`
}

// additions returns the scripts and the groups that a node with some rows could have, and has not.
func additions(declared *author.Declarations, rows []explain.Row, subject keys.Subject) (out []Addition) {
	isShown := func(group *keys.Key) bool {
		return slices.ContainsFunc(rows, func(row explain.Row) bool { return row.Key.In(group) })
	}
	for _, script := range declared.Project.Scripts.Declared.Members(keys.Scripts).Children {
		if !isShown(script) {
			out = append(out, Addition{Label: "Script > " + script.Name, Help: script.Help, Key: script.Path, Value: true})
		}
	}
	var visit func(group *keys.Key)
	visit = func(group *keys.Key) {
		addition := Addition{Label: titles(group.Path), Help: group.Help, Key: group.Path, Named: group.Each != nil}
		first := firstSetting(group)
		switch {
		case first == nil || explain.IsUnused(declared, group):
		case addition.Named:
			addition.Value = blank(first.Type)
			out = append(out, addition)
		case !isShown(group) && wouldApply(first, subject):
			if first != group.Short {
				addition.Key = first.Path
			}
			addition.Value = written(first.Type, first.Default)
			if addition.Value == nil {
				addition.Value = blank(first.Type)
			}
			out = append(out, addition)
		}
		for _, child := range group.Children {
			if child.Type == nil && !child.Open {
				visit(child)
			}
		}
	}
	visit(keys.Entity)
	return out
}

// firstSetting returns the setting that starts a group or a named member of it, or nil.
func firstSetting(group *keys.Key) *keys.Key {
	if group.Each != nil {
		group = group.Each
	}
	switch {
	case group.Type != nil:
		return group
	case group.Short != nil:
		return group.Short
	case len(group.Children) > 0 && group.Children[0].Type != nil:
		return group.Children[0]
	}
	return nil
}

// wouldApply reports whether a key would do something once it was set.
func wouldApply(key *keys.Key, subject keys.Subject) bool {
	subject.Settings = append(slices.Clone(subject.Settings), keys.Setting{Key: key, Value: key.Type.Zero()})
	return key.WhyIdle(&subject) == ""
}
