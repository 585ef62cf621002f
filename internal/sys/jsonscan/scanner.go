// Package jsonscan is a strict pull scanner for JSON held in a string.
//
// It returns substrings of its input and allocates only for an error, or for a
// string with escapes or invalid UTF-8. The first error sticks: after it every
// loop ends and every value is zero, so a caller checks Err once.
//
//	s := jsonscan.New(text)
//	for s.Object(); s.NextKey(); {
//		if s.Key() == "name" {
//			name = s.Str()
//		}
//	}
//	s.End()
//
// A member or element that the loop's body does not read is skipped. A loop must
// run to its end. A copy of a Scanner is a bookmark that can be assigned back.
package jsonscan

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// maxDepth is how deeply objects and arrays may nest.
const maxDepth = 512

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value. Invalid is anything that cannot start one.
const (
	Invalid Kind = iota
	Object
	Array
	String
	Number
	Bool
	Null
)

// String names the kind as a message would: "a number".
func (k Kind) String() string {
	return [...]string{"a value", "an object", "an array", "a string", "a number", "true or false", "null"}[k]
}

// Error is bad syntax, or a value that is not what the caller asked for.
type Error struct {
	Offset    int // in bytes from the start of the text
	Message   string
	Truncated bool // the text ended inside a value
}

func (e *Error) Error() string { return fmt.Sprintf("%s at byte %d", e.Message, e.Offset) }

// Scanner reads one JSON value.
type Scanner struct {
	text   string
	key    string
	err    *Error
	pos    int
	unread int // where the value starts that NextKey or Next last offered
	depth  int
	opened bool // the last token was { or [
}

// New returns a scanner at the start of text.
func New(text string) Scanner { return Scanner{text: text, unread: -1} }

// Err returns the first error, which is an *Error.
func (s *Scanner) Err() error {
	if s.err == nil {
		return nil
	}
	return s.err
}

// Offset returns the number of bytes read. In the body of a loop, or after Peek,
// that is where the next value starts.
func (s *Scanner) Offset() int { return s.pos }

// At returns a copy of s, which is at an array's element, as it would be if
// another element started at offset.
func (s *Scanner) At(offset int) Scanner {
	moved := *s
	moved.pos, moved.unread = offset, offset
	return moved
}

// Pass moves past a value of some length without checking it.
func (s *Scanner) Pass(bytes int) { s.pos += bytes }

// Fail records the caller's own error about the value at offset, unless there is one already.
func (s *Scanner) Fail(offset int, message string) {
	if s.err == nil {
		s.err = &Error{Offset: offset, Message: message, Truncated: offset >= len(s.text)}
	}
	// With no input left, no other method needs to test for an error first.
	s.pos, s.unread = len(s.text), -1
}

func (s *Scanner) expected(what string) {
	if s.err != nil {
		return
	}
	rest := s.text[s.pos:]
	found := "the end of the text"
	if rest != "" {
		r, _ := utf8.DecodeRuneInString(rest)
		found = fmt.Sprintf("%q", r)
	}
	for _, word := range [...]string{"NaN", "nan", "-nan", "Infinity", "-Infinity", "inf", "-inf"} {
		if strings.HasPrefix(rest, word) {
			found = word + ", which is not a finite number"
		}
	}
	s.Fail(s.pos, "expected "+what+", found "+found)
}

func (s *Scanner) mismatch(want Kind) {
	probe := *s
	if got := s.Peek(); got != Invalid && s.err == nil {
		if probe.Skip(); probe.err == nil {
			s.Fail(s.pos, "expected "+want.String()+", found "+got.String())
			return
		}
	}
	s.expected(want.String())
}

// look passes white space and returns the next byte, or 0 at the end.
func (s *Scanner) look() byte {
	if s.pos = skipSpace(s.text, s.pos); s.pos < len(s.text) {
		return s.text[s.pos]
	}
	return 0
}

func skipSpace(text string, i int) int {
	for i < len(text) && text[i] <= ' ' && (1<<' '|1<<'\n'|1<<'\t'|1<<'\r')>>text[i]&uint64(1) != 0 {
		i++
	}
	return i
}

