package identify

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"sync"
	"sync/atomic"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/store/ledger"
	"ksbuild/internal/sys/parallel"
)

// Lock is a level's ID lock as it was read. It is safe for concurrent use.
type Lock struct {
	Path string
	// Parts has the lock of each file that the level includes, in their order.
	Parts []*Lock

	scene   string
	records *ids.Lock
	missing bool
	broken  bool
	asRead  *ledger.Ledger // of this file alone
	workers *parallel.Workers

	mu        sync.Mutex
	histories []*history // a level with instances has two graphs: before they are filled in, and after
	followed  atomic.Bool
}

// ReadLock reads the lock of a scene. It gives an empty lock if there is none, or after an error.
func ReadLock(scene string, seen *ledger.Ledger, workers *parallel.Workers, diags *diag.List) *Lock {
	l := newLock(scene, workers)
	seen.Exists(l.Path)
	l.asRead.Exists(l.Path)
	data, err := os.ReadFile(l.Path)
	if errors.Is(err, fs.ErrNotExist) {
		l.missing = true
		return l
	}
	if err != nil {
		l.broken = true
		diags.Add(diag.BadLock, diag.Place{File: l.Path}, "cannot read the ID lock: %s", diag.Cause(err))
		return l
	}
	seen.Read(l.Path, data)
	l.asRead.Read(l.Path, data)
	l.parse(data, diags)
	return l
}

// ParseLock reads text as the lock of a scene.
func ParseLock(scene string, text []byte, workers *parallel.Workers, diags *diag.List) *Lock {
	l := newLock(scene, workers)
	l.parse(text, diags)
	return l
}

func newLock(scene string, workers *parallel.Workers) *Lock {
	return &Lock{
		Path:    project.Beside(scene, project.LockEnding),
		scene:   scene,
		records: &ids.Lock{},
		asRead:  ledger.New(),
		workers: workers,
	}
}

func (l *Lock) parse(text []byte, diags *diag.List) {
	records, err := ids.Parse(text)
	if bad, ok := errors.AsType[*ids.ParseError](err); ok {
		l.broken = true
		place := diag.Place{File: l.Path, Line: bad.Line, Column: 1}
		diags.Add(diag.BadLock, place, "%s", bad.Message).Fix("%s", bad.Hint)
		return
	}
	l.records = records
}

// All returns the lock, and then those of its parts.
func (l *Lock) All() []*Lock { return append([]*Lock{l}, l.Parts...) }

// IsCurrent reports whether the file is still what was read.
func (l *Lock) IsCurrent() bool { return ledger.Unchanged(l.asRead.Entries(), nil) }

// EditLock changes the lock of a scene.
func EditLock(scene string, edit func(*ids.Lock) error) (diags diag.List) {
	release := atomicfile.Guard(context.Background(), project.Beside(scene, project.LockEnding))
	defer release()
	l := ReadLock(scene, nil, nil, &diags)
	place := diag.Place{File: l.Path}
	if l.missing {
		diags.Add(diag.BadLock, place, "the scene has no ID lock").Fix("publish the scene first")
	}
	if diags.Fails(false) {
		return diags
	}
	if err := edit(l.records); err != nil {
		diags.Add(diag.UnknownNode, place, "%v", err).Fix("use a path as it is written in the lock")
		return diags
	}
	if err := atomicfile.WriteBytes(l.Path, l.records.Bytes()); err != nil {
		diags.Add(diag.Unwritable, place, "cannot write: %s", diag.Cause(err)).Fix("make the scene's folder writable")
	}
	return diags
}
