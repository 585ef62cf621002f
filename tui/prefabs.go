package tui

import (
	"fmt"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
)

func (m *model) prefabsAction(a action) {
	prefabs := m.doc.tables().Prefabs
	switch {
	case m.prefabs.move(a, len(prefabs), m.page()):
	case a == add && m.showItem(keys.Prefabs.Name):
		m.fail(m.declare())
	case a == choose && m.session != nil && len(prefabs) > 0:
		name := prefabs[m.prefabs.at].Name
		if !m.showItem(declared.NameOf(edit.Address{}.In(keys.Prefabs, name))) {
			m.say("%s is defined by a node of this scene, with definePrefab", name)
		}
	}
}

func (m *model) prefabsView(width, height int) []string {
	s, pools := m.doc.tables(), m.doc.pools()
	nameWidth := max(10, width-44)
	heading := " " + fit("name", nameWidth) + fmt.Sprintf("%11s %9s %6s %6s", "ID", "entities", "pool", "spawns")
	line := func(i int) string {
		p, pool, spawns := &s.Prefabs[i], "–", 0
		if count, ok := pools[p.Name]; ok {
			pool = fmt.Sprint(count)
		}
		for _, spawn := range s.PlayerSpawns {
			if spawn.Prefab == p.ID {
				spawns++
			}
		}
		return " " + cell(p.Name, nameWidth) + fmt.Sprintf("%11d %9d %6s %6d", p.ID, len(p.Entities), pool, spawns)
	}
	return m.listView(listing{
		title: "Prefabs and pools", list: &m.prefabs, length: len(s.Prefabs), line: line,
		above: []string{m.theme.dim.Render(heading)},
	}, width, height)
}
