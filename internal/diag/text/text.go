// Package text prepares words for people: safe to print, counted, and matched
// against near misses.
package text

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Safe spells out the characters that a terminal or a log would act on: control
// codes, line breaks, direction overrides and invalid UTF-8.
func Safe(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, acts) {
		return s
	}
	var b strings.Builder
	for i, r := range s {
		switch {
		case r == utf8.RuneError && !strings.HasPrefix(s[i:], "\uFFFD"):
			fmt.Fprintf(&b, `\x%02x`, s[i])
		case acts(r):
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

func acts(r rune) bool {
	const firstBidiControl = 0x61c
	if r < firstBidiControl {
		return unicode.IsControl(r)
	}
	isNoCharacter := r == 0xfffe || r == 0xffff
	return isNoCharacter || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Count returns "1 entity" or "2 entities".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey"):
		noun = noun[:len(noun)-1] + "ies"
	case strings.HasSuffix(noun, "sh"), strings.HasSuffix(noun, "ch"), strings.HasSuffix(noun, "ox"):
		noun += "es"
	case strings.HasSuffix(noun, "ex"):
		noun = noun[:len(noun)-2] + "ices"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// Bytes returns a size such as "1.2 MB".
func Bytes(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f kB", float64(n)/1e3)
	}
	return fmt.Sprintf("%d B", n)
}

// Or returns "a, b or c". A long list is cut.
func Or(words []string) string {
	const most = 12
	switch n := len(words); {
	case n <= 1:
		return strings.Join(words, "")
	case n > most+1: // "1 more" is no shorter than the word
		return fmt.Sprintf("%s or %d more", strings.Join(words[:most], ", "), n-most)
	default:
		return strings.Join(words[:n-1], ", ") + " or " + words[n-1]
	}
}

// Nearest returns the candidate that word is most likely a slip for. Of equally
// near ones the first wins.
func Nearest(word string, candidates []string) (string, bool) {
	const longest = 512 // the distance takes quadratic time
	if len(word) > longest {
		return "", false
	}
	word = strings.ToLower(word)
	best, limit := -1, min(2+len(word)/6, max(1, len(word)/2), 8)
	for i, c := range candidates {
		if len(c) > len(word)+limit || len(word) > len(c)+limit {
			continue
		}
		if d := levenshtein.ComputeDistance(word, strings.ToLower(c)); d <= limit {
			best, limit = i, d-1
		}
	}
	if best < 0 {
		return "", false
	}
	return candidates[best], true
}

// Suggest returns a hint for an unknown word: the nearest candidate, else all of
// them, else the text for when there are none.
func Suggest(word string, candidates []string, none string) string {
	if near, ok := Nearest(word, candidates); ok {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(candidates) == 0 {
		return none
	}
	return "use " + Or(candidates)
}

// SafeLines is Safe for text whose line breaks and tabs are our own.
func SafeLines(s string) string {
	lines := strings.Split(strings.TrimRight(s, "\n"), "\n")
	for i, line := range lines {
		lines[i] = Safe(strings.ReplaceAll(line, "\t", "  "))
	}
	return strings.Join(lines, "\n  ")
}
