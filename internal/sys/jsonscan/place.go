package jsonscan

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

var pointerEscapes = strings.NewReplacer("~", "~0", "/", "~1")

// PointerAt returns the JSON pointer of the innermost value that holds the byte
// at offset, or in which the text goes wrong. It scans the text again, so that
// readers need not track their place until they have an error to report.
func PointerAt(text string, offset int) string {
	s := New(text)
	return s.locate(offset)
}

// locate reads one value, and stops inside it if it holds offset.
func (s *Scanner) locate(offset int) string {
	kind := s.Peek()
	if s.pos >= offset || kind != Object && kind != Array {
		s.Skip()
		return ""
	}
	s.open(kind)
	for i := 0; (kind == Object && s.NextKey() || kind == Array && s.Next()) && s.pos <= offset; i++ {
		key := s.key
		below := s.locate(offset)
		if s.err == nil && s.pos <= offset {
			continue
		}
		if kind == Array {
			key = strconv.Itoa(i)
		}
		return "/" + pointerEscapes.Replace(key) + below
	}
	return ""
}

// LineColumn converts a byte offset to a line and a column in characters, both from 1.
func LineColumn(text string, offset int) (line, column int) {
	before := text[:min(offset, len(text))]
	return strings.Count(before, "\n") + 1, utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
}
