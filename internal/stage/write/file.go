package write

import (
	"io"

	"ksbuild/internal/store/atomicfile"
	"ksbuild/internal/store/ledger"
)

// file is a file to be written.
type file struct {
	path  string
	write func(io.Writer) error

	size   int64
	staged *atomicfile.Staged // nil if the file on disk is right already
	err    error              // of staging
}

func text(data []byte) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	}
}

// stage writes the file under a temporary name, and calls made when only the wait
// for the disk is left. A file that is on disk already is left alone, so that its
// time does not wake up builds and watchers.
func (f *file) stage(seen *ledger.Ledger, made func()) {
	f.staged, f.err = atomicfile.StageChange(f.path, func(w io.Writer) error {
		defer made()
		return f.write(io.MultiWriter(w, seen.Writer(f.path), f))
	})
}

// Write counts the file's bytes.
func (f *file) Write(p []byte) (int, error) {
	f.size += int64(len(p))
	return len(p), nil
}

func (f *file) commit() error {
	if f.staged == nil {
		return nil
	}
	return f.staged.Commit()
}
