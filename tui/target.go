package tui

import (
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/declared"
	"ksbuild/internal/tool/edit"
)

// target is what the edits in the detail pane change.
type target interface {
	// name is for sentences, such as "Set mass to 2 on NAME".
	name() string
	// roots have the keys that may be typed.
	roots() []*keys.Key
	batch(changes ...edit.Change) edit.Batch
}

// nodesTarget is the sidecar's entries for some nodes.
type nodesTarget struct {
	nodes []int32
	first string // its label
}

func (t nodesTarget) roots() []*keys.Key { return []*keys.Key{keys.Entity} }

func (t nodesTarget) name() string {
	if len(t.nodes) == 1 {
		return t.first
	}
	return text.Count(len(t.nodes), "marked node")
}

func (t nodesTarget) batch(changes ...edit.Change) edit.Batch {
	return edit.Batch{Nodes: edit.ForNodes(t.nodes, changes...)}
}

// roomTarget is the sidecar's entry for the room with a name.
type roomTarget string

func (t roomTarget) name() string       { return "room " + string(t) }
func (t roomTarget) roots() []*keys.Key { return []*keys.Key{keys.Room} }

func (t roomTarget) batch(changes ...edit.Change) (b edit.Batch) {
	for _, c := range changes {
		b.Rooms = append(b.Rooms, edit.RoomChange{Room: string(t), Change: c})
	}
	return b
}

// recordTarget is a record of the project file, or its top.
type recordTarget struct{ *declared.Item }

func (t recordTarget) name() string { return t.Title() }

func (t recordTarget) roots() []*keys.Key {
	switch {
	case t.SetsNodes():
		return []*keys.Key{keys.Entity, t.At.Keys()}
	case t.At.Keys() == nil:
		return nil
	}
	return []*keys.Key{t.At.Keys()}
}

func (t recordTarget) batch(changes ...edit.Change) (b edit.Batch) {
	for _, c := range changes {
		b.Project = append(b.Project, t.Change(c))
	}
	return b
}
