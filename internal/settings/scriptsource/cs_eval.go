package scriptsource

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"ksbuild/internal/settings/tree"
)

// mostValues bounds a default, since constants that hold constants grow exponentially.
const mostValues = 1 << 16

var (
	errSyntax = errors.New("it is not a constant expression")
	errDeep   = errors.New("it depends on itself, or is too large")
)

// evaluator works out constant expressions.
type evaluator struct {
	scope
	cursor
	program  *program               // nil in a condition
	symbol   func(name string) bool // only in a condition
	reader   *member                // whose initializer this is, or nil
	checking checking
	depth    int
}

// evaluate works out a whole expression. The wanted type serves `new()` and lists.
func (e evaluator) evaluate(tokens []csToken, want csType) (csValue, error) {
	e.cursor = cursor{tokens: tokens}
	e.depth++
	v, err := e.conditional(want)
	if err == nil && !e.done() {
		err = errSyntax
	}
	if err == nil && size(&v.node) > mostValues {
		err = errDeep
	}
	return v, err
}

func size(n *tree.Node) int {
	total := 1
	for i := range n.Items {
		total += size(&n.Items[i])
	}
	return total
}

// operators gives how tightly each binary operator binds.
var operators = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, ">>>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

// operator returns the longest binary operator that comes next, or "".
func (e *evaluator) operator() (op string) {
	marks := ""
	for i := 0; i < len(">>>") && e.ahead(i).kind == tokMark; i++ {
		marks += e.ahead(i).text
		if operators[marks] > 0 {
			op = marks
		}
	}
	return op
}

// conditional reads an expression that may be `a ? b : c`.
func (e *evaluator) conditional(want csType) (csValue, error) {
	condition, err := e.expression(1, want)
	if err != nil || !e.accept("?") {
		return condition, err
	}
	e.depth++
	defer func() { e.depth-- }()
	yes, err := e.conditional(want)
	if err != nil || !e.accept(":") {
		return yes, cmp.Or(err, errSyntax)
	}
	no, err := e.conditional(want)
	if err != nil {
		return no, err
	}
	return choose(condition, yes, no)
}

func (e *evaluator) expression(loosest int, want csType) (csValue, error) {
	v, err := e.unary(want)
	for op := e.operator(); err == nil && operators[op] >= loosest; op = e.operator() {
		e.i += len(op)
		var right csValue
		right, err = e.expression(operators[op]+1, want)
		if err == nil {
			v, err = e.checking.binary(op, v, right)
		}
	}
	return v, err
}

func (e *evaluator) unary(want csType) (csValue, error) {
	e.depth++
	if e.depth > 4*maxDepth {
		return csValue{}, errDeep
	}
	defer func() { e.depth-- }()
	t := e.peek()
	if t.kind != tokMark || !strings.ContainsAny(t.text, "+-~!") {
		v, err := e.primary(want)
		if e.ahead(1).kind == tokEnd {
			e.accept("!") // as in null!
		}
		return v, err
	}
	e.next()
	if t.is("-") && e.peek().kind == tokNumber {
		if v, ok := leastInteger(e.peek().text); ok {
			e.next()
			return v, nil
		}
	}
	v, err := e.unary(want)
	if err != nil {
		return v, err
	}
	return e.checking.unary(t.text, v)
}

func (e *evaluator) primary(want csType) (csValue, error) {
	switch t := e.peek(); {
	case t.is("true") || t.is("false"):
		return boolean(e.next().is("true")), nil
	case t.is("("):
		return e.parentheses(want)
	case e.program == nil:
		if !t.isName() {
			return csValue{}, errSyntax
		}
		return boolean(e.symbol(e.next().text)), nil
	case t.kind == tokNumber:
		return parseNumber(e.next().text)
	case t.kind == tokString:
		return textValue(e.next().text), nil
	case t.kind == tokChar && t.text != "":
		return character(e.next().text)
	case t.is("[") || t.is("{"):
		return e.list(e.group(), want)
	case e.accept("null"):
		return csValue{}, nil
	case e.accept("default"):
		if e.peek().is("(") {
			want, _ = (&cursor{tokens: e.group()}).typeRef(0)
		}
		return e.zero(want), nil
	case e.accept("checked"):
		return e.within(checkAll, want)
	case e.accept("unchecked"):
		return e.within(checkNothing, want)
	case e.accept("nameof"):
		if inner := e.group(); len(inner) > 0 {
			return textValue(inner[len(inner)-1].text), nil
		}
	case e.accept("new"):
		return e.construct(want)
	case t.isName():
		return e.name()
	}
	return csValue{}, errSyntax
}

func character(text string) (csValue, error) {
	r, _ := utf8.DecodeRuneInString(text)
	if r == utf8.RuneError { // which is what the lexer makes of a lone surrogate
		return csValue{}, errors.New("it is only half of a character")
	}
	return checkAll.cast(integer(int64(r)), charType)
}

// parentheses reads a cast, or an expression in brackets.
func (e *evaluator) parentheses(want csType) (csValue, error) {
	inner := cursor{tokens: e.group()}
	t, isType := inner.typeRef(0)
	if !isType || !inner.done() || e.program == nil || e.done() {
		return e.evaluate(inner.tokens, want)
	}
	kind, _ := e.numberType(t)
	if _, c, builtin := e.program.resolve(e.scope, t); kind == nil && c == nil && builtin == "" {
		return e.evaluate(inner.tokens, want)
	}
	v, err := e.unary(t)
	if err != nil {
		return v, err
	}
	return e.convert(v, t)
}

// within works out the brackets of checked or unchecked.
func (e *evaluator) within(c checking, want csType) (csValue, error) {
	tokens := e.group()
	inner := *e
	inner.checking = c
	return inner.evaluate(tokens, want)
}

func (e *evaluator) name() (csValue, error) {
	e.accept("global", ":", ":")
	name := e.next().text
	for e.ahead(1).isName() && e.accept(".") {
		name += "." + e.next().text
	}
	if strings.HasSuffix(name, ".Empty") && e.accept("<") { // Array.Empty<T>()
		e.typeRef(0)
		if e.accept(">", "(", ")") {
			return csValue{node: listAt(tree.Pos{})}, nil
		}
	}
	if e.peek().is("(") {
		return csValue{}, fmt.Errorf("it calls %s", name)
	}
	if m := e.program.constant(e.scope, name); m != nil {
		return e.read(m)
	}
	if v, ok := libraryValue(name); ok {
		return v, nil
	}
	return csValue{}, fmt.Errorf("%s is in none of the source files", name)
}
