package tui

import (
	"errors"
	"slices"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/edit"
)

// Ways to add a collider, as the list offers them.
const (
	anotherCollider = "collider"
	besideOwn       = "collider, beside the mesh's own"
	replaceOwn      = "collider, in place of the mesh's own"
)

// addComponent offers the scripts and colliders that the detail pane's target can be given.
func (m *model) addComponent() error {
	switch t := m.detail.target.(type) {
	case nodesTarget:
		colliders := []string{anotherCollider}
		if m.session.OwnColliders(t.nodes) != nil {
			colliders = []string{besideOwn, replaceOwn}
		}
		return m.askForComponent(colliders, keys.Scripts)
	case roomTarget:
		return m.askForComponent(nil, keys.RoomScripts, keys.PlayerScripts)
	case recordTarget:
		if t.SetsNodes() {
			return m.askForSetting()
		}
		if t.Section == keys.Rooms && t.IsRecord() {
			return m.askForComponent(nil, keys.RoomScripts, keys.PlayerScripts)
		}
	}
	if m.tab == projectTab {
		return m.declare()
	}
	return nil
}

func (m *model) askForComponent(colliders []string, scriptGroups ...*keys.Key) error {
	items := itemsOf(colliders...)
	for _, group := range scriptGroups {
		for _, script := range m.session.Project.Scripts.Declared.Members(group).Children {
			if !m.detail.hasGroup(script.Path) {
				items = append(items, item{label: "script " + script.Name, value: script.Path})
			}
		}
	}
	if items == nil {
		return errors.New("there is no further script of the kind room or player; declare one under Project")
	}
	d := m.pick("Add to "+m.detail.target.name(), items, "", func(choice string) error {
		if slices.Contains(colliders, choice) {
			m.askForCollider(choice == besideOwn)
			return nil
		}
		return m.showAdded(choice, m.edit("Added "+choice, edit.Change{Key: choice, Value: "true"}))
	})
	d.about = "Scripts are declared under Project, on tab 7."
	return nil
}

// showAdded moves the cursor to what an edit has added, unless it failed.
func (m *model) showAdded(path string, err error) error {
	if err == nil {
		m.wireframe.on = false
		m.inDetail = m.detail.goToPath(path) || m.inDetail
	}
	return err
}

func (m *model) askForCollider(keepsOwn bool) {
	m.ask("The collider's name", "It starts as a box, fitted to the mesh.", "Extra", func(name string) error {
		t, isNodes := m.detail.target.(nodesTarget)
		path := keys.ColliderType.Spell(name)
		switch {
		case !isNodes:
			return errGone
		case name == "" || strings.Contains(name, "."):
			return errors.New("use a name without dots")
		case m.detail.hasGroup(path):
			return errors.New("a collider has that name already")
		}
		b := t.batch(edit.Change{Key: path, Value: "box"})
		b.What = "Added " + path + " on " + t.name()
		if keepsOwn {
			for _, own := range m.session.OwnColliders(t.nodes) {
				keep := edit.Change{Key: keys.Collider.Path, Value: own.Shape}
				b.Nodes = append(b.Nodes, edit.NodeChange{Node: own.Node, Change: keep})
			}
		}
		return m.showAdded(path, m.apply(b))
	})
}

// removeComponent removes the script or the collider that a line belongs to. If only
// the edited file has it, its keys go; else that file switches it off.
func (m *model) removeComponent(l line) error {
	g := l.group
	isCollider := g != nil && g.key == keys.Collider
	if g == nil || !g.isScript() && !isCollider {
		return errors.New("only a script, a collider or an item of a list can be removed; r resets a setting")
	}
	isInSidecar := m.session.SidecarTest()
	isInherited := func(settings keys.Set) bool {
		return slices.ContainsFunc(settings, func(s keys.Setting) bool {
			return s.Key.In(g.key) && s.Name == g.name && !isInSidecar(s)
		})
	}
	level, staysBelow := m.session.Level.Authored, false
	switch t := m.detail.target.(type) {
	case nodesTarget:
		isMeshesOwn := isCollider && g.name == ""
		inherits := func(node int32) bool { return isInherited(level.Settings(node)) }
		staysBelow = isMeshesOwn || slices.ContainsFunc(t.nodes, inherits)
	case roomTarget:
		staysBelow = isInherited(level.Declared.Rooms[m.rooms.at].Settings)
	}
	c := edit.Change{Key: g.path, Value: "false", Unset: !staysBelow}
	if isCollider {
		c.Value = keys.NoShape
	}
	return m.edit("Removed "+g.path, c)
}
