package edit

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Conflict is a key that both an unsaved edit and someone else have changed.
type Conflict struct {
	File, Key    string
	Mine, Theirs string
}

// Conflicts is the error of a save that would undo someone else's changes. Settle decides them.
type Conflicts []Conflict

func (c Conflicts) Error() string {
	return fmt.Sprintf("someone else has changed %s in %s", c[0].Key, c[0].File)
}

// notSet stands for the value of a key that one side has removed.
const notSet = "(not set)"

func (s *Session) conflicts() Conflicts {
	inProject, _ := s.projectConflicts()
	inSidecar, _ := s.sidecarConflicts()
	return slices.Concat(inProject, inSidecar)
}

// sidecarConflicts also returns the ops that bring back the other side's values.
func (s *Session) sidecarConflicts() (conflicts Conflicts, theirs []operation) {
	f, declared := &s.sidecar, s.Project.Scripts.Declared
	if bytes.Equal(f.base, f.disk.text) {
		return nil, nil
	}
	theirChanges := map[operation]operation{}
	for _, op := range difference(f.base, f.disk.text, declared) {
		theirChanges[op.unsetting()] = op
	}
	shown := func(op operation) string {
		if op.Unset {
			return notSet
		}
		return op.Value
	}
	for _, mine := range difference(f.disk.text, f.text, declared) {
		if their, ok := theirChanges[mine.unsetting()]; ok {
			conflicts = append(conflicts, Conflict{f.path, mine.Key + " of " + mine.Entry, shown(mine), shown(their)})
			theirs = append(theirs, their)
		}
	}
	return conflicts, theirs
}

// projectConflicts also returns the patches that bring back the other side's values.
func (s *Session) projectConflicts() (conflicts Conflicts, theirs []patch) {
	f := &s.project
	if bytes.Equal(f.base, f.disk.text) {
		return nil, nil
	}
	base, onDisk, edited := rootOf(f.base), rootOf(f.disk.text), rootOf(f.text)
	theirChanges := patchesBetween(f.base, f.disk.text)
	for _, mine := range patchesBetween(f.disk.text, f.text) {
		i := slices.IndexFunc(theirChanges, mine.overlaps)
		if i < 0 {
			continue
		}
		path := mine.path[:min(len(mine.path), len(theirChanges[i].path))]
		myValue, theirValue := valueAt(edited, path), valueAt(onDisk, path)
		haveBothAdded := mine.added != nil && theirChanges[i].added != nil
		if haveBothAdded || keepsTheirRecords(valueAt(base, path), myValue, theirValue) {
			continue
		}
		theirs = append(theirs, patch{path: path, value: theirValue})
		if areListsOfRecords(myValue, theirValue) {
			myValue, theirValue = differingRecords(myValue, theirValue)
		}
		key := strings.Join(path, ".")
		conflicts = append(conflicts, Conflict{f.path, key, shownNode(myValue), shownNode(theirValue)})
	}
	return slices.Compact(conflicts), theirs
}

func shownNode(n *yaml.Node) string {
	if n == nil {
		return notSet
	}
	return oneLine(copyOf(n))
}

// Settle decides every conflict for one side, so that Save can go on.
func (s *Session) Settle(ctx context.Context, keepMine bool) error {
	if !keepMine {
		if err := s.takeTheirs(ctx); err != nil {
			return err
		}
	}
	s.sidecar.base = s.sidecar.disk.text
	s.project.base = s.project.disk.text
	s.version++
	return nil
}

func (s *Session) takeTheirs(ctx context.Context) (err error) {
	next := s.texts()
	_, ops := s.sidecarConflicts()
	if next.sidecar, err = apply(next.sidecar, s.Project.Scripts.Declared, ops); err != nil {
		return err
	}
	if _, patches := s.projectConflicts(); patches != nil {
		if next.project, err = applyPatches(next.project, patches); err != nil {
			return err
		}
	}
	s.record(step{what: "Kept the other values", ops: ops, texts: s.texts()})
	s.switchTo(ctx, next, ops)
	return nil
}
