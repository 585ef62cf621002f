package edit

import (
	"context"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/navigate"
)

// Effort is how much of the pipeline a run goes through.
type Effort int

const (
	// Quick is what an edit waits for: no navigation and, once the session is in a Hurry, no cooking.
	Quick Effort = iota
	// Thorough is every stage, as a publish has them.
	Thorough
)

// Hurry makes edits leave cooking out. It is for a caller that makes a Thorough run in the background while IsRough.
func (s *Session) Hurry() { s.isHurried = true }

// IsRough reports whether a Thorough run may find more than the present result has.
func (s *Session) IsRough() bool { return s.isRough }

func cooks(opts pipeline.Options, proj *project.Project) bool {
	if opts.Cook != nil {
		return *opts.Cook
	}
	return proj.Cooks()
}

// runner returns a function that gives l the result of its texts. lock, unless nil, stands for the lock's file.
func (s *Session) runner(effort Effort) func(ctx context.Context, l *Loaded, proj *project.Project, lock []byte) {
	scene, base, isHurried := s.Scene, s.Options, s.isHurried
	return func(ctx context.Context, l *Loaded, proj *project.Project, lock []byte) {
		opts := base
		opts.Lock = lock
		opts.Sidecar = l.sidecar.text
		if opts.Sidecar == nil && l.sidecar.isEdited() {
			opts.Sidecar = []byte{} // nil would stand for the file
		}
		opts.WithoutNavigation = effort == Quick
		skipsCooking := effort == Quick && isHurried && cooks(base, proj)
		if skipsCooking {
			opts.Cook = new(false)
		}
		l.Result = pipeline.RunInLevel(ctx, scene, proj, opts)
		l.isRough = skipsCooking || effort == Quick && len(proj.Agents) > 0
	}
}

// runAgain replaces the result with that of the present texts.
func (s *Session) runAgain(ctx context.Context, proj *project.Project, lock []byte) {
	before := s.slowParts()
	s.Close()
	s.runner(Quick)(ctx, s.Loaded, proj, lock)
	s.keepSlowParts(before)
}

// revise updates the result for a sidecar that differs only where ops act, and reports whether it could.
func (s *Session) revise(ctx context.Context, ops []operation) bool {
	if s.Published == nil || len(ops) == 0 {
		return false
	}
	var nodes []int32
	for _, op := range ops {
		node, ok := s.Level.Authored.FindEntry(op.Entry)
		if !ok || op.Section != keys.Entities {
			return false
		}
		nodes = append(nodes, node)
	}
	before := s.slowParts()
	if s.isHurried {
		s.StopCooking()
	}
	isDone := s.Revise(ctx, append([]byte{}, s.sidecar.text...), nodes)
	s.isRough = true
	s.keepSlowParts(before)
	return isDone
}

// slowParts is what only a Thorough run finds. It stays in a rough result, so that it does not flicker with each edit.
type slowParts struct {
	navigation []*route.Mesh
	problems   diag.List
}

func (s *Session) isSlowToFind(d diag.Diagnostic) bool {
	followsCooking := d.Code == diag.OverBudget || d.Code == diag.Uncooked
	return slices.Contains(navigate.Codes, d.Code) || followsCooking && s.isHurried && cooks(s.Options, s.Project)
}

func (s *Session) slowParts() slowParts {
	parts := slowParts{navigation: s.Navigation}
	for _, d := range s.Diagnostics {
		if s.isSlowToFind(d) {
			parts.problems = append(parts.problems, d)
		}
	}
	return parts
}

func (s *Session) keepSlowParts(before slowParts) {
	if s.isRough {
		s.Navigation = before.navigation
		s.Diagnostics = append(slices.DeleteFunc(s.Diagnostics, s.isSlowToFind), before.problems...)
	}
}
