package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/store/atomicfile"
)

// draft is a file with edits that may not be saved yet. Its texts are never changed in place.
type draft struct {
	path string
	disk stored
	text []byte // with the edits
	base []byte // what was on disk when the unsaved edits began
}

// stored is a file as it was read.
type stored struct {
	raw, text []byte // both nil if there is no file
	err       error
}

var utf8Mark = []byte("\uFEFF")

func readFile(path string) (f stored) {
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return f
	}
	var problems diag.List
	f.text, _ = tree.ReadText(path, tree.MaxYAMLBytes, nil, &problems)
	if problems != nil {
		f.err = fmt.Errorf("%s: %s", path, problems[0].Message)
		return f
	}
	f.raw, f.err = os.ReadFile(path)
	return f
}

func (d draft) isEdited() bool { return !bytes.Equal(d.text, d.disk.text) }

// reread returns the draft of the file as it is now. If it has changed, redo makes the unsaved edits to its new text.
func (d draft) reread(redo func(theirs []byte) ([]byte, error)) draft {
	now := readFile(d.path)
	if !d.isEdited() {
		return draft{path: d.path, disk: now, text: now.text, base: now.text}
	}
	if now.err == nil && !bytes.Equal(now.text, d.disk.text) {
		// If the file is broken the draft stays as it is, and Save will find it changed.
		if text, err := redo(now.text); err == nil {
			d.disk, d.text = now, text
		}
	}
	return d
}

// checkUnchanged makes sure that nobody has written the file since it was read.
func (d *draft) checkUnchanged() error {
	now := readFile(d.path)
	if now.err != nil {
		return now.err
	}
	if !bytes.Equal(now.text, d.disk.text) {
		return fmt.Errorf("%s %w", filepath.Base(d.path), ErrChanged)
	}
	return nil
}

func (d *draft) write() error {
	if !d.isEdited() {
		return nil
	}
	raw := d.text
	if bytes.HasPrefix(d.disk.raw, utf8Mark) {
		raw = slices.Concat(utf8Mark, raw)
	}
	if err := atomicfile.WriteBytes(d.path, raw); err != nil {
		return fmt.Errorf("cannot write %s: %s", d.path, diag.Cause(err))
	}
	d.disk = stored{raw: append([]byte{}, raw...), text: d.text}
	d.base = d.text
	return nil
}
