package atomicfile

import (
	"bytes"
	"errors"
	"io"
	"os"
	"slices"

	"ksbuild/internal/sys/filemode"
)

// StageChange is Stage, but gives nil and touches nothing if the file already holds
// what write produces. It compares as it goes, so write is called once.
func StageChange(path string, write func(io.Writer) error) (*Staged, error) {
	c := change{path: path}
	defer c.close() // also when write panics
	if info, err := os.Stat(path); err == nil && filemode.IsFile(info.Mode()) {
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
	path    string
	old     *os.File // nil if there is none
	block   []byte   // of old
	draft   *Staged
	size    int64 // of all that has been written
	flushed int64 // of the draft
}

// flushBytes is the most that is compared or copied at once, so that the disk works on one piece during the next.
const flushBytes = 1 << 20

func (c *change) run(write func(io.Writer) error) error {
	if err := buffer(c, write); err != nil {
		return err
	}
	if c.draft == nil && c.old != nil {
		if _, err := c.old.ReadAt(make([]byte, 1), c.size); errors.Is(err, io.EOF) {
			return nil
		}
	}
	if err := c.diverge(); err != nil {
		return err
	}
	return c.draft.finish(true)
}

func (c *change) Write(p []byte) (n int, err error) {
	for piece := range slices.Chunk(p, flushBytes) {
		if c.draft != nil || c.old == nil || !c.matches(piece) {
			if err := c.copy(piece); err != nil {
				return n, err
			}
		}
		n, c.size = n+len(piece), c.size+int64(len(piece))
	}
	return n, nil
}

func (c *change) matches(piece []byte) bool {
	c.block = slices.Grow(c.block[:0], len(piece))[:len(piece)]
	n, _ := c.old.ReadAt(c.block, c.size)
	return bytes.Equal(c.block[:n], piece)
}

// copy appends a piece to the draft.
func (c *change) copy(piece []byte) error {
	if err := c.diverge(); err != nil {
		return err
	}
	n, err := c.draft.temp.file.Write(piece)
	if length := (c.size + int64(n) - c.flushed) &^ (flushBytes - 1); length >= 2*flushBytes {
		startFlush(c.draft.temp.file, c.flushed, length)
		c.flushed += length
	}
	return err
}

// diverge starts the draft, if there is none, with the part that was the same.
func (c *change) diverge() (err error) {
	if c.draft != nil {
		return nil
	}
	if c.draft, err = begin(c.path, true); err == nil && c.size > 0 {
		_, err = io.CopyN(struct{ io.Writer }{c.draft.temp.file}, io.NewSectionReader(c.old, 0, c.size), c.size)
	}
	return err
}

func (c *change) close() {
	if c.draft.Discard(); c.old != nil {
		c.old.Close()
	}
}
