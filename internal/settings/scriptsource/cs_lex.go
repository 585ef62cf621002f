package scriptsource

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

type tokenKind uint8

const (
	tokEnd tokenKind = iota
	tokWord
	tokName // @word, which is never a keyword
	tokNumber
	tokString // text is the string's value
	tokChar
	tokFormat // an interpolated string with holes
	tokMark   // one character, or =>
)

type csToken struct {
	text string
	at   tree.Pos
	kind tokenKind
}

func (t csToken) is(s string) bool { return t.text == s && (t.kind == tokMark || t.kind == tokWord) }
func (t csToken) isName() bool     { return t.kind == tokWord || t.kind == tokName }

type lexer struct {
	src        *source
	rest       string
	at         tree.Pos
	depth      int // of interpolation holes
	symbols    map[string]bool
	conditions []condition
}

func lex(src *source, text string, at tree.Pos) []csToken {
	l := lexer{src: src, rest: text, at: at, symbols: map[string]bool{}}
	var tokens []csToken
	for t := l.next(); t.kind != tokEnd; t = l.next() {
		tokens = append(tokens, t)
	}
	for _, c := range l.conditions {
		src.warn(diag.SourceSyntax, c.at, "this #if has no #endif")
	}
	return tokens
}

func (l *lexer) take(n int) string {
	s := l.rest[:min(n, len(l.rest))]
	l.rest = l.rest[len(s):]
	for _, r := range s {
		l.at.Column++
		if r == '\n' {
			l.at = tree.Pos{Line: l.at.Line + 1, Column: 1}
		}
	}
	return s
}

func (l *lexer) has(prefix string) bool { return strings.HasPrefix(l.rest, prefix) }

// run returns the length of the leading run of characters from set.
func (l *lexer) run(set string) int { return len(l.rest) - len(strings.TrimLeft(l.rest, set)) }

func (l *lexer) line() string {
	if i := strings.IndexAny(l.rest, "\r\n"); i >= 0 {
		return l.take(i)
	}
	return l.take(len(l.rest))
}

