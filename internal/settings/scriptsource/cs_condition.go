package scriptsource

import (
	"regexp"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

// serverSymbols are defined in every file. Other symbols are not, unless the file says so.
var serverSymbols = []string{"REACTOR_SERVER", "SERVER"}

var declaresScript = regexp.MustCompile(
	`\[[^\]]*\b(ksEditable|ksUnityTag)|\bclass\b.*\bks(Server\w+Script|ScriptAsset|PlayerController)\b`)

// condition is an open #if.
type condition struct {
	at      tree.Pos
	active  bool
	taken   bool // no later branch can be active
	guessed bool // it depends on a symbol that only the compiler's options settle
}

func (l *lexer) active() bool {
	return len(l.conditions) == 0 || l.conditions[len(l.conditions)-1].active
}

// directives reads a preprocessor line, and the lines that it turns off.
func (l *lexer) directives() {
	for l.directive(); !l.active() && l.rest != ""; {
		l.take(l.run(" \t\r\n"))
		if l.has("#") {
			l.directive()
			continue
		}
		at := l.at
		line, _, _ := strings.Cut(l.line(), "//")
		if c := l.conditions[len(l.conditions)-1]; c.guessed && declaresScript.MatchString(line) {
			l.src.warn(diag.SourceCondition, at, "this declaration is left out, because of the #if on line %d",
				c.at.Line)
		}
	}
}

func (l *lexer) directive() {
	at := l.at
	l.take(1)
	l.take(l.run(" \t"))
	name := l.word()
	rest, _, _ := strings.Cut(l.line(), "//")
	switch last := len(l.conditions) - 1; name {
	case "define", "undef":
		if l.active() {
			l.symbols[strings.TrimSpace(rest)] = name == "define"
		}
	case "if":
		c := condition{at: at}
		if l.active() {
			l.branch(&c, rest, at)
		} else {
			c = l.conditions[last]
			c.taken = true
		}
		l.conditions = append(l.conditions, c)
	case "elif", "else", "endif":
		switch {
		case last < 0:
			l.src.warn(diag.SourceSyntax, at, "this #%s has no #if", name)
		case name == "endif":
			l.conditions = l.conditions[:last]
		case name == "else":
			l.branch(&l.conditions[last], "true", at)
		default:
			l.branch(&l.conditions[last], rest, at)
		}
	}
}

func (l *lexer) branch(c *condition, expression string, at tree.Pos) {
	c.active = false
	if c.taken {
		return
	}
	e := evaluator{scope: scope{src: l.src}, symbol: func(name string) bool {
		if defined, ok := l.symbols[name]; ok {
			return defined
		}
		server := slices.Contains(serverSymbols, name)
		c.guessed = c.guessed || !server
		return server
	}}
	v, err := e.evaluate(lex(l.src, strings.ReplaceAll(expression, "#", "?"), at), csType{})
	if err != nil {
		l.src.warn(diag.SourceSyntax, at, "cannot understand this condition, so it counts as false")
		c.guessed = true
	}
	c.active = err == nil && v.isTrue()
	c.taken = c.active
}
