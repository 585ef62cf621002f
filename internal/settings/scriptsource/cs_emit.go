package scriptsource

import (
	"fmt"
	"math/big"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

func readCSharp(sources []*source) {
	p := newProgram(sources)
	for _, c := range p.classes {
		if _, kind := p.lineage(c); kind != "" && scriptKinds[c.name] == "" {
			p.script(c, kind)
		}
	}
	for _, c := range p.classes {
		for _, part := range c.parts {
			for _, m := range part.members {
				checkSpelling(part.src, m.attrs)
			}
			checkSpelling(part.src, part.attrs)
		}
		if c.used || !slices.ContainsFunc(c.allMembers(), (*member).editable) {
			continue
		}
		line, _ := p.lineage(c)
		if base, _, missing := p.base(line[len(line)-1]); missing != nil {
			c.src.warn(diag.SourceBase, c.at,
				"%s is left out: it derives from %s, which is in none of the source files", c.name, missing.name)
		} else if base != nil {
			c.src.warn(diag.SourceBase, c.at, "%s is left out: its bases form a cycle", c.name).
				Fix("derive it from a script class")
		} else if c.keyword == "class" && !slices.ContainsFunc(c.parts, isSerializable) {
			c.src.warn(diag.SourceBase, c.at, "%s has editable members, and is neither a script nor a property's type",
				c.name).
				Fix("derive it from a script class, or add its other parts to scriptSources")
		}
	}
}

func (m *member) editable() bool { return find(m.attrs, exposing...) != nil }

func (c *class) allMembers() (members []*member) {
	for _, part := range c.parts {
		members = append(members, part.members...)
	}
	return members
}

// within returns at if it is in c's file. A Doc has one file, so whatever comes
// from another is placed at the class's name.
func (c *class) within(src *source, at tree.Pos) tree.Pos {
	if src != c.src {
		return c.at
	}
	return at
}

func (p *program) script(c *class, kind string) {
	c.used = true
	n := mapAt(c.at)
	set(&n, "kind", stringAt(c.at, kind))
	// A generic base has no properties of its own: their types depend on who derives from it.
	members, bindings := c.allMembers(), map[*member]binding{}
	base, _, _ := p.base(c)
	for derived, bound := c, (map[string]binding{}); base != nil && len(base.parameters) > 0; base, _, _ = p.base(base) {
		bound = bind(derived, base, bound)
		for _, m := range base.allMembers() {
			if b, ok := bound[m.typ.name]; ok {
				b.typ.ranks = slices.Concat(m.typ.ranks, b.typ.ranks)
				bindings[m], members = b, append(members, m)
			}
		}
		derived = base
	}
	if base, _, _ := p.base(c); base != nil {
		set(&n, "base", stringAt(c.at, base.name))
	}
	for _, part := range c.parts {
		if slices.Contains(part.modifiers, "abstract") || len(c.parameters) > 0 {
			set(&n, "abstract", boolAt(c.at, true))
		}
		p.annotateScript(&n, part, func(at tree.Pos) tree.Pos { return c.within(part.src, at) })
	}
	if n.Get("shared") == nil && p.inheritsSharing(c) {
		set(&n, "shared", boolAt(c.at, true))
	}
	properties := mapAt(c.at)
	for _, m := range members {
		if b, ok := bindings[m]; ok {
			instance := *m
			instance.typ, instance.usings, instance.value = b.typ, b.usings, nil
			m = &instance
		}
		if m.editable() && !slices.Contains(c.parameters, m.typ.name) {
			p.property(&properties, c, m)
		}
	}
	p.checkConstructors(c)
	set(&n, "properties", properties)
	c.src.declare("scripts", c.name, n)
}

// binding is a type argument.
type binding struct {
	typ    csType
	usings *usings
}

// bind matches the type parameters of base with the arguments that derived gives.
func bind(derived, base *class, outer map[string]binding) map[string]binding {
	bound := map[string]binding{}
	for _, part := range derived.parts {
		if len(part.bases) == 0 || len(part.bases[0].args) != len(base.parameters) {
			continue
		}
		for i, arg := range part.bases[0].args {
			if b, ok := outer[arg.name]; ok {
				bound[base.parameters[i]] = b
			} else if len(outer) == 0 && !slices.Contains(derived.parameters, arg.name) {
				bound[base.parameters[i]] = binding{arg, part.usings}
			}
		}
	}
	return bound
}

func (p *program) checkConstructors(c *class) {
	line, _ := p.lineage(c)
	for _, part := range c.parts {
		for _, name := range part.assigned {
			hasEditable := func(c *class) bool { return c.byName[name.text] != nil && c.byName[name.text].editable() }
			if slices.ContainsFunc(line, hasEditable) {
				part.src.warn(diag.SourceValue, name.at,
					"the constructor sets %s, and only its initializer counts as its default", name.text).
					Fix("give the value where %s is declared", name.text)
			}
		}
	}
}

func (p *program) property(properties *tree.Node, c *class, m *member) {
	if m.fixed != "" {
		m.src.warn(diag.SourceProperty, m.at, "%s.%s is left out: %s", c.name, m.name, m.fixed).
			Fix("put [ksEditable] on an instance field or an auto-property")
		return
	}
	name, err := p.typeName(m.scope, m.typ, 0)
	if err != nil {
		m.src.warn(diag.SourceProperty, m.typ.at, "%s.%s is left out: %v", c.name, m.name, err).
			Fix("add the file that declares the type to scriptSources, or use a type from docs/script-sources.md")
		return
	}
	n := mapAt(m.at)
	set(&n, "type", stringAt(m.typ.at, name))
	v, at := csValue{}, m.at
	if len(m.init) > 0 {
		at = m.init[0].at
		v, err = p.valueOf(m, 0)
		if err != nil {
			v = csValue{}
			m.src.warn(diag.SourceValue, at, "%s.%s has no default: %v", c.name, m.name, err)
		}
	} else if _, of, _ := p.resolve(m.scope, m.typ); of != nil && of.keyword == "struct" {
		v = (&evaluator{scope: m.scope, program: p}).zero(m.typ)
	}
	if _, enum, _ := p.resolve(m.scope, m.typ); enum != nil && enum.keyword == "enum" {
		v = p.enumDefault(enum, v)
	}
	if !v.isNull() {
		set(&n, "default", v.tree(at))
	}
	p.annotate(&n, m.scope, p.expand(m.scope, m.attrs))
	if m.src != c.src {
		n = moved(n, c.at)
	}
	add(properties, m.name, n)
}

// typeName returns the published name of a type, and declares the enum or struct that it uses.
func (p *program) typeName(s scope, t csType, depth int) (string, error) {
	elem, c, builtin := p.resolve(s, t)
	switch {
	case builtin != "":
		return builtin, nil
	case elem != nil && depth < maxDepth:
		name, err := p.typeName(s, *elem, depth+1)
		return name + "[]", err
	case len(t.ranks) > 0:
		return "", fmt.Errorf("an array of %s has several dimensions; use [][]", t.name)
	case c == nil || c.keyword == "interface" || len(c.parameters) > 0:
		return "", fmt.Errorf("the type %s is unknown, or cannot be published", t.name)
	}
	line, kind := p.lineage(c)
	if _, _, missing := p.base(line[len(line)-1]); missing != nil {
		return "", fmt.Errorf("its type derives from %s, which is in none of the source files", missing.name)
	}
	if kind == "" && !c.used {
		if c.src == p.library { // it has no file of its own, so it is declared where it is first used
			c.src, c.at = s.owner.src, s.owner.at
		}
		c.used = true
		if c.keyword == "enum" {
			p.enum(c)
		} else {
			p.structure(c)
		}
	}
	return c.name, nil
}

// fields returns the members of a type and its bases that a struct has: the
// editable ones and, if none is marked with ksEditable, the public ones.
func (p *program) fields(c *class) (fields []*member) {
	line, _ := p.lineage(c)
	var members []*member
	for _, base := range slices.Backward(line) {
		for _, m := range base.allMembers() {
			// A record's parameter makes no property if its body or its base has one of that name.
			isInherited := func(other *member) bool { return other.name == m.name }
			isParameter := slices.Contains(base.positional, m)
			if !isParameter || base.byName[m.name] == m && !slices.ContainsFunc(members, isInherited) {
				members = append(members, m)
			}
		}
	}
	marked := slices.ContainsFunc(members, func(m *member) bool { return find(m.attrs, "ksEditable") != nil })
	for _, m := range members {
		serialized := m.public && find(m.attrs, "NonSerialized") == nil || find(m.attrs, "SerializeField") != nil
		if m.editable() || !marked && serialized && m.fixed == "" {
			fields = append(fields, m)
		}
	}
	return fields
}

func (p *program) structure(c *class) {
	n, properties := mapAt(c.at), mapAt(c.at)
	for _, m := range p.fields(c) {
		p.property(&properties, c, m)
	}
	p.checkConstructors(c)
	set(&n, "properties", properties)
	c.src.declare("structs", c.name, n)
}

func (c *class) isFlags() bool { return find(c.attrs, "Flags") != nil }

// enumNumber is a member's value. Flags are bits, so they are never negative.
func (p *program) enumNumber(m *member) (*big.Int, error) {
	v, err := p.valueOf(m, 0)
	if err != nil || !m.owner.isFlags() {
		return v.integer, err
	}
	return v.kind.unsigned().wrap(v.integer), nil
}

func (p *program) enum(c *class) {
	n, values := mapAt(c.at), mapAt(c.at)
	if c.isFlags() {
		set(&n, "flags", boolAt(c.at, true))
	}
	for _, m := range c.members {
		number, err := p.enumNumber(m)
		if err != nil {
			c.src.warn(diag.SourceValue, m.at, "%s.%s is left out: %v", c.name, m.name, err)
			continue
		}
		display := ""
		if a := find(p.expand(m.scope, m.attrs), "ksDisplayName", "DisplayName", "InspectorName"); a != nil {
			if args, ok := p.arguments(m.scope, *a, tree.String, 1, 1); ok {
				display = args[0].Text
			}
		}
		add(&values, m.name, enumValue(numberAt(m.at, number.String()), display))
	}
	set(&n, "values", values)
	c.src.declare("enums", c.name, n)
}

// enumDefault gives a field without an initializer the value zero, as C# does, and
// trims a complement such as ~Access.RED to the declared flags.
func (p *program) enumDefault(c *class, v csValue) csValue {
	all := new(big.Int)
	for _, m := range c.members {
		if n, err := p.enumNumber(m); err == nil {
			all.Or(all, n)
			if v.isNull() && n.Sign() == 0 {
				return integer(0)
			}
		}
	}
	if c.isFlags() && v.integer != nil && v.integer.Bit(int(c.underlying().bits)-1) == 1 {
		return csValue{kind: ulongType, integer: all.And(all, v.integer)}
	}
	return v
}

func isSerializable(part *class) bool { return find(part.attrs, "Serializable") != nil }
