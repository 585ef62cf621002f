package scriptsource

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"

	"ksbuild/internal/settings/tree"
)

// valueOf works out a member's initializer, once.
func (p *program) valueOf(m *member, depth int) (csValue, error) {
	if m.value == nil {
		m.value, m.err = &csValue{}, errDeep
		*m.value, m.err = p.initialValue(m, depth)
	}
	return *m.value, m.err
}

func (p *program) initialValue(m *member, depth int) (csValue, error) {
	e := evaluator{scope: m.scope, program: p, depth: depth, reader: m}
	switch {
	case m.owner.keyword == "enum":
		return e.enumMember(m)
	case len(m.init) == 0:
		return csValue{}, fmt.Errorf("%s has no initializer", m.name)
	}
	v, err := e.evaluateAs(m.init, m.typ)
	v.variable = !m.compiled
	return v, err
}

// underlying returns the integer type of an enum.
func (c *class) underlying() *numberType {
	if len(c.bases) > 0 {
		if kind := numberTypes[c.unalias(c.bases[0]).simple()]; kind != nil && kind.integer {
			return kind
		}
	}
	return intType
}

// enumMember works out a value of an enum: its initializer, or else one more than the value before.
func (e *evaluator) enumMember(m *member) (v csValue, err error) {
	from, steps := m, int64(0)
	for len(from.init) == 0 && from.previous != nil && (steps == 0 || from.value == nil) {
		from = from.previous
		steps++
	}
	switch {
	case steps > 0:
		v, err = e.program.valueOf(from, e.depth+1)
	case len(m.init) > 0:
		v, err = e.evaluate(m.init, csType{})
	default:
		v = integer(0)
	}
	if err != nil || v.integer == nil {
		return csValue{}, cmp.Or(err, errSyntax)
	}
	kind := m.owner.underlying()
	return csValue{kind: kind, integer: kind.wrap(new(big.Int).Add(v.integer, big.NewInt(steps))), enum: m.owner}, nil
}

// read returns the value of a member that an expression names.
func (e *evaluator) read(m *member) (csValue, error) {
	isAssigned := func(part *class) bool {
		return slices.ContainsFunc(part.assigned, func(name csToken) bool { return name.text == m.name })
	}
	switch {
	case !m.constant:
		return csValue{}, fmt.Errorf("%s is neither const nor static readonly", m.name)
	case !m.compiled && slices.ContainsFunc(e.program.whole(m.owner).parts, isAssigned):
		return csValue{}, fmt.Errorf("a constructor sets %s", m.name)
	case e.reader != nil && e.program.mayBeUnset(m, e.reader):
		return csValue{}, fmt.Errorf("%s reads %s, which may not be set yet", e.reader.name, m.name)
	}
	v, err := e.program.valueOf(m, e.depth)
	if e.reader != nil && e.reader.owner == v.enum { // inside an enum, its values are plain integers
		v.enum = nil
	}
	return v, err
}

// mayBeUnset reports whether the initializer of one member may run before that of another.
// A class's static fields are set in the order in which they are written, and its parts have no order.
func (p *program) mayBeUnset(m, reader *member) bool {
	isStored := func(m *member) bool { return m.static && !m.compiled && !m.computed }
	if !isStored(m) || !isStored(reader) || p.whole(m.owner) != p.whole(reader.owner) {
		return false
	}
	order := cmp.Or(cmp.Compare(m.at.Line, reader.at.Line), cmp.Compare(m.at.Column, reader.at.Column))
	return m.owner != reader.owner || order > 0
}

// evaluateAs works out an expression that is assigned to something of a type.
func (e *evaluator) evaluateAs(tokens []csToken, t csType) (csValue, error) {
	v, err := e.evaluate(tokens, t)
	if err != nil || t.name == "" {
		return v, err
	}
	// A number that does not fit is left as it is, to be reported as any wrong default.
	kind, _ := e.numberType(t)
	if kind != nil && kind.integer && v.isNumber() && (v.integer == nil || !kind.holds(v.integer)) {
		return v, nil
	}
	return e.convert(v, t)
}

// numberType returns the type of number that a type holds, if any, and the enum if it is one.
func (e *evaluator) numberType(t csType) (kind *numberType, enum *class) {
	switch elem, c, _ := e.program.resolve(e.scope, t); {
	case c != nil && c.keyword == "enum":
		return c.underlying(), c
	case c != nil || elem != nil:
		return nil, nil
	}
	t = e.unalias(t)
	if t.simple() == "Nullable" && len(t.args) == 1 {
		t = t.args[0]
	}
	return numberTypes[t.simple()], nil
}

// convert casts a value. It refuses a conversion that a type defines in code.
func (e *evaluator) convert(v csValue, t csType) (csValue, error) {
	kind, enum := e.numberType(t)
	if v.isNumber() && kind != nil {
		v, err := e.checking.cast(v, kind)
		v.enum = enum
		return v, err
	}
	_, c, builtin := e.program.resolve(e.scope, t)
	isObject := v.node.Kind == tree.Map
	switch {
	case v.isNull():
	case c != nil && !isObject, builtin != "" && isObject, v.isNumber() && builtin != "multi":
		return csValue{}, fmt.Errorf("it calls a conversion to %s", t.name)
	}
	return v, nil
}