func inWord(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func isDigit(s string, i int) bool { return i < len(s) && '0' <= s[i] && s[i] <= '9' }

func (l *lexer) word() string { return l.take(len(l.rest) - len(strings.TrimLeftFunc(l.rest, inWord))) }

func (l *lexer) next() csToken {
	for l.rest != "" {
		r, size := utf8.DecodeRuneInString(l.rest)
		at := l.at
		switch prefix := l.run("$@"); {
		case unicode.IsSpace(r) || r == '\uFEFF':
			l.take(size)
		case l.has("//"):
			l.line()
		case l.has("/*"):
			end := strings.Index(l.rest[2:], "*/")
			if end < 0 {
				l.src.warn(diag.SourceSyntax, at, "this comment is never closed")
				end = len(l.rest)
			}
			l.take(end + 4)
		case r == '#' && l.depth == 0:
			l.directives()
		case r == '\'' || strings.HasPrefix(l.rest[prefix:], `"`):
			return l.quoted(l.take(prefix), at)
		case prefix > 0:
			l.take(prefix)
			return csToken{l.word(), at, tokName}
		case isDigit(l.rest, 0) || r == '.' && isDigit(l.rest, 1):
			return csToken{l.number(), at, tokNumber}
		case inWord(r):
			return csToken{l.word(), at, tokWord}
		case l.has("=>"):
			return csToken{l.take(2), at, tokMark}
		default:
			return csToken{l.take(size), at, tokMark}
		}
	}
	return csToken{at: l.at}
}

func (l *lexer) number() string {
	s := l.word()
	if l.has(".") && isDigit(l.rest, 1) {
		s += l.take(1) + l.word()
	}
	lower := strings.ToLower(s)
	startsExponent := strings.HasSuffix(lower, "e") && !strings.HasPrefix(lower, "0x")
	if startsExponent && (l.has("-") || l.has("+")) {
		s += l.take(1) + l.word()
	}
	return s
}

// quoted reads a character, or a regular, verbatim, raw or interpolated string.
func (l *lexer) quoted(prefix string, at tree.Pos) csToken {
	verbatim, dollars := strings.Contains(prefix, "@"), strings.Count(prefix, "$")
	if quotes := l.run(`"`); quotes >= 3 && !verbatim {
		return l.raw(l.take(quotes), dollars, at)
	}
	quote, kind := l.take(1), tokString
	if quote == "'" {
		kind = tokChar
	}
	var units []uint16 // escapes may spell out a surrogate pair
	for l.rest != "" && (verbatim || !l.has("\n")) {
		r, size := utf8.DecodeRuneInString(l.rest)
		switch {
		case verbatim && l.has(`""`), dollars > 0 && (l.has("{{") || l.has("}}")):
			l.take(2)
		case l.has(quote):
			l.take(1)
			return csToken{string(utf16.Decode(units)), at, kind}
		case dollars > 0 && r == '{':
			l.hole()
			kind = tokFormat
		case r == '\\' && !verbatim:
			r = l.escape()
		case l.has("\r\n"): // the same value however the file was checked out
			l.take(1)
			continue
		default:
			l.take(size)
		}
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
	}
	l.src.warn(diag.SourceSyntax, at, "this quote is never closed")
	return csToken{"", at, tokFormat}
}

func (l *lexer) escape() rune {
	l.take(1)
	r, size := utf8.DecodeRuneInString(l.rest)
	l.take(size)
	if i := strings.IndexRune("0abefnrtv", r); i >= 0 {
		return rune("\x00\a\b\x1b\f\n\r\t\v"[i])
	}
	if i := strings.IndexRune("uxU", r); i >= 0 {
		n, _ := strconv.ParseUint(l.take(min(l.run("0123456789abcdefABCDEF"), [...]int{4, 4, 8}[i])), 16, 21)
		return rune(n)
	}
	return r
}

// hole skips the braces of an interpolation, which may hold strings of their own.
func (l *lexer) hole() {
	l.take(1)
	if l.depth > maxDepth {
		return
	}
	l.depth++
	for open := 0; open >= 0; {
		switch t := l.next(); {
		case t.kind == tokEnd:
			open = -1
		case t.is(":") && open == 0 && !l.has(":"): // a format is not code
			l.take(strings.IndexByte(l.rest, '}') + 1)
			open = -1
		default:
			open += nesting(t)
		}
	}
	l.depth--
}

func (l *lexer) raw(fence string, dollars int, at tree.Pos) csToken {
	end := strings.Index(l.rest, fence)
	if end < 0 {
		l.src.warn(diag.SourceSyntax, at, "this quote is never closed")
		end = len(l.rest)
	}
	body := strings.ReplaceAll(l.take(end), "\r\n", "\n")
	l.take(len(fence))
	if dollars > 0 && strings.Contains(body, strings.Repeat("{", dollars)) {
		return csToken{"", at, tokFormat}
	}
	if lines := strings.Split(body, "\n"); len(lines) > 2 {
		indent := lines[len(lines)-1]
		lines = lines[1 : len(lines)-1]
		for i := range lines {
			lines[i] = strings.TrimPrefix(lines[i], indent)
		}
		body = strings.Join(lines, "\n")
	}
	return csToken{body, at, tokString}
}

// nesting is 1 for an opening bracket and -1 for a closing one.
func nesting(t csToken) int {
	switch {
	case t.kind != tokMark:
	case t.text == "(" || t.text == "[" || t.text == "{":
		return 1
	case t.text == ")" || t.text == "]" || t.text == "}":
		return -1
	}
	return 0
}

// cursor walks tokens. Past the end it gives tokEnd.
type cursor struct {
	tokens []csToken
	i      int
}

func (c *cursor) ahead(n int) csToken {
	if c.i+n < len(c.tokens) {
		return c.tokens[c.i+n]
	}
	return csToken{}
}

func (c *cursor) peek() csToken { return c.ahead(0) }
func (c *cursor) done() bool    { return c.i >= len(c.tokens) }

func (c *cursor) next() csToken {
	t := c.peek()
	c.i = min(c.i+1, len(c.tokens))
	return t
}

// accept takes the words or marks if they all come next.
func (c *cursor) accept(texts ...string) bool {
	for i, s := range texts {
		if !c.ahead(i).is(s) {
			return false
		}
	}
	c.i += len(texts)
	return true
}

// group takes a token and, if it opens a bracket, returns all up to the closing one.
func (c *cursor) group() []csToken {
	open := nesting(c.next())
	start := c.i
	for open > 0 && !c.done() {
		open += nesting(c.next())
		if open == 0 {
			return c.tokens[start : c.i-1]
		}
	}
	return c.tokens[start:c.i]
}

// until takes tokens up to one of the marks, or a closing bracket, outside brackets.
func (c *cursor) until(marks string) []csToken {
	start := c.i
	for t := c.peek(); !c.done() && nesting(t) >= 0 && (t.kind != tokMark || !strings.Contains(marks, t.text)); t = c.peek() {
		if c.accept("new") {
			c.typeRef(0) // its type arguments may hold commas
		} else {
			c.group()
		}
	}
	return c.tokens[start:c.i]
}

// split cuts a list at its commas.
func split(tokens []csToken) (parts [][]csToken) {
	for c := (cursor{tokens: tokens}); !c.done(); c.next() {
		if part := c.until(","); len(part) > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}
