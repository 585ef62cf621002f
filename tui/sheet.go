package tui

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/explain"
)

// sheet is all that the detail pane can show of some nodes, a room or a record.
type sheet struct {
	title  string
	lead   []line // facts that come first
	groups []*group
	facts  []line // they follow the groups that have something to show
	target target // nil if there is nothing to edit
}

// group is the settings under one heading.
type group struct {
	path, label string
	key         *keys.Key
	name        string // of a named collider
	rows        []*row
}

// row is a setting of one or more nodes.
type row struct {
	explain.Row // as the first node has it
	label       string
	isProminent bool             // it shows while its group is folded
	variants    []variant        // nil unless the row is of nodes
	problem     *diag.Diagnostic // an error in its value, or nil
}

// variant is what a row is for those of the nodes that are alike.
type variant struct {
	nodes []int32
	*explain.Row
}

func (r *row) isMixed() bool {
	return slices.ContainsFunc(r.variants, func(v variant) bool { return v.Text != r.Text })
}

// any reports whether the row passes a test for one of its nodes.
func (r *row) any(test func(*explain.Row) bool) bool {
	return test(&r.Row) || slices.ContainsFunc(r.variants, func(v variant) bool { return test(v.Row) })
}

func (r *row) isReadOnly() bool { return r.Key.Field != nil && r.Key.Field.ReadOnly }

// essential lists the settings that matter to nearly every node or room, and so show even at their defaults.
var essential = []*keys.Key{
	keys.BodyType, keys.Mass, keys.Filter, keys.Material, keys.ColliderType, keys.Trigger,
	keys.Gravity, keys.RoomFilter, keys.RoomMaterial,
}

func isEssential(r *explain.Row) bool { return r.Key.Field != nil || slices.Contains(essential, r.Key) }

// isSetOnNode reports whether a node's value is neither a default nor inherited from its room.
func isSetOnNode(r *explain.Row) bool { return r.Layer != keys.FromProject }

func isWritten(r *explain.Row) bool { return r.Place.File != "" }

// groupsOf sorts rows under headings. top is that of the keys in no group. The rows that pass isProminent show first.
func groupsOf(rows []explain.Row, top string, isProminent func(*explain.Row) bool) (groups []*group) {
	for _, from := range explain.Groups(rows) {
		g := &group{path: from.Path, label: cmp.Or(from.Path, top), key: from.Key, name: from.Rows[0].Name}
		for _, r := range from.Rows {
			// The heading stands for the attachment. As a row, it would let one stray key detach the script.
			if r.Key.Attaches && r.Value == true {
				continue
			}
			label := cmp.Or(r.Display(), from.Label(r))
			g.rows = append(g.rows, &row{Row: *r, label: label, isProminent: isProminent(r)})
		}
		groups = append(groups, g)
	}
	return groups
}

func (g *group) isScript() bool { return g.key.Script != 0 }

func (g *group) isProminent() bool {
	return g.isScript() || slices.ContainsFunc(g.rows, func(r *row) bool { return r.isProminent })
}

// rows visits every row.
func (s *sheet) rows(yield func(*row) bool) {
	for _, g := range s.groups {
		for _, r := range g.rows {
			if !yield(r) {
				return
			}
		}
	}
}

// row returns the row with a path, or nil.
func (s *sheet) row(path string) *row {
	for r := range s.rows {
		if r.Path == path {
			return r
		}
	}
	return nil
}

func (s *sheet) hasGroup(path string) bool {
	return slices.ContainsFunc(s.groups, func(g *group) bool { return g.path == path })
}
