package generate

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

type printer struct{ bytes.Buffer }

func (p *printer) line(format string, args ...any) {
	fmt.Fprintf(p, format, args...)
	p.WriteByte('\n')
}

// comment keeps text on one line, and spells out what cannot be seen, and the runes in special.
func comment(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsPrint(r) && !strings.ContainsRune(special, r) {
			out.WriteRune(r)
		} else {
			writeEscape(&out, r)
		}
	}
	return out.String()
}

// quoted returns a string literal of C# or TypeScript.
func quoted(text string, quote rune) string {
	var out strings.Builder
	out.WriteRune(quote)
	for _, r := range text {
		switch {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case r >= ' ' && r <= '~' || unicode.Is(portable, r):
			out.WriteRune(r)
		default:
			writeEscape(&out, r)
		}
	}
	out.WriteRune(quote)
	return out.String()
}

func writeEscape(out *strings.Builder, r rune) {
	for _, unit := range utf16.AppendRune(nil, r) {
		fmt.Fprintf(out, `\u%04x`, unit)
	}
}

// sentence starts a summary that goes on from "X is" with a capital.
func sentence(summary string) string { return strings.ToUpper(summary[:1]) + summary[1:] }
