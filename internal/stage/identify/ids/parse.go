package ids

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	hintRestore = "restore the lock from version control; deleting it loses the IDs of renamed and deleted entities"
	// maxVariants bounds the lines of one ID, of which a merge leaves two or three.
	maxVariants = 64
)

// ParseError is a lock that cannot be read.
type ParseError struct {
	Line          int // from 1
	Message, Hint string
}

func (e *ParseError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Parse reads a lock; nil data is a scene that has none yet. Both sides of a merge
// are read, and Assign settles them against the scene. The error is a *ParseError.
func Parse(data []byte) (*Lock, error) {
	l := new(Lock)
	if data == nil {
		return l, nil
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	l.records = make([]record, 0, min(strings.Count(text, "\n")+1, len(text)/20))
	var number int
	var versioned, inBase bool
	var notes noteReader
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSpace(line)
		var err error
		switch {
		case strings.HasPrefix(line, notePrefix) && !inBase:
			notes.read(line[len(notePrefix):], l.records)
		case line == "" || line[0] == '#':
		case isMarker(line):
			// The section that diff3 opens with ||||||| is what neither side has any more.
			l.damaged = true
			inBase = line[0] == '|'
		case inBase:
		case strings.HasPrefix(line, magic+" "):
			if err := checkVersion(line, number); err != nil {
				return nil, err
			}
			l.damaged = l.damaged || versioned
			versioned = true
		case !versioned:
			err = fmt.Errorf("a lock starts with %q", magic+" "+strconv.Itoa(version))
		case strings.HasPrefix(line, "group "):
			err = l.parseGroup(line[len("group "):])
		default:
			err = l.parseRecord(line)
		}
		if err != nil {
			return nil, &ParseError{number, err.Error(), hintRestore}
		}
	}
	if !versioned {
		return nil, &ParseError{1, "the lock is empty", hintRestore}
	}
	if err := l.normalise(); err != nil {
		return nil, &ParseError{1, err.Error(), hintRestore}
	}
	notes.finish(l)
	return l, nil
}

func isMarker(line string) bool {
	c := line[0]
	return (c == '<' || c == '|' || c == '=' || c == '>') && strings.HasPrefix(line, strings.Repeat(line[:1], 7))
}

func checkVersion(line string, number int) error {
	switch n, err := strconv.Atoi(line[len(magic)+1:]); {
	case err != nil || n < 1:
		return &ParseError{number, "the lock's version is not a number from 1", hintRestore}
	case n > version:
		message := fmt.Sprintf("the lock has version %d, and this ksbuild reads version %d", n, version)
		return &ParseError{number, message, "upgrade ksbuild"}
	}
	return nil
}

func (l *Lock) parseRecord(line string) error {
	word, rest, _ := strings.Cut(line, " ")
	id, err := strconv.Atoi(word)
	if err != nil || id < 1 || id > MaxID {
		return fmt.Errorf("expected an ID from 1 to %d, found %.40q", MaxID, word)
	}
	r := record{id: uint32(id)}
	if rest, err = r.parseDescription(rest); err != nil {
		return err
	}
	for rest != "" {
		word, rest, _ = strings.Cut(rest, " ")
		switch word {
		case "positional":
			r.positional = true
		case "retired":
			r.retired = true
		case "was":
			if word, rest, err = cutPath(rest); err != nil {
				return err
			}
			r.former = append(r.former, word)
		default:
			return fmt.Errorf("expected positional, retired or was, found %.40q", word)
		}
	}
	if r.former != nil {
		r.remember()
	}
	l.records = append(l.records, r)
	return nil
}

// parseDescription reads the fingerprints and the path.
func (r *record) parseDescription(text string) (rest string, err error) {
	word, rest, _ := strings.Cut(text, " ")
	var ok bool
	if r.pose, r.mesh, ok = parseFingerprint(word); !ok {
		return "", fmt.Errorf("expected a fingerprint such as 0123abcd:4567cdef, found %.40q", word)
	}
	r.path, rest, err = cutPath(rest)
	return rest, err
}

// hexValues is 16 for a byte that is not a digit.
var hexValues = func() (values [256]uint32) {
	for c := range values {
		values[c] = uint32(strings.IndexByte(hexDigits+string([]byte{byte(c)}), byte(c)))
	}
	return values
}()

func parseFingerprint(word string) (pose, mesh uint32, ok bool) {
	if len(word) != 17 || word[8] != ':' {
		return 0, 0, false
	}
	var all uint32
	for i := range 8 {
		p, m := hexValues[word[i]], hexValues[word[9+i]]
		pose = pose<<4 | p
		mesh = mesh<<4 | m
		all |= p | m
	}
	return pose, mesh, all < 16
}

func (l *Lock) parseGroup(line string) error {
	to, rest, err := cutPath(line)
	if err != nil {
		return err
	}
	rest, was := strings.CutPrefix(rest, "was ")
	from, rest, err := cutPath(rest)
	if err != nil || !was || rest != "" {
		return errors.New(`expected group "PATH" was "PATH"`)
	}
	l.groups = append(l.groups, renamedGroup{from, to})
	return nil
}

// cutPath reads a quoted path and the space after it.
func cutPath(text string) (path, rest string, err error) {
	if body, quoted := strings.CutPrefix(text, `"`); quoted {
		if path, rest, closed := strings.Cut(body, `"`); closed && !strings.Contains(path, `\`) {
			return path, strings.TrimPrefix(rest, " "), nil
		}
		if literal, err := strconv.QuotedPrefix(text); err == nil {
			path, err = strconv.Unquote(literal)
			return path, strings.TrimPrefix(text[len(literal):], " "), err
		}
	}
	return "", "", fmt.Errorf("expected a path in double quotes, found %.40q", text)
}

// normalise sorts what a merge or an editor has left out of order, and drops repeated lines.
func (l *Lock) normalise() error {
	l.groups = sortedGroups(l.groups)
	ascending := true
	for i := 1; i < len(l.records) && ascending; i++ {
		ascending = l.records[i-1].id < l.records[i].id
	}
	if ascending {
		return nil
	}
	compare := func(a, b record) int {
		if a.id != b.id {
			return cmp.Compare(a.id, b.id)
		}
		return slices.Compare(a.appendLine(nil), b.appendLine(nil))
	}
	slices.SortStableFunc(l.records, compare)
	for i := len(l.records) - 1; i > 0; i-- {
		kept, next := &l.records[i-1], &l.records[i]
		if kept.id != next.id {
			continue
		}
		l.damaged = true
		if next.notes != nil && compare(*kept, *next) == 0 {
			kept.notes = joinNotes(kept.notes, next.notes)
		}
	}
	l.records = slices.CompactFunc(l.records, func(a, b record) bool { return compare(a, b) == 0 })
	for i := maxVariants; i < len(l.records); i++ {
		if id := l.records[i].id; id == l.records[i-maxVariants].id {
			return fmt.Errorf("ID %d is on more than %d lines", id, maxVariants)
		}
	}
	return nil
}
