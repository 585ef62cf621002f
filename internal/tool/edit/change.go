package edit

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"ksbuild/internal/settings/keys"
)

// Change is a key to set or unset.
type Change struct {
	Key   string // dotted, as a user writes it
	Value string // as typed
	Unset bool   // removes the key, or all of a group
	// Part, unless nil, stands in place of the Value.
	Part *PartChange
}

// NodeChange is a change to a node's entry in the sidecar.
type NodeChange struct {
	Node int32
	Change
}

// RoomChange is a change to a room, for this scene alone.
type RoomChange struct {
	Room string
	Change
}

// Batch is changes that are made, refused and undone as one.
type Batch struct {
	What    string // a sentence for Undo and Redo to give back
	Nodes   []NodeChange
	Rooms   []RoomChange
	Project []ProjectChange
	// Complete refuses even an error that a further edit could mend.
	Complete bool
}

// ForNodes returns the same changes for each of some nodes.
func ForNodes(nodes []int32, changes ...Change) (all []NodeChange) {
	for _, node := range nodes {
		for _, c := range changes {
			all = append(all, NodeChange{node, c})
		}
	}
	return all
}

// Edit is Apply for the same changes to each of some nodes.
func (s *Session) Edit(ctx context.Context, nodes []int32, changes []Change, complete bool) error {
	return s.Apply(ctx, Batch{Nodes: ForNodes(nodes, changes...), Complete: complete})
}

// Apply makes a batch of changes, after tidying the sidecar if they go there. It refuses those that cause an error.
func (s *Session) Apply(ctx context.Context, b Batch) error {
	s.remarks = nil
	ops, err := s.operations(ctx, b)
	if err != nil {
		return err
	}
	before := s.texts()
	next, err := s.changed(ops, b.Project)
	if err != nil {
		return err
	}
	if next.equal(before) {
		return nil
	}

	known := s.errors()
	atRisk := s.meshesAtRisk(b.Nodes)
	s.switchTo(ctx, next, ops)
	if caused := s.causedSince(known, b); len(caused) > 0 {
		s.switchTo(ctx, before, ops)
		return &Refused{caused.Sorted()}
	}
	s.record(step{b.What, ops, before})
	s.remarkOnReplaced(atRisk)
	return nil
}

// operations returns what a batch does to the sidecar, which it tidies first.
func (s *Session) operations(ctx context.Context, b Batch) (ops []operation, _ error) {
	if len(b.Nodes)+len(b.Rooms) == 0 {
		return nil, nil
	}
	var nodes []int32
	var paths []string
	for _, c := range b.Nodes {
		nodes = append(nodes, c.Node)
		paths = append(paths, s.Level.Authored.OwnPath(c.Node))
	}
	if err := s.CheckEditable(nodes); err != nil {
		return nil, err
	}
	if _, err := s.Tidy(ctx); err != nil {
		return nil, err
	}
	if s.Level == nil {
		return nil, &Refused{s.Problems()}
	}
	for i, c := range b.Nodes {
		ops = append(ops, operation{keys.Entities, paths[i], c.Change})
		if !c.Unset {
			continue
		}
		if script := s.attachedOnlyBy(s.Subject().Prefix+paths[i], c.Key); script != nil {
			ops = append(ops, operation{keys.Entities, paths[i], Change{Key: script.Path, Value: "true"}})
		}
	}
	for _, c := range b.Rooms {
		ops = append(ops, operation{keys.Rooms, c.Room, c.Change})
	}
	return ops, nil
}

// CheckEditable refuses nodes that have no entry in the session's sidecar, since they are of other files.
func (s *Session) CheckEditable(nodes []int32) error {
	level, subject := s.Level.Authored, s.Subject().Name
	for _, node := range nodes {
		file, path := level.FileOf(node), level.Graph.Nodes[node].Path
		switch {
		case level.OwnPath(node) == "":
			return fmt.Errorf("%q stands for the file %s, and has no settings; write a rule in its sidecar",
				path, file.Path())
		case file.Name != subject:
			return fmt.Errorf("%q is in another file; edit it with `ksbuild inspect %s`", path, file.Path())
		}
	}
	return nil
}

// attachedOnlyBy returns the script that unsetting one of its properties would remove from a node, or nil.
func (s *Session) attachedOnlyBy(path, property string) *keys.Key {
	node, isNode := s.Level.Authored.Find(path)
	k, _ := keys.Entity.Lookup(property, s.Project.Scripts.Declared)
	if !isNode || k == nil || k.Field == nil {
		return nil
	}
	isInSidecar := s.SidecarTest()
	attachesToo := func(other keys.Setting) bool {
		isOtherProperty := other.Key.Field != nil && !other.Key.In(k)
		return other.Key.Script == k.Script && (!isInSidecar(other) || isOtherProperty)
	}
	settings := s.Level.Authored.Settings(node)
	isRefused := func(other keys.Setting) bool { return other.Failed && other.Key.Script == k.Script }
	isWritten := settings.Has(k) || slices.ContainsFunc(settings, isRefused)
	if !isWritten || slices.ContainsFunc(settings, attachesToo) {
		return nil
	}
	return s.Project.Scripts.Scripts[k.Script-1].Keys
}

// changed returns the present texts with some changes.
func (s *Session) changed(ops []operation, changes []ProjectChange) (next texts, err error) {
	declared := s.Project.Scripts.Declared
	next.sidecar, err = apply(s.sidecar.text, declared, ops)
	if len(ops) > 0 {
		err = cmp.Or(s.sidecar.disk.err, inFile(s.sidecar.path, err))
	}
	if err != nil {
		return next, err
	}
	next.project, err = applyToProject(s.project.text, declared, changes)
	if len(changes) > 0 {
		err = cmp.Or(s.project.disk.err, inFile(s.project.path, err))
	}
	return next, err
}

// inFile names the file in an error that is about its text.
func inFile(path string, err error) error {
	if slices.Contains([]error{errNotYAML, errNotAMap, errLayout}, err) {
		return fmt.Errorf("%s: %w", path, err)
	}
	return err
}
