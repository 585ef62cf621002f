package scriptsource

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

// csType is a type as it was written.
type csType struct {
	name  string // dotted
	args  []csType
	ranks []int // of each [] or [,]
	at    tree.Pos
}

func (t csType) simple() string { return t.name[strings.LastIndexByte(t.name, '.')+1:] }

type attribute struct {
	name   string // without a namespace or the suffix Attribute
	args   [][]csToken
	target string // as in [field: X]
	at     tree.Pos
}

// scope is where a name is looked up from.
type scope struct {
	src    *source
	path   string // the namespace and the enclosing types, each followed by a dot
	owner  *class
	usings *usings
}

type usings struct {
	spaces  []string // namespaces and static types
	aliases map[string]csType
}

// member is a field, a property, a constant or an enum's value.
type member struct {
	scope
	name     string
	at       tree.Pos
	typ      csType
	attrs    []attribute
	init     []csToken
	public   bool
	static   bool
	constant bool    // it never changes
	compiled bool    // it is const, or in an enum
	computed bool    // it is a property that works out its value when it is read
	fixed    string  // why it cannot be edited
	previous *member // in an enum

	value *csValue // once worked out
	err   error
}

// class is a class, a struct, an interface or an enum, or one part of one.
type class struct {
	scope      // outside it
	name       string
	keyword    string
	at         tree.Pos
	modifiers  []string
	attrs      []attribute
	parameters []string
	bases      []csType
	members    []*member
	positional []*member // those that a record's parameters declare

	constructors []constructor // of its instances
	assigned     []csToken     // names that its constructor sets

	parts  []*class // all of a partial class, on the first of them
	byName map[string]*member
	used   bool
	zeros  *tree.Node // once worked out; see program.zeros
}

var modifiers = strings.Fields("public private protected internal static readonly const volatile abstract sealed " +
	"partial virtual override new unsafe extern async required ref file fixed event")

type csParser struct {
	cursor
	classes []*class
}

func parseCSharp(src *source) []*class {
	p := csParser{cursor: cursor{tokens: lex(src, src.text, tree.Pos{Line: 1, Column: 1})}}
	s := scope{src: src, usings: &usings{aliases: map[string]csType{}}}
	for p.members(s, 0); !p.done(); p.members(s, 0) {
		t := p.next()
		src.warn(diag.SourceSyntax, t.at, "this %s closes nothing", t.text)
	}
	return p.classes
}

func (c *cursor) typeRef(depth int) (csType, bool) {
	t := csType{at: c.peek().at}
	c.accept("global", ":", ":")
	switch {
	case depth > maxDepth:
		return t, false
	case c.peek().is("(") && (c.i == 0 || !c.tokens[c.i-1].is("new")):
		c.group()
		t.name = "(tuple)"
	case !c.peek().isName():
		return t, false
	}
	for more := t.name == ""; more; more = c.ahead(1).isName() && c.accept(".") {
		t.name = strings.TrimPrefix(t.name+"."+c.next().text, ".")
		for open := c.accept("<"); open; open = !c.accept(">") {
			c.attributes()
			_ = c.accept("in") || c.accept("out")
			arg, ok := c.typeRef(depth + 1)
			t.args = append(t.args, arg)
			if !ok || !c.accept(",") && !c.peek().is(">") {
				return t, false
			}
		}
	}
	for {
		switch {
		case c.accept("?"):
		case c.accept("*"):
			t.name += "*"
		case c.peek().is("[") && (c.ahead(1).is("]") || c.ahead(1).is(",")):
			t.ranks = append(t.ranks, len(c.group())+1)
		default:
			return t, true
		}
	}
}

func (c *cursor) attributes() (attrs []attribute) {
	for c.peek().is("[") {
		list, target := c.group(), ""
		if len(list) > 2 && list[1].is(":") && !list[2].is(":") {
			list, target = list[2:], list[0].text
		}
		for _, part := range split(list) {
			a := attribute{target: target, at: part[0].at}
			for one := (cursor{tokens: part}); !one.done() && a.args == nil; {
				if t := one.peek(); t.is("(") {
					a.args = split(one.group())
				} else if one.next(); t.isName() {
					a.name = strings.TrimSuffix(t.text, "Attribute")
				}
			}
			attrs = append(attrs, a)
		}
	}
	return attrs
}

// members reads declarations up to a closing bracket.
func (p *csParser) members(s scope, depth int) {
	for !p.done() && nesting(p.peek()) >= 0 {
		start := p.i
		if p.declaration(&s, depth) {
			continue
		}
		p.i = start
		p.skipRest()
		if p.i == start {
			p.next()
		}
		// Statements are legal outside types, and matter only if they hide a script.
		skipped := p.tokens[start:p.i]
		hidesClass := slices.ContainsFunc(skipped, func(t csToken) bool { return t.is("class") })
		if s.owner != nil || hidesClass || hidesProperty(skipped) {
			s.src.warn(diag.SourceSyntax, p.tokens[start].at, "cannot understand this declaration, so it is left out")
		}
	}
}

