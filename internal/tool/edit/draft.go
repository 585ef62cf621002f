package edit

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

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
	// unmerged is why the edits could not be made to a newer file on disk.
	unmerged error
}

// stored is a file as it was read.
type stored struct {
	raw, text []byte // both nil if there is no file
	err       error
}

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
	d.unmerged = nil
	if now.err != nil || bytes.Equal(now.text, d.disk.text) {
		return d
	}
	text, err := redo(now.text)
	if err != nil {
		d.unmerged = err
		return d
	}
	d.disk, d.text = now, text
	return d
}

// checkUnchanged makes sure that nobody has written the file since it was read.
func (d *draft) checkUnchanged() error {
	now := readFile(d.path)
	if now.err != nil {
		return now.err
	}
	name := filepath.Base(d.path)
	switch {
	case bytes.Equal(now.text, d.disk.text):
		return nil
	case d.unmerged != nil:
		return fmt.Errorf("%s has changed on disk, and your edits cannot be added to it: %w", name, d.unmerged)
	}
	return fmt.Errorf("%s %w", name, ErrChanged)
}

// encodingOf returns the encoding that a file's byte order mark names, so that a save keeps it.
func encodingOf(raw []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(raw, []byte("\uFEFF")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(raw, []byte{0xFF, 0xFE}):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(raw, []byte{0xFE, 0xFF}):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

func (d *draft) write() error {
	if !d.isEdited() {
		return nil
	}
	raw, err := encodingOf(d.disk.raw).NewEncoder().Bytes(d.text)
	if err == nil {
		err = atomicfile.WriteBytes(d.path, raw)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %s", d.path, diag.Cause(err))
	}
	d.disk = stored{raw: append([]byte{}, raw...), text: d.text}
	d.base = d.text
	return nil
}
