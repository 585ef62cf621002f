package edit

import (
	"bytes"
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

// ErrChanged means that someone else has written the sidecar since it was read.
var ErrChanged = errors.New("the sidecar has changed on disk")

// Save writes the sidecar, unless it has changed on disk. It also tells the ID lock, if
// there is one, which objects the entries are for, since the next export may rename them.
func (s *Session) Save() error {
	if !s.Dirty() {
		return nil
	}
	lockPath := project.Beside(s.Scene, project.LockEnding)
	defer atomicfile.Guard(context.Background(), lockPath)()

	now := readSidecar(s.SidecarPath())
	if now.err != nil {
		return now.err
	}
	if !bytes.Equal(now.text, s.disk.text) {
		return ErrChanged
	}
	raw := s.text
	if bytes.HasPrefix(now.raw, utf8Mark) {
		raw = slices.Concat(utf8Mark, raw)
	}
	// If the lock is never written, the next run takes a tidied sidecar for one that was tidied by hand.
	if !bytes.Equal(raw, now.raw) {
		if err := atomicfile.WriteBytes(s.SidecarPath(), raw); err != nil {
			return fmt.Errorf("cannot write %s: %s", s.SidecarPath(), diag.Cause(err))
		}
	}
	s.disk = sidecarFile{raw: raw, text: s.text}
	if lock := s.Rebind(s.text, false); lock != nil {
		// Without a tidy the lock has nothing to unlearn, and a read-only one need not stop an edit.
		if err := atomicfile.WriteBytes(lockPath, lock); err != nil && s.isTidied {
			return fmt.Errorf("saved %s, but cannot write %s: %s", s.SidecarPath(), lockPath, diag.Cause(err))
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
