package scriptsource

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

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
	program *program               // nil in a condition
	symbol  func(name string) bool // only in a condition
	depth   int
}

// evaluate works out a whole expression. The wanted type serves `new()` and lists.
func (e evaluator) evaluate(tokens []csToken, want csType) (csValue, error) {
	e.cursor = cursor{tokens: tokens}
	e.depth++
	v, err := e.expression(0, want)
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

// valueOf works out a member's initializer, once.
func (p *program) valueOf(m *member, depth int) (csValue, error) {
	if m.value == nil {
		m.value, m.err = &csValue{}, errDeep
		*m.value, m.err = p.initialValue(m, depth)
	}
	return *m.value, m.err
}

func (p *program) initialValue(m *member, depth int) (csValue, error) {
	e := evaluator{scope: m.scope, program: p, depth: depth}
	switch {
	case len(m.init) > 0:
		v, err := e.evaluate(m.init, m.typ)
		// 1 << 31 and ~0u wrap around. A literal that does not fit is left to be reported.
		literal := len(m.init) == 1 || len(m.init) == 2 && m.init[0].is("-")
		if _, _, builtin := p.resolve(m.scope, m.typ); builtin == "float" || builtin == "double" || v.integer != nil && !literal {
			v = v.convert(builtin)
		}
		return v, err
	case m.owner.keyword != "enum":
		return csValue{}, fmt.Errorf("%s has no initializer", m.name)
	}
	steps := int64(0)
	for ; len(m.init) == 0 && m.previous != nil && (steps == 0 || m.value == nil); m = m.previous {
		steps++
	}
	if steps == 0 {
		return integer(0), nil
	}
	v, err := p.valueOf(m, depth+1)
	if err != nil {
		return v, err
	}
	return binary("+", v, integer(steps))
}

// operators are listed from the loosest to the tightest.
var operators = [][]string{{"||"}, {"&&"}, {"|"}, {"^"}, {"&"}, {"==", "!="}, {"<<", ">>"}, {"+", "-"}, {"*", "/", "%"}}

func (e *evaluator) operator() (op string, level int) {
	first, second := e.peek(), e.ahead(1)
	if first.kind != tokMark {
		return "", -1
	}
	for _, op := range []string{first.text + second.text, first.text} {
		level := slices.IndexFunc(operators, func(ops []string) bool { return slices.Contains(ops, op) })
		if level >= 0 && (op == first.text || second.kind == tokMark) {
			return op, level
		}
	}
	return "", -1
}

func (e *evaluator) expression(loosest int, want csType) (csValue, error) {
	v, err := e.unary(want)
	for op, level := e.operator(); err == nil && level >= loosest; op, level = e.operator() {
		e.i += len(op)
		var right csValue
		if right, err = e.expression(level+1, want); err == nil {
			v, err = binary(op, v, right)
		}
	}
	return v, err
}

func (e *evaluator) unary(want csType) (csValue, error) {
	if e.depth++; e.depth > 4*maxDepth {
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
	v, err := e.unary(want)
	switch {
	case err != nil:
		return v, err
	case t.is("-"):
		return binary("*", v, integer(-1))
	case t.is("~"):
		return binary("^", v, integer(-1))
	case t.is("!"):
		return binary("==", v, boolean(false))
	}
	return v, nil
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
		return integer(int64([]rune(e.next().text)[0])), nil
	case t.is("[") || t.is("{"):
		return e.list(e.group(), want)
	case e.accept("null"):
		return csValue{}, nil
	case e.accept("default"):
		if e.peek().is("(") {
			want, _ = (&cursor{tokens: e.group()}).typeRef(0)
		}
		return e.zero(want), nil
	case e.accept("checked") || e.accept("unchecked"):
		return e.evaluate(e.group(), want)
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

// zero is default(T). It is null where the published type's own default serves.
func (e *evaluator) zero(t csType) csValue {
	_, c, builtin := e.program.resolve(e.scope, t)
	if bits, _ := width(builtin); bits > 0 || builtin == "float" || builtin == "double" || c != nil && c.keyword == "enum" {
		return integer(0)
	}
	if n := len(components[builtin]); builtin == "vec2" || builtin == "vec3" {
		return vector(make([]float64, n)...)
	}
	if builtin == "bool" {
		return boolean(false)
	}
	return csValue{}
}

func (e *evaluator) parentheses(want csType) (csValue, error) {
	inner := cursor{tokens: e.group()}
	if t, ok := inner.typeRef(0); ok && inner.done() && e.program != nil && !e.done() {
		if _, c, builtin := e.program.resolve(e.scope, t); c != nil || builtin != "" {
			v, err := e.unary(t)
			return v.convert(builtin), err
		}
	}
	return e.evaluate(inner.tokens, want)
}

func (e *evaluator) name() (csValue, error) {
	e.accept("global", ":", ":")
	name := e.next().text
	for e.ahead(1).isName() && e.accept(".") {
		name += "." + e.next().text
	}
	if strings.HasSuffix(name, ".Empty") && e.accept("<") { // Array.Empty<T>()
		if e.typeRef(0); e.accept(">", "(", ")") {
			return csValue{node: listAt(tree.Pos{})}, nil
		}
	}
	if e.peek().is("(") {
		return csValue{}, fmt.Errorf("it calls %s", name)
	}
	if m := e.program.constant(e.scope, name); m != nil {
		if !m.constant {
			return csValue{}, fmt.Errorf("%s is neither const nor static readonly", name)
		}
		return e.program.valueOf(m, e.depth)
	}
	if v, ok := libraryValue(name); ok {
		return v, nil
	}
	return csValue{}, fmt.Errorf("%s is in none of the source files", name)
}

func (e *evaluator) list(tokens []csToken, t csType) (csValue, error) {
	var want csType
	if elem, _, _ := e.program.resolve(e.scope, t); elem != nil {
		want = *elem
	}
	list := listAt(tree.Pos{})
	for _, part := range split(tokens) {
		v, err := e.evaluate(part, want)
		if err != nil {
			return v, err
		}
		list.Items = append(list.Items, v.tree(tree.Pos{}))
	}
	return csValue{node: list}, nil
}

// construct reads what follows `new`.
func (e *evaluator) construct(t csType) (csValue, error) {
	if e.peek().isName() {
		t, _ = e.typeRef(0)
	}
	var args, body []csToken
	array := e.peek().is("[")
	if array || e.peek().is("(") {
		args = e.group()
	}
	filled := e.peek().is("{")
	if filled {
		body = e.group()
	}
	elem, c, builtin := e.program.resolve(e.scope, t)
	switch {
	case array && len(args) > 0 && filled:
		t.ranks = []int{1}
		return e.list(body, t)
	case array && len(args) > 0:
		n, err := e.evaluate(args, csType{})
		if err != nil || n.integer == nil || n.integer.Sign() < 0 || n.integer.Cmp(big.NewInt(mostValues)) > 0 {
			return n, errors.New("its length is not a small constant")
		}
		return csValue{node: listAt(tree.Pos{}, slices.Repeat([]tree.Node{e.blank(t)}, int(n.integer.Int64()))...)}, nil
	case array || elem != nil:
		if len(args) > 0 { // a capacity, or a list to copy
			if v, err := e.evaluate(args, t); err != nil || v.integer == nil && filled {
				return v, errSyntax
			} else if v.integer == nil {
				return v, nil
			}
		}
		return e.list(body, t)
	case builtin == "multi" && len(args) > 0:
		return e.evaluate(args, csType{})
	case components[builtin] != "" && len(args)+len(body) > 0:
		return e.components(builtin, slices.Concat(split(args), split(body)), len(body) > 0)
	case len(args) > 0 || c == nil && builtin == "":
		return csValue{}, fmt.Errorf("it calls a constructor of %s", t.name)
	case c != nil && c.keyword != "enum":
		return e.object(c, body)
	}
	return e.zero(t), nil
}

// blank is an element of a new array.
func (e *evaluator) blank(t csType) tree.Node {
	switch _, c, builtin := e.program.resolve(e.scope, t); {
	case builtin == "string":
		return stringAt(tree.Pos{}, "")
	case c != nil && c.keyword == "struct":
		return mapAt(tree.Pos{})
	}
	return e.zero(t).tree(tree.Pos{})
}

// label splits `name: value` or `name = value`.
func label(arg []csToken) (name string, value []csToken) {
	if len(arg) > 2 && arg[0].isName() && (arg[1].is(":") || arg[1].is("=")) && !arg[2].is(arg[1].text) {
		return arg[0].text, arg[2:]
	}
	return "", arg
}

var components = map[string]string{"vec2": "xy", "vec3": "xyz", "quaternion": "xyzw", "color": "rgba", "bool2": "xy", "bool3": "xyz", "bool4": "xyzw"}

func (e *evaluator) components(builtin string, args [][]csToken, partial bool) (csValue, error) {
	names, flags := components[builtin], strings.HasPrefix(builtin, "bool")
	numbers, list := make([]float64, len(names)), listAt(tree.Pos{}, slices.Repeat([]tree.Node{boolean(false).node}, len(names))...)
	if builtin == "color" && len(args) == 3 && !partial {
		numbers[3] = 1
	} else if len(args) > len(names) || len(args) < len(names) && !partial {
		return csValue{}, fmt.Errorf("a %s takes %d values", builtin, len(names))
	}
	for i, arg := range args {
		name, tokens := label(arg)
		if name != "" {
			i = strings.Index(names, strings.ToLower(name))
		}
		v, err := e.evaluate(tokens, csType{})
		if err != nil {
			return v, err
		}
		if i < 0 || v.isNumber() == flags {
			return v, errSyntax
		}
		numbers[i], list.Items[i] = v.float(), v.node
	}
	if flags {
		return csValue{node: list}, nil
	}
	return vector(numbers...), nil
}

func (e *evaluator) object(c *class, body []csToken) (csValue, error) {
	object := mapAt(tree.Pos{})
	line, kind := e.program.lineage(c)
	if kind != "" {
		return csValue{}, errors.New("a reference cannot have a default")
	}
	for _, part := range split(body) {
		name, tokens := label(part)
		i := slices.IndexFunc(line, func(c *class) bool { return c.byName[name] != nil })
		if i < 0 {
			return csValue{}, fmt.Errorf("%s has no member %q", c.name, name)
		}
		v, err := e.evaluate(tokens, line[i].byName[name].typ)
		if err != nil {
			return v, err
		}
		if !v.isNull() {
			set(&object, name, v.tree(tree.Pos{}))
		}
	}
	return csValue{node: object}, nil
}
