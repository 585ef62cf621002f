package edit

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// Refused is an edit that would have caused errors. It was not made.
type Refused struct{ Problems diag.List }

func (r *Refused) Error() string {
	if d := &r.Problems[0]; d.Hint != d.Code.Fix {
		return d.Message + "; " + d.Hint
	}
	return r.Problems[0].Message
}

// Change is a key to set or unset.
type Change struct {
	Key, Value string
	Unset      bool
}

// incomplete lists the errors that a further edit can mend, such as the required properties of a script just attached.
var incomplete = []*diag.Code{diag.MissingKey, diag.MissingScript, diag.NetworkConflict, diag.BadAutoSpawn}

// Edit tidies the sidecar, and makes changes to nodes as one step.
// It refuses a wrong value and, with
// complete, any change that leaves a new error.
func (s *Session) Edit(ctx context.Context, nodes []int32, changes []Change, complete bool) error {
	paths, err := s.entryPaths(nodes)
	if err != nil {
		return err
	}
	if _, err := s.Tidy(ctx); err != nil {
		return err
	}
	if s.Level == nil {
		return &Refused{s.Problems()}
	}
	var ops []operation
	for _, path := range paths {
		for _, c := range changes {
			if !c.Unset {
				ops = append(ops, operation{keys.Entities, path, c.Key, c.Value, false})
				continue
			}
			ops = append(ops, operation{keys.Entities, path, c.Key, "", true})
			if script := s.attachedOnlyBy(s.Subject().Prefix+path, c.Key); script != nil {
				ops = append(ops, operation{keys.Entities, path, script.Path, "true", false})
			}
		}
	}
	return s.do(ctx, ops, complete)
}

// entryPaths returns the paths that nodes have in the session's sidecar. It refuses those of other files.
func (s *Session) entryPaths(nodes []int32) (paths []string, _ error) {
	level := s.Level.Authored
	for _, node := range nodes {
		file, path := level.FileOf(node), level.Graph.Nodes[node].Path
		switch {
		case level.OwnPath(node) == "":
			return nil, fmt.Errorf("%q stands for the file %s, and has no settings; write a rule in its sidecar",
				path, file.Path())
		case file.Name != s.Subject().Name:
			return nil, fmt.Errorf("%q is in another file; edit it with `ksbuild inspect %s`", path, file.Path())
		}
		paths = append(paths, level.OwnPath(node))
	}
	return paths, nil
}

// attachedOnlyBy returns the script that unsetting one of its properties would remove from a node, or nil.
func (s *Session) attachedOnlyBy(path, property string) *keys.Key {
	node, ok := s.Level.Authored.Find(path)
	if !ok {
		return nil
	}
	k, _ := keys.Entity.Lookup(property, s.Project.Scripts.Declared)
	settings := s.Level.Authored.Settings(node)
	if k == nil || k.Field == nil || !settings.Has(k) || slices.ContainsFunc(settings, func(other keys.Setting) bool {
		return other.Key.Script == k.Script && (other.Origin.Layer != keys.FromSidecar || other.Key.Field != nil && !other.Key.In(k))
	}) {
		return nil
	}
	return s.Project.Scripts.Scripts[k.Script-1].Keys
}

// EditRoom makes a change to a room, for this scene alone.
func (s *Session) EditRoom(ctx context.Context, room string, c Change) error {
	if _, err := s.Tidy(ctx); err != nil {
		return err
	}
	return s.do(ctx, []operation{{keys.Rooms, room, c.Key, c.Value, c.Unset}}, false)
}

func (s *Session) do(ctx context.Context, ops []operation, complete bool) error {
	if s.disk.err != nil {
		return s.disk.err
	}
	text, err := apply(s.text, s.Project.Scripts.Declared, ops)
	if err != nil || bytes.Equal(text, s.text) {
		return err
	}
	known, before := map[diag.Identity]bool{}, s.text
	for _, d := range s.Diagnostics {
		known[d.Identity()] = true
	}
	s.switchTo(ctx, text, ops)
	caused := slices.DeleteFunc(slices.Clone(s.Diagnostics), func(d diag.Diagnostic) bool {
		return d.Code.Severity != diag.Error || known[d.Identity()] || !complete && slices.Contains(incomplete, d.Code)
	})
	if len(caused) > 0 {
		s.switchTo(ctx, before, ops)
		return &Refused{caused.Sorted()}
	}
	s.undo, s.redo = append(s.undo, step{ops, before}), nil
	return nil
}

// switchTo makes text the sidecar. It differs from the present one only where ops act.
func (s *Session) switchTo(ctx context.Context, text []byte, ops []operation) {
	s.text = text
	var nodes []int32
	local := s.Published != nil
	for _, op := range ops {
		if local = local && op.Section == keys.Entities; local {
			node, ok := s.Level.Authored.FindEntry(op.Entry)
			nodes, local = append(nodes, node), ok
		}
	}
	if text == nil {
		text = []byte{}
	}
	if !local || !s.Revise(ctx, text, nodes) {
		s.runAgain(ctx, s.Rebind(text, false))
	}
}

// CanUndo reports whether there is an edit to take back.
func (s *Session) CanUndo() bool { return len(s.undo) > 0 }

// Undo takes back the last edit, and reports whether there was one.
func (s *Session) Undo(ctx context.Context) bool { return s.move(ctx, &s.undo, &s.redo) }

// Redo makes an undone edit again, and reports whether there was one.
func (s *Session) Redo(ctx context.Context) bool { return s.move(ctx, &s.redo, &s.undo) }

func (s *Session) move(ctx context.Context, from, to *[]step) bool {
	if len(*from) == 0 {
		return false
	}
	last := (*from)[len(*from)-1]
	*from, *to = (*from)[:len(*from)-1], append(*to, step{last.ops, s.text})
	s.switchTo(ctx, last.text, last.ops)
	return true
}
