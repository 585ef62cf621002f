package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"os"
)

// StageChange is Stage, but gives nil and touches nothing if the file already holds
// what write produces. It compares as it goes, so write is called once.
func StageChange(path string, write func(io.Writer) error) (*Staged, error) {
	c := change{path: path}
	defer c.close() // also when write panics
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
		c.old, _ = os.Open(path) // one that cannot be read is replaced
	}
	if err := c.run(write); err != nil {
		return nil, describe(path, err)
	}
	staged := c.draft
	c.draft = nil
	return staged, nil
}

// change is a writer that starts a temporary file at the first difference from old.
type change struct {
	path             string
	old              *os.File // nil if there is none
	same             int64    // bytes, while there is no draft
	block            []byte
	draft            *Staged
	written, flushed int64 // of the draft: after the same bytes, and from its start
}

const flushBytes = 1 << 20

func (c *change) run(write func(io.Writer) error) error {
	if err := buffer(c, write); err != nil {
		return err
	}
	if c.draft == nil && c.old != nil {
		if _, err := c.old.ReadAt(make([]byte, 1), c.same); errors.Is(err, io.EOF) {
			return nil
		}
	}
	if err := c.diverge(); err != nil {
		return err
	}
	return c.draft.finish(true)
}

func (c *change) Write(p []byte) (int, error) {
	if c.draft == nil && c.old != nil && c.matches(p) {
		c.same += int64(len(p))
		return len(p), nil
	}
	if err := c.diverge(); err != nil {
		return 0, err
	}
	n, err := c.draft.temp.file.Write(p)
	if c.written += int64(n); c.same+c.written-c.flushed >= 2*flushBytes {
		length := (c.same + c.written - c.flushed) &^ (flushBytes - 1)
		startFlush(c.draft.temp.file, c.flushed, length)
		c.flushed += length
	}
	return n, err
}

func (c *change) matches(p []byte) bool {
	for done := 0; done < len(p); {
		size := min(len(p)-done, 128<<10)
		if len(c.block) < size {
			c.block = make([]byte, size)
		}
		if n, _ := c.old.ReadAt(c.block[:size], c.same+int64(done)); !bytes.Equal(c.block[:n], p[done:done+size]) {
			return false
		}
		done += size
	}
	return true
}

// diverge starts the draft, if there is none, with the part that was the same.
func (c *change) diverge() (err error) {
	if c.draft != nil {
		return nil
	}
	if c.draft, err = begin(c.path, true); err == nil && c.same > 0 {
		_, err = io.CopyN(struct{ io.Writer }{c.draft.temp.file}, io.NewSectionReader(c.old, 0, c.same), c.same)
	}
	return err
}

func (c *change) close() {
	if c.draft.Discard(); c.old != nil {
		c.old.Close()
	}
}
