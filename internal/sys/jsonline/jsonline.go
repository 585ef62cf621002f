// Package jsonline appends compact JSON to a buffer. Entities and script values are
// written with it, because encoding/json is many times slower.
package jsonline

import (
	"encoding/json"
	"strconv"
	"strings"
	"unicode/utf8"

	"ksbuild/internal/sys/jsonscan"
)

// Line is JSON being written.
type Line []byte

// Raw writes text that is JSON already.
func (l *Line) Raw(s string) *Line {
	*l = append(*l, s...)
	return l
}

// Name starts a member of the open object.
func (l *Line) Name(name string) {
	l.comma()
	l.Text(name)
	*l = append(*l, ':')
}

func (l *Line) comma() {
	if (*l)[len(*l)-1] != '{' {
		*l = append(*l, ',')
	}
}

// Text writes a string.
func (l *Line) Text(s string) {
	if !plainASCII(s) && strings.ContainsFunc(s, needsEscape) {
		l.Value(s)
		return
	}
	*l = append(append(append(*l, '"'), s...), '"')
}

func needsEscape(r rune) bool {
	return r < ' ' || r == '"' || r == '\\' || r == '\u2028' || r == '\u2029' || r == utf8.RuneError
}

// plainASCII is a quick proof that a string needs no escape. It fails for one of 1 to 7 bytes.
func plainASCII(s string) bool {
	for i := 0; i < len(s); i += 8 {
		if len(s) < 8 || jsonscan.PlainBytes(s[min(i, len(s)-8):]) < 8 {
			return false
		}
	}
	return true
}

// Value writes anything through encoding/json, which fails only on numbers that no stage lets through.
func (l *Line) Value(v any) {
	data, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	*l = append(*l, data...)
}

// Bool writes a boolean.
func (l *Line) Bool(b bool) { *l = strconv.AppendBool(*l, b) }

// Array writes an array whose items are written by item.
func (l *Line) Array(count int, item func(i int)) {
	*l = append(*l, '[')
	for i := range count {
		if i > 0 {
			*l = append(*l, ',')
		}
		item(i)
	}
	*l = append(*l, ']')
}
