// Package atomicfile replaces files so that a reader, or a run that is killed,
// sees either the old content or the new.
package atomicfile

import (
	"bufio"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"ksbuild/internal/sys/filemode"
)

const maxLinks = 40

// Staged is new content for a file, complete on disk but not yet in place.
type Staged struct {
	path, target string
	temp         *temp // nil after Commit or Discard
}

// replace replaces the file at path with what write produces.
func replace(path string, write func(io.Writer) error) error {
	staged, err := Stage(path, write)
	if err != nil {
		return err
	}
	RemoveStale(folderOf(staged.target))
	return staged.Commit()
}

// WriteBytes replaces the file at path with data.
func WriteBytes(path string, data []byte) error { return replace(path, chunks(data)) }

// WriteUnsynced replaces the file at path with the parts, joined, and does not
// wait for the disk. It is for files that are verified when read, since a power
// cut can leave them damaged.
func WriteUnsynced(path string, parts ...[]byte) error {
	staged, err := stage(path, chunks(parts...), false)
	if err != nil {
		return err
	}
	return staged.Commit()
}

func chunks(parts ...[]byte) func(io.Writer) error {
	return func(w io.Writer) error {
		for _, part := range parts {
			if _, err := w.Write(part); err != nil {
				return err
			}
		}
		return nil
	}
}

// Stage writes and syncs a temporary file beside path, whose folder must exist.
// The writer is buffered. An existing file's mode is kept, and a symbolic link
// is followed, not replaced. The caller must Commit or Discard the result.
func Stage(path string, write func(io.Writer) error) (*Staged, error) {
	return stage(path, write, true)
}

func stage(path string, write func(io.Writer) error, sync bool) (*Staged, error) {
	s, err := begin(path, sync)
	if err != nil {
		return nil, describe(path, err)
	}
	done := false
	defer func() { // also when write panics
		if !done {
			s.Discard()
		}
	}()
	if err = buffer(s.temp.file, write); err == nil {
		err = s.finish(sync)
	}
	if err != nil {
		return nil, describe(path, err)
	}
	done = true
	return s, nil
}

// begin makes the temporary file.
func begin(path string, sync bool) (*Staged, error) {
	target, old, err := follow(path)
	if err != nil {
		return nil, err
	}
	dir, _ := filepath.Split(target)
	// A file that is not synced must be closed before it is renamed, to learn of late errors.
	temp, err := newTemp(dir, sync)
	if err != nil {
		return nil, err
	}
	if old != nil {
		_ = temp.file.Chmod(old.Mode().Perm()) // some file systems have no modes
	}
	return &Staged{path: path, target: target, temp: temp}, nil
}

var buffers = sync.Pool{New: func() any { return bufio.NewWriterSize(nil, 64<<10) }}

func buffer(w io.Writer, write func(io.Writer) error) error {
	buffered := buffers.Get().(*bufio.Writer)
	defer buffers.Put(buffered)
	defer buffered.Reset(nil)
	buffered.Reset(w)
	if err := write(buffered); err != nil {
		return err
	}
	return buffered.Flush()
}

func (s *Staged) finish(sync bool) (err error) {
	if sync {
		err = s.temp.file.Sync()
	}
	if err == nil && !s.temp.held {
		err = s.temp.file.Close()
	}
	return err
}

// follow returns the file that path leads to, which need not exist.
func follow(path string) (string, fs.FileInfo, error) {
	for range maxLinks {
		info, err := os.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
			return path, nil, nil
		case err != nil:
			return "", nil, err
		case filemode.IsFile(info.Mode()):
			return path, info, nil
		case info.Mode()&fs.ModeSymlink == 0:
			return "", nil, errors.New("it is not a regular file")
		}
		link, err := os.Readlink(path)
		if err != nil {
			return "", nil, err
		}
		if !filepath.IsAbs(link) {
			dir, _ := filepath.Split(path)
			link = dir + link // not Join, which would fold a ".." through a linked folder
		}
		path = link
	}
	return "", nil, errors.New("too many levels of symbolic links")
}

// describe names the user's file in place of the temporary one.
func describe(path string, err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok && (e.Path == path || isTemp(filepath.Base(e.Path))) {
		err = e.Err
	} else if e, ok := errors.AsType[*os.LinkError](err); ok {
		err = e.Err
	}
	return &fs.PathError{Op: "write", Path: path, Err: err}
}

// Commit puts the file in place. If it fails, the old file is untouched and the new one is removed.
func (s *Staged) Commit() error {
	if s.temp == nil {
		return describe(s.path, fs.ErrClosed)
	}
	err := os.Rename(s.temp.path, s.target)
	for wait := time.Millisecond; err != nil && busy(err) && wait < 2*time.Second; wait *= 2 {
		time.Sleep(wait)
		err = os.Rename(s.temp.path, s.target)
	}
	if err != nil {
		s.Discard()
		return describe(s.path, err)
	}
	s.temp.release()
	s.temp = nil
	return nil
}

// Discard removes the temporary file. It does nothing after Commit, or on nil, so it can be deferred.
func (s *Staged) Discard() {
	if s != nil && s.temp != nil {
		s.temp.remove()
		s.temp = nil
	}
}