var kinds = [256]Kind{
	'{': Object, '[': Array, '"': String, 't': Bool, 'f': Bool, 'n': Null, '-': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number,
	'5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// Peek returns the kind of the next value, judged by its first byte.
func (s *Scanner) Peek() Kind { return kinds[s.look()] }

// Object enters an object.
func (s *Scanner) Object() { s.open(Object) }

// Array enters an array.
func (s *Scanner) Array() { s.open(Array) }

func (s *Scanner) open(kind Kind) {
	switch {
	case s.Peek() != kind:
		s.mismatch(kind)
	case s.depth == maxDepth:
		s.Fail(s.pos, fmt.Sprintf("values are nested more than %d deep", maxDepth))
	default:
		s.pos++
		s.depth++
		s.opened = true
	}
}

// more moves to the start of the next item, or past the closing bracket.
func (s *Scanner) more(closer byte) bool {
	if s.pos == s.unread {
		s.Skip()
	}
	c, first := s.look(), s.opened
	s.opened = false
	switch {
	case c == closer:
		s.pos++
		s.depth--
		return false
	case first:
		return s.err == nil
	case c == ',':
		s.pos++
		s.look()
		return true
	}
	s.expected("',' or '" + string(rune(closer)) + "'")
	return false
}

// Next moves to the array's next element, or leaves the array and returns false.
func (s *Scanner) Next() bool {
	if !s.more(']') {
		return false
	}
	s.unread = s.pos
	return true
}

// NextKey moves to the object's next member, or leaves the object and returns false.
func (s *Scanner) NextKey() bool { return s.compactKey() || s.anyKey() }

// compactKey is a short cut for a plain key of under 16 bytes, with no white space around it.
func (s *Scanner) compactKey() bool {
	i := s.pos
	if i == s.unread || i+24 > len(s.text) {
		return false
	}
	if !s.opened {
		if s.text[i] != ',' {
			return false
		}
		i++
	}
	t := s.text[i : i+20]
	size := PlainBytes(t[1:])
	if size == 8 {
		size += PlainBytes(t[9:])
	}
	if t[0] != '"' || size == 16 || t[size+1:size+3] != `":` || t[size+3] <= ' ' {
		return false
	}
	s.key, s.pos, s.unread, s.opened = t[1:size+1], i+size+3, i+size+3, false
	return true
}

func (s *Scanner) anyKey() bool {
	if !s.more('}') {
		return false
	}
	if s.look() != '"' {
		s.expected("a key in double quotes")
		return false
	}
	s.key = s.Str()
	if s.look() != ':' {
		s.expected("':'")
		return false
	}
	s.pos++
	s.look()
	s.unread = s.pos
	return true
}

// Key returns the key that NextKey last read, at whatever depth.
func (s *Scanner) Key() string { return s.key }

// Bool reads true or false.
func (s *Scanner) Bool() bool {
	switch s.look() {
	case 't':
		return s.word("true")
	case 'f':
		s.word("false")
	default:
		s.mismatch(Bool)
	}
	return false
}

func (s *Scanner) word(w string) bool {
	rest := s.text[s.pos:]
	switch {
	case strings.HasPrefix(rest, w):
		s.pos += len(w)
		return true
	case strings.HasPrefix(w, rest):
		s.pos = len(s.text)
	}
	s.expected(w)
	return false
}

// Skip checks the next value and returns its text.
func (s *Scanner) Skip() string {
	kind := s.Peek()
	start := s.pos
	switch kind {
	case Object:
		for s.Object(); s.NextKey(); {
			s.Skip()
		}
	case Array:
		for s.Array(); s.Next(); {
			s.Skip()
		}
	case String:
		s.passString()
	case Number:
		s.number()
	case Bool:
		s.Bool()
	case Null:
		s.word("null")
	default:
		s.expected("a value")
	}
	if s.err != nil {
		return ""
	}
	return s.text[start:s.pos]
}

// End fails if anything but white space is left.
func (s *Scanner) End() {
	if s.look(); s.pos < len(s.text) {
		s.expected("the end of the text")
	}
}
