package scriptsource

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
)

// program is every C# type, by its simple name.
type program struct {
	classes []*class
	byName  map[string][]*class
	library *source // of libraryTypes
}

func newProgram(sources []*source) *program {
	p := &program{byName: map[string][]*class{}, library: newSource("", libraryTypes, new(diag.List))}
	for _, src := range sources {
		for _, c := range parseCSharp(src) {
			p.add(c)
		}
	}
	for _, c := range parseCSharp(p.library) {
		if p.byName[c.name] == nil { // a project may declare its own
			p.add(c)
		}
	}
	return p
}

func (p *program) add(c *class) {
	whole := p.whole(c)
	if whole == c {
		c.byName = map[string]*member{}
		p.classes = append(p.classes, c)
		p.byName[c.name] = append(p.byName[c.name], c)
	}
	whole.parts = append(whole.parts, c)
	c.byName = whole.byName
	for _, m := range c.members {
		c.byName[m.name] = m
	}
}

// whole returns the first part of a class, which stands for all of them.
func (p *program) whole(c *class) *class {
	if i := slices.IndexFunc(p.byName[c.name], c.continues); i >= 0 {
		return p.byName[c.name][i]
	}
	return c
}

func (c *class) continues(first *class) bool {
	return c.path == first.path && len(c.parameters) == len(first.parameters) &&
		slices.Contains(c.modifiers, "partial") && slices.Contains(first.modifiers, "partial")
}

// unalias replaces a name that a using directive defines.
func (s scope) unalias(t csType) csType {
	head, rest, dotted := strings.Cut(t.name, ".")
	alias, ok := s.usings.aliases[head]
	switch {
	case ok && dotted:
		t.name = alias.name + "." + rest
	case ok:
		t.name, t.args, t.ranks = alias.name, alias.args, slices.Concat(t.ranks, alias.ranks)
	}
	return t
}

// lookup finds a type: in the enclosing scopes from the inside out, then through
// using directives, then anywhere, since global usings may be in files we lack.
func (p *program) lookup(s scope, t csType) *class {
	t = s.unalias(t)
	var best *class
	bestRank := 0
	for _, c := range p.byName[t.simple()] {
		prefix, ok := strings.CutSuffix(c.path+c.name, t.name)
		rank := 1
		switch {
		case !ok || prefix != "" && !strings.HasSuffix(prefix, ".") || len(c.parameters) != len(t.args):
			continue
		case strings.HasPrefix(s.path, prefix):
			rank = 3 + len(prefix)
		case slices.Contains(s.usings.spaces, strings.TrimSuffix(prefix, ".")):
			rank = 2
		}
		if rank > bestRank {
			best, bestRank = c, rank
		}
	}
	return best
}

var scriptKinds = map[string]string{
	"ksServerEntityScript": "entity", "ksServerRoomScript": "room", "ksServerPlayerScript": "player",
	"ksScriptAsset": "asset", "ksPlayerController": "controller",
}

// base returns the class that c derives from, or else its kind of script, or else
// the base that is in none of the files.
func (p *program) base(c *class) (base *class, kind string, missing *csType) {
	for _, part := range c.parts {
		if len(part.bases) == 0 || c.keyword != "class" {
			continue
		}
		t := part.unalias(part.bases[0])
		if kind := scriptKinds[t.simple()]; kind != "" {
			return nil, kind, nil
		}
		found, name := p.lookup(part.scope, part.bases[0]), t.simple()
		if found != nil && found.keyword == "class" {
			return found, "", nil
		}
		isInterface := len(name) > 1 && name[0] == 'I' && 'A' <= name[1] && name[1] <= 'Z'
		if found == nil && !isInterface && name != "object" {
			missing = &t
		}
	}
	return nil, "", missing
}

// lineage returns c and its bases, and the kind of script that they are, if any.
func (p *program) lineage(c *class) (line []*class, kind string) {
	for c != nil && len(line) < maxDepth && !slices.Contains(line, c) {
		line = append(line, c)
		c, kind, _ = p.base(c)
	}
	return line, kind
}

// constant finds the member that a dotted name stands for.
func (p *program) constant(s scope, name string) *member {
	var owners []*class
	if i := strings.LastIndexByte(name, '.'); i >= 0 {
		owners, name = append(owners, p.lookup(s, csType{name: name[:i]})), name[i+1:]
	} else {
		for c := s.owner; c != nil; c = c.owner {
			owners = append(owners, c)
		}
		for _, static := range s.usings.spaces {
			owners = append(owners, p.lookup(s, csType{name: static}))
		}
	}
	for _, owner := range owners {
		if owner == nil {
			continue
		}
		line, _ := p.lineage(p.whole(owner))
		for _, c := range line {
			if m := c.byName[name]; m != nil {
				return m
			}
		}
	}
	return nil
}

var builtinTypes = map[string]string{
	"bool": "bool", "Boolean": "bool", "string": "string", "String": "string",
	"sbyte": "int8", "SByte": "int8", "short": "int16", "Int16": "int16",
	"int": "int", "Int32": "int", "long": "int64", "Int64": "int64",
	"byte": "uint8", "Byte": "uint8", "ushort": "uint16", "UInt16": "uint16",
	"uint": "uint32", "UInt32": "uint32", "ulong": "uint64", "UInt64": "uint64",
	"char": "uint16", "Char": "uint16", "float": "float", "Single": "float", "double": "double", "Double": "double",
	"ksVector2": "vec2", "ksVector3": "vec3", "ksQuaternion": "quaternion", "ksColor": "color", "ksMultiType": "multi",
	"Vector2": "vec2", "Vector3": "vec3", "Quaternion": "quaternion", "Color": "color",
	"ksBool2": "bool2", "ksBool3": "bool3", "ksBool4": "bool4",
	"ksVector2Bool": "bool2", "ksVector3Bool": "bool3", "ksVector4Bool": "bool4",
	"ksIServerEntity": "entity", "ksServerEntity": "entity", "ksIEntity": "entity", "ksEntity": "entity",
	"ksPrefab": "prefab", "ksEntityPrefab": "prefab", "ksScriptAsset": "asset", "ksPlayerController": "asset",
}

var listTypes = []string{"List", "IList", "IReadOnlyList", "ICollection", "IReadOnlyCollection", "IEnumerable"}

// resolve says what a type is: a list of elem, a class from the sources, or a
// built-in type by its published name. All are empty for any other type.
func (p *program) resolve(s scope, t csType) (elem *csType, c *class, builtin string) {
	full := s.unalias(t)
	switch {
	case len(full.ranks) > 0:
		if full.ranks[0] > 1 {
			return nil, nil, ""
		}
		full.ranks = full.ranks[1:]
		return &full, nil, ""
	case len(full.args) == 1 && slices.Contains(listTypes, full.simple()):
		return &full.args[0], nil, ""
	case len(full.args) == 1 && full.simple() == "Nullable":
		full = full.args[0]
		t = full
	}
	c = p.lookup(s, t)
	if c != nil && !strings.HasPrefix(c.name, "ks") {
		return nil, c, ""
	}
	builtin = builtinTypes[full.simple()]
	if builtin != "" {
		c = nil
	}
	return nil, c, builtin
}
