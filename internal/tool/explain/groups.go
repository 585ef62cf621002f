package explain

import (
	"cmp"
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
)

// Group is the rows of one group of keys, of one named member, or of one script.
type Group struct {
	Path string // empty for the keys that are in no group
	Key  *keys.Key
	Rows []*Row
}

// Groups sorts rows into their groups. Scripts come first, as what is edited most.
func Groups(rows []Row) (groups []*Group) {
	byPath := map[string]*Group{}
	for i := range rows {
		row := &rows[i]
		key, path := groupOf(row)
		if byPath[path] == nil {
			byPath[path] = &Group{Path: path, Key: key}
			groups = append(groups, byPath[path])
		}
		byPath[path].Rows = append(byPath[path].Rows, row)
	}
	slices.SortStableFunc(groups, func(a, b *Group) int { return min(b.Key.Script, 1) - min(a.Key.Script, 1) })
	return groups
}

func groupOf(row *Row) (group *keys.Key, path string) {
	group = row.Key
	for group.Parent != nil && (group.Type != nil || group.Field != nil) {
		group = group.Parent
	}
	if row.Key.Parent.Each == row.Key {
		group = row.Key.Parent
	}
	if row.Name != "" && group.Each == nil {
		return group, group.Spell(row.Name)
	}
	return group, group.Path
}

// Label returns what the path of one of the group's rows adds to the group's.
func (g *Group) Label(row *Row) string {
	if row.Key.Attaches {
		return "attached"
	}
	return cmp.Or(strings.TrimPrefix(row.Path[min(len(g.Path), len(row.Path)):], "."), row.Key.Name)
}

// Display returns the display name of a script's own property, or "".
func (r *Row) Display() string {
	if r.Key.Field == nil || r.Key.Parent.Field != nil {
		return ""
	}
	return r.Key.Field.Display
}
