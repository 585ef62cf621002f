package scriptsource

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"ksbuild/internal/settings/tree"
)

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
		return e.blankList(t, args)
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
	case components[builtin] != nil && len(args)+len(body) > 0:
		return e.components(e.unalias(t).simple(), builtin, split(args), split(body))
	case c != nil && c.keyword != "enum":
		return e.object(c, split(args), split(body))
	case len(args) > 0 || c == nil && builtin == "":
		return csValue{}, errConstructor(t.name)
	}
	return e.zero(t), nil
}

func errConstructor(typeName string) error {
	return fmt.Errorf("it calls a constructor of %s", typeName)
}

func (e *evaluator) list(tokens []csToken, t csType) (csValue, error) {
	var want csType
	if elem, _, _ := e.program.resolve(e.scope, t); elem != nil {
		want = *elem
	}
	list := listAt(tree.Pos{})
	for _, part := range split(tokens) {
		v, err := e.evaluateAs(part, want)
		if err != nil {
			return v, err
		}
		list.Items = append(list.Items, v.tree(tree.Pos{}))
	}
	return csValue{node: list}, nil
}

// blankList is new T[length].
func (e *evaluator) blankList(t csType, length []csToken) (csValue, error) {
	n, err := e.evaluate(length, csType{})
	item := e.blank(t)
	most := big.NewInt(int64(mostValues / size(&item)))
	if err != nil || n.integer == nil || n.integer.Sign() < 0 || n.integer.Cmp(most) > 0 {
		return n, errors.New("its length is not a small constant")
	}
	return csValue{node: listAt(tree.Pos{}, slices.Repeat([]tree.Node{item}, int(n.integer.Int64()))...)}, nil
}

// zero is default(T). It is null where the published type's own default serves.
func (e *evaluator) zero(t csType) csValue {
	if kind, enum := e.numberType(t); kind != nil {
		v, _ := checkAll.cast(integer(0), kind) // every type holds it
		v.enum = enum
		return v
	}
	switch _, c, builtin := e.program.resolve(e.scope, t); {
	case builtin == "vec2" || builtin == "vec3" || builtin == "color":
		return vector(make([]float64, len(components[builtin]))...)
	case builtin == "bool":
		return boolean(false)
	case c != nil && c.keyword == "struct":
		if zeros := e.program.zeros(c); len(zeros.Items) > 0 {
			return csValue{node: zeros}
		}
	}
	return csValue{}
}

// blank is zero, for a place where a value cannot be left out.
func (e *evaluator) blank(t csType) tree.Node {
	v := e.zero(t)
	switch elem, c, builtin := e.program.resolve(e.scope, t); {
	case !v.isNull():
	case builtin == "string":
		return stringAt(tree.Pos{}, "")
	case elem != nil:
		return listAt(tree.Pos{})
	case c != nil && c.keyword == "struct":
		return mapAt(tree.Pos{})
	}
	return v.tree(tree.Pos{})
}

// zeros returns what a struct that no constructor made has in place of its members' own defaults.
func (p *program) zeros(c *class) tree.Node {
	if c.zeros == nil {
		c.zeros = new(mapAt(tree.Pos{})) // for a struct that contains itself
		zeros := mapAt(tree.Pos{})
		for _, m := range p.fields(c) {
			e := evaluator{scope: m.scope, program: p}
			if zero := e.blank(m.typ); len(m.init) > 0 && zero.Kind != tree.Null && size(&zero) < mostValues {
				set(&zeros, m.name, zero)
			}
		}
		c.zeros = &zeros
	}
	return moved(*c.zeros, tree.Pos{})
}

// label splits `name: value` or `name = value`.
func label(arg []csToken) (name string, value []csToken) {
	if len(arg) > 2 && arg[0].isName() && (arg[1].is(":") || arg[1].is("=")) && !arg[2].is(arg[1].text) {
		return arg[0].text, arg[2:]
	}
	return "", arg
}

