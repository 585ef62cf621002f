package ids

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"slices"
	"strconv"
	"unicode/utf8"
)

const (
	magic      = "ksbuild.lock"
	version    = 1
	writeBytes = 128 << 10
	hexDigits  = "0123456789abcdef"
)

// Lock is the IDs that a scene has used. The zero Lock is empty.
type Lock struct {
	// records is sorted by ID, with the anchors last. After a merge, an ID may have several: its variants.
	records []record
	groups  []renamedGroup // sorted
	damaged bool           // it had doubled lines or conflict markers
}

type record struct {
	id, pose, mesh      uint32
	positional, retired bool
	path                string
	former              []string // sorted; shared between locks, so never changed in place
	notes               *notes   // nil for none
}

// renamedGroup remembers the former path of a node above entities.
type renamedGroup struct{ from, to string }

func compareGroups(a, b renamedGroup) int {
	return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to))
}

func sortedGroups(groups []renamedGroup) []renamedGroup {
	groups = slices.DeleteFunc(groups, func(g renamedGroup) bool { return g.from == g.to })
	slices.SortFunc(groups, compareGroups)
	return slices.Compact(groups)
}

// remember adds former paths.
func (r *record) remember(paths ...string) {
	all := slices.DeleteFunc(slices.Concat(r.former, paths), func(p string) bool { return p == r.path })
	slices.Sort(all)
	r.former = slices.Compact(all)
}

// find returns the first record with an ID.
func (l *Lock) find(id uint32) (int, bool) {
	return slices.BinarySearchFunc(l.records, id, func(r record, id uint32) int { return cmp.Compare(r.id, id) })
}

// variants returns the range of records that share record i's ID.
func (l *Lock) variants(i int32) (from, to int32) {
	from, to = i, i+1
	for from > 0 && l.records[from-1].id == l.records[i].id {
		from--
	}
	for int(to) < len(l.records) && l.records[to].id == l.records[i].id {
		to++
	}
	return from, to
}

// Bytes returns the lock's text.
func (l *Lock) Bytes() []byte {
	var text bytes.Buffer
	_ = l.Write(&text) // a buffer takes every write
	return text.Bytes()
}

// Write writes the lock's text. Lines are in ID order, which scatters the
// additions of two branches and keeps a renamed entity on its line.
func (l *Lock) Write(w io.Writer) error {
	out := fmt.Appendf(make([]byte, 0, min(64*(len(l.records)+1), 2*writeBytes)), "%s %d\n", magic, version)
	records := l.withoutAnchors().records
	for i := range records {
		out = records[i].appendNotes(records[i].appendLine(out))
		if len(out) >= writeBytes {
			if _, err := w.Write(out); err != nil {
				return err
			}
			out = out[:0]
		}
	}
	for _, g := range l.groups {
		out = append(out, "group"...)
		out = appendPath(out, g.to)
		out = appendFormerPath(out, g.from)
		out = append(out, '\n')
	}
	for _, anchor := range l.records[len(records):] {
		out = anchor.appendNotes(out)
	}
	_, err := w.Write(out)
	return err
}

// appendDescription appends the fingerprints and the path.
func (r *record) appendDescription(out []byte) []byte {
	out = append(out, ' ')
	out = appendHex(out, r.pose)
	out = append(out, ':')
	out = appendHex(out, r.mesh)
	out = appendPath(out, r.path)
	if r.positional {
		out = append(out, " positional"...)
	}
	return out
}

func (r *record) appendLine(out []byte) []byte {
	out = r.appendDescription(strconv.AppendUint(out, uint64(r.id), 10))
	if r.retired {
		out = append(out, " retired"...)
	}
	for _, path := range r.former {
		out = appendFormerPath(out, path)
	}
	return append(out, '\n')
}

// appendHex appends eight digits.
func appendHex(out []byte, n uint32) []byte {
	var bytes [4]byte
	binary.BigEndian.PutUint32(bytes[:], n)
	return hex.AppendEncode(out, bytes[:])
}

func appendFormerPath(out []byte, path string) []byte {
	return appendPath(append(out, " was"...), path)
}

// isPlain reports whether a byte is printable ASCII that needs no escape.
func isPlain(c byte) bool { return c >= ' ' && c < 0x7f && c != '"' && c != '\\' }

// appendPath appends a space and a quoted path. It does not use strconv.Quote,
// whose output changes with Go's version of Unicode.
func appendPath(out []byte, path string) []byte {
	out = append(out, ' ', '"')
	for {
		n := 0
		for n < len(path) && isPlain(path[n]) {
			n++
		}
		out = append(out, path[:n]...)
		path = path[n:]
		if path == "" {
			return append(out, '"')
		}
		r, size := utf8.DecodeRuneInString(path)
		switch {
		case r == '"' || r == '\\':
			out = append(out, '\\', path[0])
		case size == 1:
			out = append(out, '\\', 'x', hexDigits[path[0]>>4], hexDigits[path[0]&15])
		case r < 0xa0 || r == '\u2028' || r == '\u2029':
			out = fmt.Appendf(out, `\u%04x`, r)
		default:
			out = append(out, path[:size]...)
		}
		path = path[size:]
	}
}
