package value

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"ksbuild/internal/diag/text"
)

// EnumType is a set of named values.
type EnumType struct {
	Name    string // empty for a setting's own words, whose numbers mean nothing
	Members []Member
}

// Member is one named value.
type Member struct {
	Name, Display string
	Value         int64
}

// Names returns the members' names, in order.
func (e *EnumType) Names() []string {
	names := make([]string, len(e.Members))
	for i, m := range e.Members {
		names[i] = m.Name
	}
	return names
}

// Find returns the member with a name or display name, whatever its case,
// spaces, hyphens and underscores. An exact match wins.
func (e *EnumType) Find(word string) *Member {
	for i := range e.Members {
		if m := &e.Members[i]; m.Name == word {
			return m
		}
	}
	for _, same := range []func(a, b string) bool{strings.EqualFold, SameWord} {
		for i := range e.Members {
			if m := &e.Members[i]; same(word, m.Name) || same(word, m.Display) {
				return m
			}
		}
	}
	return nil
}

// ByValue returns the first member with a value, or nil.
func (e *EnumType) ByValue(v int64) *Member {
	for i := range e.Members {
		if e.Members[i].Value == v {
			return &e.Members[i]
		}
	}
	return nil
}

// SameWord compares two names, ignoring case, spaces, hyphens and underscores.
func SameWord(a, b string) bool {
	for {
		var x, y rune
		x, a = nextLetter(a)
		y, b = nextLetter(b)
		if x != y || x < 0 {
			return x == y
		}
	}
}

func nextLetter(s string) (rune, string) {
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		s = s[size:]
		if r != '_' && r != '-' && !unicode.IsSpace(r) {
			return unicode.ToLower(r), s
		}
	}
	return -1, ""
}

// Bits returns the members that a list of flags shows: those with exactly one bit.
func (e *EnumType) Bits() []Member {
	var bits []Member
	for _, m := range e.Members {
		if m.Value&(m.Value-1) == 0 && m.Value != 0 && e.ByValue(m.Value).Name == m.Name {
			bits = append(bits, m)
		}
	}
	return bits
}

// FormatFlags names the bits of v.
func (e *EnumType) FormatFlags(v int64) string {
	var names []string
	rest := v
	for _, m := range e.Bits() {
		if rest&m.Value != 0 {
			names, rest = append(names, m.Display), rest&^m.Value
		}
	}
	switch m := e.ByValue(v); {
	case m != nil && (v == 0 || rest != 0):
		return m.Display
	case v == 0:
		return "[]"
	case rest != 0:
		names = append(names, strconv.FormatInt(rest, 10))
	}
	return strings.Join(names, " | ")
}

func (e *EnumType) suggest(word string) string {
	spellings := e.Names()
	for _, m := range e.Members {
		spellings = append(spellings, m.Display)
	}
	if near, ok := text.Nearest(strings.TrimSpace(word), spellings); ok {
		return "did you mean " + strconv.Quote(near) + "?"
	}
	return ""
}
