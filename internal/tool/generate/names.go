package generate

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"ksbuild/internal/settings/value"
)

// portable holds letters that every compiler takes in an identifier, whichever version of Unicode it knows.
var portable = &unicode.RangeTable{R16: []unicode.Range16{
	{Lo: '0', Hi: '9', Stride: 1},
	{Lo: 'A', Hi: 'Z', Stride: 1},
	{Lo: 'a', Hi: 'z', Stride: 1},
	{Lo: 0xc0, Hi: 0xd6, Stride: 1}, // Latin
	{Lo: 0xd8, Hi: 0xf6, Stride: 1},
	{Lo: 0xf8, Hi: 0x21f, Stride: 1},
	{Lo: 0x391, Hi: 0x3a1, Stride: 1}, // Greek
	{Lo: 0x3a3, Hi: 0x3ce, Stride: 1},
	{Lo: 0x400, Hi: 0x481, Stride: 1},   // Cyrillic
	{Lo: 0x3041, Hi: 0x3094, Stride: 1}, // Hiragana
	{Lo: 0x30a1, Hi: 0x30fa, Stride: 1}, // Katakana
	{Lo: 0x30fc, Hi: 0x30fc, Stride: 1},
	{Lo: 0x4e00, Hi: 0x9fa5, Stride: 1}, // Han
	{Lo: 0xac00, Hi: 0xd7a3, Stride: 1}, // Hangul
}}

func wordsOf(name string) []string {
	separates := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }
	return strings.FieldsFunc(norm.NFC.String(name), separates)
}

// pascal joins a name's words, each with a capital. No keyword of any of the languages has one.
// Another letter than a portable one is spelled as its number.
func pascal(name string) string {
	words := wordsOf(name)
	if len(words) == 0 {
		return "Unnamed"
	}
	isAllCapitals := len(words) > 1 && name == strings.ToUpper(name)
	var out strings.Builder
	for _, word := range words {
		for i, r := range word {
			if i == 0 {
				r = unicode.ToUpper(r)
			} else if isAllCapitals {
				r = unicode.ToLower(r)
			}
			if unicode.Is(portable, r) {
				out.WriteRune(r)
			} else {
				fmt.Fprintf(&out, "U%04X", r)
			}
		}
	}
	return out.String()
}

// wish is the identifier that a name would have if it were alone. It has no underscore of its own.
type wish struct{ name, identifier string }

func fieldWishes(fields []value.Field) (wishes []wish) {
	for _, f := range fields {
		wishes = append(wishes, wish{f.Name, pascal(strings.TrimPrefix(f.Name, "m_"))})
	}
	return wishes
}

func memberWishes(prefix string, enum *value.Type) (wishes []wish) {
	for _, m := range enum.Enum.Members {
		spelled := m.Name
		if spelled == strings.ToUpper(spelled) {
			spelled = strings.ToLower(spelled)
		}
		wishes = append(wishes, wish{m.Name, prefix + pascal(spelled)})
	}
	return wishes
}

// scope hands out identifiers that differ from each other.
type scope struct {
	taken map[string]bool
	// mayStart reports whether an identifier may start with a rune.
	mayStart func(rune) bool
}

func newScope(mayStart func(rune) bool, reserved ...string) *scope {
	s := &scope{map[string]bool{}, mayStart}
	for _, identifier := range reserved {
		s.taken[identifier] = true
	}
	return s
}

// declare returns an identifier for each wish. Where several have one wish, none gets it, and each has
// a hash of its name added. Numbering them would let a new name take over another's identifier unnoticed.
func (s *scope) declare(wishes []wish) []string {
	const longest = 100 // letters; .NET allows 1,023 bytes, with the namespace
	identifiers, claims := make([]string, len(wishes)), map[string]int{}
	for i, w := range wishes {
		identifiers[i] = fmt.Sprintf("%.*s", longest, w.identifier)
		if first, _ := utf8.DecodeRuneInString(w.identifier); !s.mayStart(first) {
			identifiers[i] = "X" + identifiers[i]
		}
		claims[identifiers[i]]++
	}
	for i, w := range wishes {
		if claims[identifiers[i]] > 1 {
			sum := sha256.Sum256([]byte(w.name))
			identifiers[i] += fmt.Sprintf("_%x", sum[:2])
		}
		for s.taken[identifiers[i]] {
			identifiers[i] += "_"
		}
		s.taken[identifiers[i]] = true
	}
	return identifiers
}
