package jsonscan

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// ones has a 1 in each byte, for testing eight bytes at once.
const ones = 0x0101010101010101

// load8 returns the first eight bytes of t, little-endian. It compiles to one load.
func load8(t string) uint64 { return binary.LittleEndian.Uint64([]byte(t[:8])) }

// PlainBytes counts the bytes, up to eight, before the first quote, backslash, control or non-ASCII byte.
// t must have eight.
func PlainBytes(t string) int {
	w := load8(t)
	return bits.TrailingZeros64((((w^ones*'"')-ones)|((w^ones*'\\')-ones)|(w-ones*' ')|w)&(ones*0x80)) >> 3
}

// Str reads a string. Invalid UTF-8 and lone surrogates become U+FFFD.
func (s *Scanner) Str() string {
	if s.look() != '"' {
		s.mismatch(String)
		return ""
	}
	body, escaped, ascii := s.passString()
	if !escaped && (ascii || utf8.ValidString(body)) {
		return body
	}
	return unescape(body)
}

// passString checks the string at s.pos and returns what is between its quotes.
func (s *Scanner) passString() (body string, escaped, ascii bool) {
	text, start := s.text, s.pos+1
	ascii = true
	for i := start; i < len(text); {
		if i+8 <= len(text) {
			run := PlainBytes(text[i:])
			if i += run; run == 8 {
				continue
			}
		}
		switch c := text[i]; {
		case c == '"':
			s.pos = i + 1
			return text[start:i], escaped, ascii
		case c == '\\':
			_, size := escape(text[i:])
			if size == 0 {
				s.Fail(i, `a backslash in a string must be written \\, unless it starts an escape such as \n or \u00e9`)
				return "", false, true
			}
			escaped = true
			i += size
		case c < ' ':
			s.Fail(i, "a string holds a raw line break or control character")
			return "", false, true
		default:
			ascii = ascii && c < utf8.RuneSelf
			i++
		}
	}
	s.Fail(len(text), "the text ends inside a string")
	return "", false, true
}

// escape decodes the escape that t starts with. A size of 0 means that there is none.
func escape(t string) (r rune, size int) {
	if len(t) < 2 || t[0] != '\\' {
		return 0, 0
	}
	if i := strings.IndexByte(`"\/bfnrt`, t[1]); i >= 0 {
		return rune("\"\\/\b\f\n\r\t"[i]), 2
	}
	if t[1] == 'u' && len(t) >= 6 {
		if n, err := strconv.ParseUint(t[2:6], 16, 16); err == nil {
			return rune(n), 6
		}
	}
	return 0, 0
}

func unescape(body string) string {
	var out strings.Builder
	out.Grow(len(body))
	for body != "" {
		r, size := escape(body)
		if size == 0 {
			r, size = utf8.DecodeRuneInString(body)
		} else if utf16.IsSurrogate(r) {
			low, lowSize := escape(body[size:])
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				size += lowSize
			}
		}
		out.WriteRune(r)
		body = body[size:]
	}
	return out.String()
}
