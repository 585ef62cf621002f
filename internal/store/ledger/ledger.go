// Package ledger notes what a run has seen of each file, so that a later run can
// tell that it would see the same.
//
// It goes by content and never by a file's time. Only the ranges that were read
// count, so textures cost nothing, and they are hashed as they are read, so an
// edit during a run is a change for the next.
package ledger

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"ksbuild/internal/sys/filemode"

	"github.com/zeebo/xxh3"
)

// What Entry.Size holds in place of a size.
const (
	missing    = -1
	notRegular = -2
)

// blockBytes is the longest span. One fits in a processor's cache while it is read and hashed.
const blockBytes = 256 << 10

// Entry is what is known of one file.
type Entry struct {
	Path string
	Size int64
	// Target is the path with its links resolved, where that decides whether the file may be read.
	Target string
	// Spans is the ranges that were read, in order, each packed in spanBytes.
	Spans []byte
}

type span struct {
	offset, length int64
	sum            xxh3.Uint128
}

const spanBytes = 32

func (s span) pack(out []byte) []byte {
	for _, word := range [...]uint64{uint64(s.offset), uint64(s.length), s.sum.Hi, s.sum.Lo} {
		out = binary.LittleEndian.AppendUint64(out, word)
	}
	return out
}

func unpack(b []byte) span {
	word := binary.LittleEndian.Uint64
	return span{int64(word(b)), int64(word(b[8:])), xxh3.Uint128{Hi: word(b[16:]), Lo: word(b[24:])}}
}

func appendSpans(spans []span, offset int64, data []byte) []span {
	for block := range slices.Chunk(data, blockBytes) {
		spans = append(spans, span{offset, int64(len(block)), xxh3.Hash128(block)})
		offset += int64(len(block))
	}
	return spans
}

type file struct {
	size   int64
	target string
	spans  []span
}

// Ledger is the files of one run. Its methods may be called concurrently, and do nothing on nil.
type Ledger struct {
	mu    sync.Mutex
	files map[string]*file
}

// New returns an empty ledger.
func New() *Ledger { return &Ledger{files: map[string]*file{}} }

// note changes the record of a file, whose size is taken at the first sight of it.
func (l *Ledger) note(path string, change func(*file)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.files[path] == nil {
		l.files[path] = &file{size: sizeOf(path)}
	}
	change(l.files[path])
}

// Exists reports whether anything is at path, even a broken link, and notes the answer.
func (l *Ledger) Exists(path string) bool {
	size := sizeOf(path)
	if l != nil {
		l.mu.Lock()
		defer l.mu.Unlock()
		if l.files[path] == nil {
			l.files[path] = &file{size: size}
		}
	}
	return size != missing
}

// Trace notes a range that was read. With nil data it notes where a path leads.
func (l *Ledger) Trace(path string, offset int64, data []byte) {
	if l == nil {
		return
	}
	if data == nil {
		l.note(path, func(f *file) { f.target = targetOf(path) })
		return
	}
	spans := appendSpans(nil, offset, data)
	l.note(path, func(f *file) { f.spans = append(f.spans, spans...) })
}

// Read notes all of a file's content.
func (l *Ledger) Read(path string, data []byte) {
	if l != nil {
		spans := appendSpans(nil, 0, data)
		l.note(path, func(f *file) { f.size, f.spans = int64(len(data)), append(f.spans, spans...) })
	}
}

// Writer notes that a file is to hold what is written to the result, whatever was read of it before.
func (l *Ledger) Writer(path string) io.Writer {
	if l == nil {
		return io.Discard
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.files[path] = &file{}
	return l.files[path]
}

func (f *file) Write(p []byte) (int, error) {
	f.spans, f.size = appendSpans(f.spans, f.size, p), f.size+int64(len(p))
	return len(p), nil
}

// Entries returns the files, by path.
func (l *Ledger) Entries() []Entry {
	l.mu.Lock()
	defer l.mu.Unlock()
	entries := make([]Entry, 0, len(l.files))
	for _, path := range slices.Sorted(maps.Keys(l.files)) {
		f := l.files[path]
		slices.SortFunc(f.spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.offset, b.offset), cmp.Compare(a.length, b.length)) })
		f.spans = slices.Compact(f.spans)
		e := Entry{Path: path, Size: f.size, Target: f.target}
		for _, s := range f.spans {
			e.Spans = s.pack(e.Spans)
		}
		entries = append(entries, e)
	}
	return entries
}

// Digest returns a hash of the entries.
func (l *Ledger) Digest() string {
	return fmt.Sprintf("%x", xxh3.Hash128(Append(nil, l.Entries())).Bytes())
}

func sizeOf(path string) int64 {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return missing
	}
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info, err = os.Stat(path)
	}
	if err != nil || !filemode.IsFile(info.Mode()) {
		return notRegular
	}
	return info.Size()
}

// targetOf returns "" for a path that leads nowhere.
func targetOf(path string) string {
	abs, _ := filepath.Abs(path)
	target, _ := filepath.EvalSymlinks(abs)
	return target
}