// skipRest skips to the end of a declaration.
func (p *csParser) skipRest() {
	for !p.done() && nesting(p.peek()) >= 0 && !p.accept(";") {
		t := p.peek()
		p.group()
		if t.is("=>") {
			p.until(";")
		} else if t.is("{") {
			return
		}
	}
}

func (p *csParser) body(s scope, depth int) bool {
	open := p.peek()
	if depth > maxDepth || !p.accept("{") {
		return false
	}
	p.members(s, depth+1)
	if !p.accept("}") {
		s.src.warn(diag.SourceSyntax, open.at, "this { is never closed")
	}
	return true
}

func (p *csParser) declaration(s *scope, depth int) bool {
	switch {
	case p.accept(";"):
		return true
	case s.owner == nil && (p.accept("using") || p.accept("global", "using")):
		p.accept("static")
		t, ok := p.typeRef(0)
		if p.accept("=") {
			s.usings.aliases[t.name], ok = p.typeRef(0)
		} else {
			s.usings.spaces = append(s.usings.spaces, t.name)
		}
		return ok && p.accept(";")
	case s.owner == nil && p.peek().is("[") && p.ahead(2).is(":") && (p.ahead(1).is("assembly") || p.ahead(1).is("module")):
		p.group()
		return true
	case p.accept("namespace"):
		t, ok := p.typeRef(0)
		inner := *s
		inner.path += t.name + "."
		if p.accept(";") {
			*s = inner
			return ok
		}
		return ok && p.body(inner, depth)
	}
	attrs := p.attributes()
	var mods []string
	for p.peek().kind == tokWord && slices.Contains(modifiers, p.peek().text) {
		mods = append(mods, p.next().text)
	}
	t := p.peek()
	isRecord := t.is("record") && p.ahead(1).isName()
	if t.is("class") || t.is("struct") || t.is("interface") || t.is("enum") || isRecord {
		return p.class(&class{scope: *s, attrs: attrs, modifiers: mods}, depth)
	}
	return s.owner != nil && p.member(*s, attrs, mods)
}

func (p *csParser) class(c *class, depth int) bool {
	c.keyword = p.next().text
	isRecord := c.keyword == "record"
	if isRecord {
		c.keyword = "class"
		if p.accept("struct") {
			c.keyword = "struct"
		}
		p.accept("class")
	}
	t, ok := p.typeRef(0)
	c.name, c.at = t.name, t.at
	if !ok {
		return false
	}
	for _, parameter := range t.args {
		c.parameters = append(c.parameters, parameter.name)
	}
	inner := scope{c.src, c.path + c.name + ".", c, c.usings}
	if p.peek().is("(") {
		primaryConstructor(inner, p.group(), isRecord)
	}
	for more := p.accept(":"); more; more = p.accept(",") {
		base, ok := p.typeRef(0)
		c.bases = append(c.bases, base)
		if !ok {
			return false
		}
	}
	p.until("{;")
	p.classes = append(p.classes, c)
	if c.keyword == "enum" && p.peek().is("{") {
		enumMembers(inner, p.group())
		return true
	}
	return p.accept(";") || p.body(inner, depth)
}

// primaryConstructor reads the parameters after a type's name. Those of a record are properties too.
func primaryConstructor(s scope, tokens []csToken, isRecord bool) {
	for c := (cursor{tokens: tokens}); !c.done(); c.accept(",") {
		m := &member{scope: s, public: true}
		for _, a := range c.attributes() {
			switch {
			case isRecord && (a.target == "property" || a.target == "field"):
				m.attrs = append(m.attrs, a)
			case slices.Contains(exposing, a.name):
				s.src.warn(diag.SourceProperty, a.at, "a constructor's parameter cannot be edited").
					Fix("declare a field or an auto-property, or in a record write [property: %s]", a.name)
			}
		}
		for slices.ContainsFunc([]string{"in", "ref", "out", "params", "scoped", "readonly"}, c.peek().is) {
			c.next()
		}
		typ, ok := c.typeRef(0)
		name := c.next()
		if c.accept("=") {
			m.init = c.until(",")
		}
		if !ok || !name.isName() || !c.done() && !c.peek().is(",") {
			s.src.warn(diag.SourceSyntax, s.owner.at, "cannot understand the parameters of %s", s.owner.name)
			return
		}
		if isRecord {
			m.typ, m.name, m.at = typ, name.text, name.at
			s.owner.members = append(s.owner.members, m)
			s.owner.positional = append(s.owner.positional, m)
		}
	}
}

