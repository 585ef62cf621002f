package ids

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"slices"
	"strconv"
	"strings"
)

// notePrefix starts a line of notes. The first release takes it for a comment, and drops it.
const notePrefix = "#+ "

// firstAnchor is the number that stands for the ID of the first anchor. See record.isAnchor.
const firstAnchor = MaxID + 2

// notes are the evidence about a record that a lock may lack. They are never changed in place.
type notes struct {
	lineage  lineage
	mentions []mention // sorted by path
}

// mention says that a path in the sidecar was written for a record's object.
type mention struct {
	path   string
	digest uint32 // of the entry's settings; 0 if that is not known
}

// isAnchor reports whether the record is there only for its mentions. Its node is no
// entity, so it has no ID, and its number only keeps the records in order.
func (r *record) isAnchor() bool { return r.id >= firstAnchor }

// isOrphan reports whether the record is the anchor of an object that is gone. It has no path.
func (r *record) isOrphan() bool { return r.isAnchor() && r.path == "" }

func (r *record) lineage() lineage {
	if r.notes == nil {
		return nil
	}
	return r.notes.lineage
}

func (r *record) mentions() []mention {
	if r.notes == nil {
		return nil
	}
	return r.notes.mentions
}

func (r *record) setNotes(l lineage, mentions []mention) {
	r.notes = nil
	if l != nil || mentions != nil {
		r.notes = &notes{l, mentions}
	}
}

// appendNotes appends the line that follows a record's own, which for an anchor is its only one.
func (r *record) appendNotes(out []byte) []byte {
	if r.notes == nil {
		return out
	}
	out = append(out, notePrefix...)
	if r.isAnchor() {
		out = r.appendDescription(append(out, "node"...))
	} else {
		out = strconv.AppendUint(out, uint64(r.id), 10)
	}
	for i, uid := range r.notes.lineage {
		if i == 0 {
			out = append(out, " uid "...)
		} else {
			out = append(out, " under "...)
		}
		out = appendHex(appendHex(out, uint32(uid>>32)), uint32(uid))
	}
	for _, m := range r.notes.mentions {
		out = appendPath(append(out, " sidecar"...), m.path)
		out = appendHex(append(out, ' '), m.digest)
	}
	return append(out, '\n')
}

// noteReader gathers the notes of a lock. A line that it cannot read is a comment.
type noteReader struct {
	anchors []record
	strays  map[uint32]*notes // by ID: those that a merge has parted from their record's line
}

// read takes a line without its prefix. records are those that have been read so far.
func (p *noteReader) read(line string, records []record) {
	word, rest, _ := strings.Cut(line, " ")
	if word == "node" {
		p.readAnchor(rest)
		return
	}
	id, err := strconv.ParseUint(word, 10, 31)
	n, ok := parseNotes(rest)
	if err != nil || !ok {
		return
	}
	if last := len(records) - 1; last >= 0 && records[last].id == uint32(id) && records[last].notes == nil {
		records[last].notes = n
		return
	}
	if p.strays == nil {
		p.strays = map[uint32]*notes{}
	}
	p.strays[uint32(id)] = joinNotes(p.strays[uint32(id)], n)
}

func (p *noteReader) readAnchor(text string) {
	r := record{id: firstAnchor}
	rest, err := r.parseDescription(text)
	if err != nil {
		return
	}
	rest, r.positional = strings.CutPrefix(rest, "positional ")
	var ok bool
	if r.notes, ok = parseNotes(rest); ok {
		p.anchors = append(p.anchors, r)
	}
}

// finish adds the notes that are left to a lock whose records are in order.
func (p *noteReader) finish(l *Lock) {
	for id, stray := range p.strays {
		first, _ := l.find(id)
		for i := first; i < len(l.records) && l.records[i].id == id; i++ {
			l.records[i].notes = joinNotes(l.records[i].notes, stray)
		}
	}
	l.addAnchors(p.anchors)
}

// addAnchors puts anchors after the records, in an order that does not depend on the given one.
func (l *Lock) addAnchors(anchors []record) {
	line := func(r record) string { return string(r.appendNotes(nil)) }
	slices.SortFunc(anchors, func(a, b record) int {
		if a.path != b.path {
			return strings.Compare(a.path, b.path)
		}
		return strings.Compare(line(a), line(b))
	})
	anchors = slices.CompactFunc(anchors, func(a, b record) bool { return a.path == b.path && line(a) == line(b) })
	for i, r := range anchors {
		r.id = firstAnchor + uint32(i)
		r.retired = r.isOrphan()
		l.records = append(l.records, r)
	}
}

// withoutAnchors returns a lock that shares l's other records.
func (l *Lock) withoutAnchors() *Lock {
	first, _ := l.find(firstAnchor)
	return &Lock{records: l.records[:first:first], groups: l.groups, damaged: l.damaged}
}

// joinNotes returns the mentions of both, and the first lineage. a may be nil.
func joinNotes(a, b *notes) *notes {
	if a == nil {
		return b
	}
	joined := &notes{a.lineage, sortedMentions(slices.Concat(a.mentions, b.mentions))}
	if a.lineage == nil {
		joined.lineage = b.lineage
	}
	return joined
}

func sortedMentions(all []mention) []mention {
	slices.SortStableFunc(all, func(a, b mention) int { return strings.Compare(a.path, b.path) })
	return slices.CompactFunc(all, func(a, b mention) bool { return a.path == b.path })
}

func parseNotes(text string) (n *notes, ok bool) {
	n = new(notes)
	for text != "" {
		var word string
		var number uint64
		var err error
		word, text, _ = strings.Cut(text, " ")
		switch word {
		case "uid", "under":
			number, text, err = cutHex(text, 8)
			if number != 0 && len(n.lineage) < longestLineage {
				n.lineage = append(n.lineage, number)
			}
		case "sidecar":
			var path string
			if path, text, err = cutPath(text); err == nil {
				number, text, err = cutHex(text, 4)
				n.mentions = append(n.mentions, mention{path, uint32(number)})
			}
		default:
			return nil, false
		}
		if err != nil {
			return nil, false
		}
	}
	n.mentions = sortedMentions(n.mentions)
	return n, n.lineage != nil || n.mentions != nil
}

// cutHex reads a number of so many bytes, and the space after it.
func cutHex(text string, size int) (number uint64, rest string, err error) {
	word, rest, _ := strings.Cut(text, " ")
	if len(word) != 2*size {
		return 0, "", errors.New("the number has another length")
	}
	var bytes [8]byte
	_, err = hex.Decode(bytes[8-size:], []byte(word))
	return binary.BigEndian.Uint64(bytes[:]), rest, err
}
