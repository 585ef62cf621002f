package edit

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/store/atomicfile"
)

// ErrChanged means that someone else has written a file since it was read.
var ErrChanged = errors.New("has changed on disk")

// Save writes the files that have edits. It writes neither if one has changed on disk, or
// if there are Conflicts with changes that have been read since the edits began.
func (s *Session) Save() error {
	unsaved := s.Unsaved()
	if unsaved == nil {
		return nil
	}
	lockPath := project.Beside(s.Scene, project.LockEnding)
	defer atomicfile.Guard(context.Background(), append([]string{lockPath}, unsaved...)...)()

	for _, f := range []*draft{&s.project, &s.sidecar} {
		if !slices.Contains(unsaved, f.path) {
			continue
		}
		if err := f.checkUnchanged(); err != nil {
			return err
		}
	}
	if conflicts := s.conflicts(); len(conflicts) > 0 {
		return conflicts
	}
	s.version++
	// The project goes first: it declares what the sidecar refers to.
	if err := s.project.write(); err != nil || !slices.Contains(unsaved, s.sidecar.path) {
		return err
	}
	// If the lock is never written, the next run takes a tidied sidecar for one that was tidied by hand.
	if err := s.sidecar.write(); err != nil {
		return err
	}
	return s.rebindLock(lockPath)
}

// rebindLock tells the ID lock, if there is one, which objects the entries are for,
// since the next export may rename them.
func (s *Session) rebindLock(path string) error {
	if lock := s.Rebind(s.sidecar.text, false); lock != nil {
		// Without a tidy the lock has nothing to unlearn, and a read-only one need not stop an edit.
		if err := atomicfile.WriteBytes(path, lock); err != nil && s.isTidied {
			return fmt.Errorf("saved %s, but cannot write %s: %s", s.SidecarPath(), path, diag.Cause(err))
		}
	}
	s.isTidied = false
	return nil
}

// Retry calls attempt, which opens, edits and saves a session, until no other process has
// saved meanwhile. Each failure is another's success, so a crowd of them all get through.
func Retry(ctx context.Context, attempt func() error) error {
	const mostTurns = 32
	for turns := 2; ; turns = min(2*turns, mostTurns) {
		start := time.Now()
		if err := attempt(); !errors.Is(err, ErrChanged) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(time.Since(start) * time.Duration(rand.IntN(turns))):
		}
	}
}
