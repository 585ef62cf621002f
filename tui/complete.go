package tui

import (
	"errors"
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// askForSetting asks for any KEY=VALUE, and completes both.
func (m *model) askForSetting() error {
	t := m.detail.target
	if t == nil || t.roots() == nil {
		return errors.New("there are no keys to set here")
	}
	settable := m.settableKeys(t)
	d := m.ask("Set any key on "+t.name(), "", "", func(typed string) error {
		key, v, ok := strings.Cut(typed, "=")
		if !ok {
			return errors.New("expected KEY=VALUE, such as mass=20")
		}
		key = strings.TrimSpace(key)
		err := m.set(key, strings.TrimSpace(v))
		if err == nil && m.inDetail {
			m.detail.goToPath(key)
		}
		return err
	})
	d.complete = func(typed string) []item {
		if key, v, hasValue := strings.Cut(typed, "="); hasValue {
			return m.completeValue(settable, strings.TrimSpace(key), strings.TrimSpace(v))
		}
		return completeKey(settable, strings.TrimSpace(typed))
	}
	d.refilter()
	return nil
}

// settable is a key with the path that sets it.
type settable struct {
	path string
	key  *keys.Key
	typ  *value.Type
}

// settableKeys lists those in the detail pane, which apply, and then all others.
func (m *model) settableKeys(t target) (all []settable) {
	isListed := map[string]bool{}
	add := func(s settable) {
		if !isListed[s.path] && (s.key.Field == nil || !s.key.Field.ReadOnly) {
			isListed[s.path] = true
			all = append(all, s)
		}
	}
	for r := range m.detail.rows {
		add(settable{r.Path, r.Key, r.Type})
	}
	var walk func(group *keys.Key)
	walk = func(group *keys.Key) {
		for _, k := range m.session.Project.Scripts.Declared.Members(group).Children {
			if k.Short != nil && k.Short.Attaches {
				add(settable{k.Path, k.Short, k.Short.Type})
			}
			if k.Type != nil && k.Shape == 0 { // a section has records, and no value to type
				add(settable{k.Spell(""), k, k.Type})
			}
			walk(k)
		}
	}
	for _, root := range t.roots() {
		walk(root)
	}
	return all
}

func completeKey(all []settable, typed string) []item {
	var found ranking[item]
	for _, s := range all {
		c := isWhole
		if typed != "" {
			c = keyCloseness(strings.ToLower(typed), s.path, s.key)
		}
		found.add(item{label: s.path, value: s.path + "=", about: s.key.Help, isPartial: true}, c)
	}
	return found.best()
}

func (m *model) completeValue(all []settable, key, typed string) []item {
	i := slices.IndexFunc(all, func(s settable) bool { return s.path == key })
	if i < 0 {
		return nil
	}
	s := all[i]
	choices, _ := m.choices(s.key, s.typ)
	if s.typ.Kind == value.Bool {
		choices = itemsOf("true", "false")
	}
	about := strings.TrimSpace("Takes " + s.typ.String() + ". " + s.key.Help)
	if choices == nil {
		return []item{{value: key + "=" + typed, about: about}}
	}
	choices = filtered(choices, typed)
	for i := range choices {
		choices[i].value, choices[i].about = key+"="+choices[i].value, s.key.Help
	}
	return choices
}
