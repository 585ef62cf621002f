package tui

import (
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/explain"
)

func (a authored) roomSheet(room int) sheet {
	record := &a.declared().Rooms[room]
	isProminent := func(r *explain.Row) bool { return isEssential(r) || isWritten(r) }
	return sheet{
		title:  record.Name + ", in this scene",
		groups: groupsOf(explain.RoomRows(a.Level, record), "room", isProminent),
		target: roomTarget(record.Name),
	}
}

func (a authored) nodeSheet(nodes []int32, room int) sheet {
	s := sheet{title: a.node(nodes[0]).path, target: nodesTarget{nodes, a.node(nodes[0]).label}}
	isProminent := func(r *explain.Row) bool { return isEssential(r) || isSetOnNode(r) }
	for i, alike := range a.sortAlike(nodes) {
		rows := explain.Rows(a.Level, alike[0], &a.declared().Rooms[room])
		if i == 0 {
			s.groups = groupsOf(rows, "node", isProminent)
		}
		s.narrowTo(alike, rows)
	}
	for r := range s.rows {
		r.isProminent = r.any(isProminent) || r.isMixed()
	}
	if facts := explain.Facts(a.Result, nodes[0]); len(nodes) == 1 && facts != nil {
		s.facts = append([]line{{kind: headingLine, label: "computed"}}, factLines(facts)...)
	}
	return s
}

// narrowTo adds the rows of some nodes that are alike, and drops the settings that they do not have.
func (s *sheet) narrowTo(nodes []int32, rows []explain.Row) {
	byPath := make(map[string]*explain.Row, len(rows))
	for i := range rows {
		byPath[rows[i].Path] = &rows[i]
	}
	s.groups = slices.DeleteFunc(s.groups, func(g *group) bool {
		g.rows = slices.DeleteFunc(g.rows, func(r *row) bool { return byPath[r.Path] == nil })
		for _, r := range g.rows {
			r.variants = append(r.variants, variant{nodes, byPath[r.Path]})
		}
		if g.isScript() {
			return byPath[g.path] == nil
		}
		return len(g.rows) == 0
	})
}

// likeness is all that decides a node's rows, but for the places of their values.
type likeness struct {
	settings, entitySettings int // from a numbering
	body, entityBody         string
	shape, hitbox            string
	isLeftOut                bool
	hasShape, hasSkin        bool
}

// numbering gives sets of settings that say the same one number. Each entry of a sidecar has a set of its own.
type numbering struct {
	byFirst map[*keys.Setting]int // nodes with equal layers share a set
	byText  map[string]int
}

func (n numbering) of(settings keys.Set) int {
	if len(settings) == 0 {
		return 0
	}
	if number, isKnown := n.byFirst[&settings[0]]; isKnown {
		return number
	}
	var text []byte
	for _, s := range settings {
		from := s.Origin
		text = fmt.Appendf(text, "%p %q %q ", s.Key, s.Name, spelledValue(s))
		text = fmt.Appendf(text, "%d %q %q\n", from.Layer, from.Label, from.Doc.File)
	}
	if n.byText[string(text)] == 0 {
		n.byText[string(text)] = len(n.byText) + 1
	}
	n.byFirst[&settings[0]] = n.byText[string(text)]
	return n.byFirst[&settings[0]]
}

// spelledValue is empty for a setting that has no type, and so no row.
func spelledValue(s keys.Setting) string {
	if s.Key.Type == nil {
		return ""
	}
	return s.Key.Type.Format(s.Value)
}

// sortAlike puts together the nodes that have the same rows, so that marking thousands costs little.
func (a authored) sortAlike(nodes []int32) (sets [][]int32) {
	if len(nodes) == 1 {
		return [][]int32{nodes}
	}
	numbers := numbering{map[*keys.Setting]int{}, map[string]int{}}
	resolved, index := a.Level.Resolved, map[likeness]int{}
	for _, node := range nodes {
		s := resolved.Subject(node, "")
		like := likeness{
			settings: numbers.of(s.Settings), body: s.Body, shape: s.Shape, hitbox: s.Hitbox,
			isLeftOut: s.LeftOut, hasShape: s.HasShape, hasSkin: s.HasSkin,
		}
		if e := resolved.Owner[node]; e >= 0 {
			like.entitySettings = numbers.of(resolved.Entities[e].Spec.Settings)
			like.entityBody = string(resolved.Entities[e].Body)
		}
		if _, isKnown := index[like]; !isKnown {
			index[like] = len(sets)
			sets = append(sets, nil)
		}
		sets[index[like]] = append(sets[index[like]], node)
	}
	return sets
}

// markedSheet shows the marked nodes, wherever the cursor is, since they are what an edit changes.
func (m *model) markedSheet(nodes []int32) sheet {
	s := m.doc.nodeSheet(nodes, m.rooms.at)
	s.title = text.Count(len(nodes), "marked node")
	s.lead = []line{{label: "marked", text: m.namesOf(nodes)}}
	isListed := make([]bool, m.doc.count())
	for _, i := range m.tree.shown {
		isListed[i] = true
	}
	unlisted := slices.DeleteFunc(slices.Clone(nodes), func(i int32) bool { return isListed[i] })
	if len(unlisted) > 0 {
		s.title += fmt.Sprintf(", %d not in the list", len(unlisted))
	}
	if len(unlisted) > 0 && len(unlisted) < len(nodes) {
		s.lead = append(s.lead, line{label: "unlisted", text: m.namesOf(unlisted)})
	}
	return s
}

// namesOf lists the first few of some nodes.
func (m *model) namesOf(nodes []int32) string {
	const most = 12
	var names []string
	for _, i := range nodes[:min(len(nodes), most)] {
		names = append(names, m.doc.node(i).label)
	}
	if len(nodes) > most {
		names = append(names, fmt.Sprintf("and %d more", len(nodes)-most))
	}
	return strings.Join(names, ", ")
}

// spread says which nodes have which of a mixed row's values.
func (m *model) spread(r *row) string {
	var values []string
	nodes := map[string][]int32{}
	for _, v := range r.variants {
		if nodes[v.Text] == nil {
			values = append(values, v.Text)
		}
		nodes[v.Text] = append(nodes[v.Text], v.nodes...)
	}
	var parts []string
	for _, v := range values[:min(len(values), 8)] {
		on := text.Count(len(nodes[v]), "node")
		if len(nodes[v]) == 1 {
			on = m.doc.node(nodes[v][0]).label
		}
		parts = append(parts, orDash(v)+" on "+on)
	}
	return strings.Join(parts, ", ")
}