func enumMembers(s scope, body []csToken) {
	var previous *member
	for _, part := range split(body) {
		c := cursor{tokens: part}
		attrs, name := c.attributes(), c.next()
		if !name.isName() || !c.done() && (!c.accept("=") || c.done()) {
			s.src.warn(diag.SourceSyntax, part[0].at, "cannot understand this value of %s, so it is left out",
				s.owner.name)
			continue
		}
		previous = &member{scope: s, name: name.text, at: name.at, attrs: attrs, init: part[c.i:], previous: previous}
		previous.constant, previous.compiled = true, true
		s.owner.members = append(s.owner.members, previous)
	}
}

func (p *csParser) member(s scope, attrs []attribute, mods []string) bool {
	has := func(modifier string) bool { return slices.Contains(mods, modifier) }
	method := func() bool {
		start := p.i
		if a := find(attrs, "ksEditable"); a != nil {
			s.src.warn(diag.SourceProperty, a.at, "only a field or a property can be edited").Fix("remove [ksEditable]")
		}
		p.skipRest()
		return !hidesProperty(p.tokens[start:p.i])
	}
	if t := p.peek(); t.is("~") || t.is("implicit") || t.is("explicit") || t.is("delegate") || has("event") || has("fixed") {
		return method()
	}
	typ, ok := p.typeRef(0)
	if ok && p.peek().is("(") {
		start := p.i
		understood := method()
		s.owner.assigned = append(s.owner.assigned, assignments(p.tokens[start:p.i])...)
		if !has("static") {
			s.owner.constructors = append(s.owner.constructors, p.tokens[start:p.i])
		}
		return understood
	}
	for ok && p.peek().isName() {
		if p.peek().is("operator") {
			return method()
		}
		name, _ := p.typeRef(0) // it may be dotted or generic
		if p.peek().is("(") || p.peek().is("[") {
			return method()
		}
		m := &member{
			scope:  s,
			name:   name.name,
			at:     name.at,
			typ:    typ,
			attrs:  attrs,
			public: has("public"),
			static: has("static") || has("const"),
		}
		m.compiled = has("const")
		m.constant = has("const") || m.static && has("readonly")
		if m.static {
			m.fixed = "it is static"
		}
		field := !p.peek().is("{")
		if !field {
			p.accessors(m)
		}
		if p.accept("=>") {
			m.fixed, m.constant, m.init = "it has no setter", m.static, p.until(";")
			m.computed = true
		} else if p.accept("=") {
			m.init, field = p.initializer(), true
		}
		if field && !p.peek().is(";") && !p.peek().is(",") || hidesProperty(m.init) {
			return false
		}
		s.owner.members = append(s.owner.members, m)
		if !p.accept(",") {
			return true
		}
	}
	return false
}

// exposing are the attributes that make a member editable.
var exposing = []string{"ksEditable", "ksUnityTag"}

// hidesProperty notices a declaration that ran on into the next, for want of a ; or a bracket.
func hidesProperty(tokens []csToken) bool {
	return slices.ContainsFunc(tokens, func(t csToken) bool {
		return t.kind == tokWord && slices.Contains(exposing, strings.TrimSuffix(t.text, "Attribute"))
	})
}

// initializer reads up to the next declarator. Other commas belong to type arguments.
func (p *csParser) initializer() []csToken {
	start := p.i
	for p.until(",;"); p.peek().is(","); p.until(",;") {
		if after := p.ahead(2); after.is("=") || after.is(";") || after.is(",") && !p.ahead(4).is(">") {
			break
		}
		p.next()
	}
	return p.tokens[start:p.i]
}

func (p *csParser) accessors(m *member) {
	c := cursor{tokens: p.group()}
	auto, setter := true, false
	for !c.done() {
		t := c.peek()
		auto, setter = auto && !t.is("{") && !t.is("=>"), setter || t.is("set") || t.is("init")
		c.group()
	}
	switch {
	case auto:
		m.constant = m.static && !setter
	case !setter:
		m.fixed = "it has no setter"
	default:
		m.fixed = "it is not an auto-property, so its default is unknown"
	}
}

// assignments returns the names that a constructor without parameters assigns to.
func assignments(tokens []csToken) (names []csToken) {
	if len(tokens) < 2 || !tokens[1].is(")") {
		return nil
	}
	for i := 2; i+2 < len(tokens); i++ {
		isMember := !tokens[i-1].isName() && (!tokens[i-1].is(".") || tokens[i-2].is("this"))
		if tokens[i].isName() && isMember && assigns(tokens[i+1], tokens[i+2]) {
			names = append(names, tokens[i])
		}
	}
	return names
}

// assigns reports whether the two tokens after a name change it.
func assigns(first, second csToken) bool {
	if first.is("=") {
		return !second.is("=")
	}
	isStep := (first.is("+") || first.is("-")) && second.is(first.text)
	return isStep || first.kind == tokMark && strings.ContainsAny(first.text, "+-*/%|&^") && second.is("=")
}

func find(attrs []attribute, names ...string) *attribute {
	if i := slices.IndexFunc(attrs, func(a attribute) bool { return slices.Contains(names, a.name) }); i >= 0 {
		return &attrs[i]
	}
	return nil
}