// object is a new class or struct, with the members that its arguments and its initializer set.
func (e *evaluator) object(c *class, args, body [][]csToken) (csValue, error) {
	line, kind := e.program.lineage(c)
	if kind != "" {
		return csValue{}, errors.New("a reference cannot have a default")
	}
	object := mapAt(tree.Pos{})
	switch {
	case len(args) == 0 && c.keyword == "struct" && !c.hasConstructor(isParameterless):
		object = e.program.zeros(c)
	case !constructorIsKnown(line, len(args)):
		return csValue{}, errConstructor(c.name)
	}
	for i, arg := range args {
		name, tokens := label(arg)
		if name != "" { // the library's parameters are in lower case
			i = slices.IndexFunc(c.positional, func(m *member) bool { return strings.EqualFold(m.name, name) })
		}
		if i < 0 || i >= len(c.positional) {
			return csValue{}, errConstructor(c.name)
		}
		if err := e.setMember(&object, c, c.positional[i], tokens); err != nil {
			return csValue{}, err
		}
	}
	for _, part := range body {
		name, tokens := label(part)
		i := slices.IndexFunc(line, func(c *class) bool { return c.byName[name] != nil })
		if i < 0 {
			return csValue{}, fmt.Errorf("%s has no member %q", c.name, name)
		}
		if err := e.setMember(&object, c, line[i].byName[name], tokens); err != nil {
			return csValue{}, err
		}
	}
	if c.name == "ksBounds" && !isPlainBounds(&object, len(body)) {
		return csValue{}, errConstructor(c.name)
	}
	return csValue{node: object}, nil
}

// setMember sets a member of an object of the class c.
func (e *evaluator) setMember(object *tree.Node, c *class, m *member, tokens []csToken) error {
	if m.fixed != "" {
		return fmt.Errorf("it calls the setter of %s", m.name)
	}
	v, err := e.evaluateAs(tokens, m.typ)
	isPublished := slices.ContainsFunc(e.program.fields(c), func(field *member) bool { return field.name == m.name })
	if err != nil || !isPublished {
		return err
	}
	value := v.tree(tree.Pos{})
	if v.isNull() {
		if len(m.init) == 0 {
			return nil
		}
		value = e.blank(m.typ) // left out, it would have its own default
	}
	if value.Kind == tree.Null {
		return fmt.Errorf("%s cannot be published as null", m.name)
	}
	set(object, m.name, value)
	return nil
}

// constructor is the tokens of one, from its opening bracket.
type constructor []csToken

func isParameterless(c constructor) bool { return len(c) > 1 && c[1].is(")") }

// passesArguments reports whether a constructor without parameters calls one that has some.
func passesArguments(c constructor) bool {
	return isParameterless(c) && len(c) > 5 && c[2].is(":") && !c[5].is(")")
}

func (c *class) hasConstructor(like func(constructor) bool) bool {
	return slices.ContainsFunc(c.parts, func(part *class) bool { return slices.ContainsFunc(part.constructors, like) })
}

// constructorIsKnown reports whether a call with so many arguments does nothing but run the initializers, and
// set a record's members to the arguments. What one without parameters assigns is reported where it does.
func constructorIsKnown(line []*class, args int) bool {
	anyConstructor := func(constructor) bool { return true }
	c := line[0]
	if slices.ContainsFunc(line[1:], func(base *class) bool { return base.positional != nil }) {
		return false // the derived record decides what its base gets
	}
	if args > 0 {
		isReplaced := func(m *member) bool { return c.byName[m.name] != m }
		return !c.hasConstructor(anyConstructor) && !slices.ContainsFunc(c.positional, isReplaced)
	}
	return !slices.ContainsFunc(line, func(c *class) bool {
		usesOptionalParameters := c.hasConstructor(anyConstructor) && !c.hasConstructor(isParameterless)
		return usesOptionalParameters || c.hasConstructor(passesArguments)
	})
}
