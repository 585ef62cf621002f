// Package jsonschema makes JSON Schemas: of the project file and the sidecar from
// the key table, and of the published scene from the types of sceneconfig.
package jsonschema

import (
	"encoding/json"
	"regexp"
	"strconv"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
)

// Draft 7 is the newest that all common editors read in full.
const draft = "http://json-schema.org/draft-07/schema#"

// Schema is a JSON Schema, ready for encoding/json.
type Schema map[string]any

func ref(name string) Schema { return Schema{"$ref": "#/$defs/" + name} }

func typed(names ...string) Schema {
	if len(names) == 1 {
		return Schema{"type": names[0]}
	}
	return Schema{"type": names}
}

func anyOf(forms ...Schema) Schema { return Schema{"anyOf": forms} }

func matching(pattern string) Schema { return Schema{"type": "string", "pattern": pattern} }

func tuple(item Schema, least, most int) Schema {
	return Schema{"type": "array", "items": item, "minItems": least, "maxItems": most}
}

func closed(properties Schema) Schema {
	return Schema{"type": "object", "properties": properties, "additionalProperties": false}
}

type generator struct {
	declared keys.Declared
	defs     Schema
	names    map[string]string // of definitions, by content
	keys     map[*keys.Key]Schema
	structs  map[*value.Type]Schema
}

// Settings returns the schema of a file with the keys of root. With declared
// nil there is no project, and any script is allowed.
func Settings(root *keys.Key, declared keys.Declared) Schema {
	g := &generator{declared, Schema{}, map[string]string{}, map[*keys.Key]Schema{}, map[*value.Type]Schema{}}
	s := g.members(root)
	s["$schema"], s["description"], s["$defs"] = draft, root.Help, g.defs
	return s
}

var unsafeInURL = regexp.MustCompile(`[^\w.]`)

// define returns a reference to s. Equal schemas share a definition.
func (g *generator) define(name string, s Schema) Schema {
	content, _ := json.Marshal(s) // its numbers are finite
	if g.names[string(content)] == "" {
		name = unsafeInURL.ReplaceAllString(name, "_")
		free := name
		for n := 2; g.defs[free] != nil; n++ {
			free = name + "-" + strconv.Itoa(n)
		}
		g.names[string(content)], g.defs[free] = free, s
	}
	return ref(g.names[string(content)])
}

// key returns a reference to the schema of a key's value.
func (g *generator) key(k *keys.Key) Schema {
	if g.keys[k] != nil {
		return g.keys[k]
	}
	var s Schema
	help := k.Help
	switch {
	case k.Record != nil:
		s = g.section(k)
	case k.Type != nil:
		s = g.setting(k)
		if k.Type.Kind != value.Raw {
			help += " Takes " + k.Type.String() + "."
		}
	default:
		s = g.group(k)
	}
	if k.Field != nil && k.Field.Warning != "" {
		help += " Warning: " + k.Field.Warning
	}
	if help != "" {
		s["description"] = strings.TrimSpace(help)
	}
	name := k.Path
	if name == "" {
		name = "record"
	}
	g.keys[k] = g.define(name, s)
	return g.keys[k]
}

func (g *generator) section(k *keys.Key) Schema {
	switch record := g.key(k.Record); k.Shape {
	case keys.Listed:
		return Schema{"type": []string{"array", "null"}, "items": record}
	case keys.Named:
		return Schema{"type": []string{"object", "null"}, "additionalProperties": record}
	default:
		return Schema{"allOf": []Schema{record}}
	}
}

func (g *generator) setting(k *keys.Key) Schema {
	s := g.value(k.Type)
	if s["$ref"] != nil { // draft 7 ignores what stands beside a reference
		s = Schema{"allOf": []Schema{s}}
	}
	switch k {
	case keys.FilterGroup, keys.FilterCollide, keys.FilterNotify:
		s = Schema{"type": []string{"array", "string", "integer", "null"}, "examples": []string{"all", "none"}}
	case keys.EnumValues:
		s = typed("array", "object")
	case keys.PropertyRange:
		s = tuple(Schema{}, 2, 2)
	case keys.PropertyType:
		s["examples"] = value.BuiltinNames()
	}
	if k.Default != nil {
		s["default"] = plain(k.Type, k.Default)
	}
	return s
}

func (g *generator) group(k *keys.Key) Schema {
	members := g.members(k)
	switch {
	case k.Open:
		members = g.define(k.Path+".members", members)
		name := typed("string")
		if g.declared != nil {
			var names, patterns []string
			for _, script := range g.declared.Members(k).Children {
				names = append(names, script.Name)
				patterns = append(patterns, regexp.QuoteMeta(script.Name))
			}
			name = matching(`^[, ]*((` + strings.Join(patterns, "|") + `)([, ]+|$))*$`)
			if names != nil {
				name["examples"] = names
			}
		}
		return anyOf(members, name, Schema{"type": "array", "items": anyOf(members, name)})
	case k.Short != nil && k.Short.Attaches:
		return anyOf(members, g.value(k.Short.Type), Schema{"const": ""})
	case k.Short != nil:
		return anyOf(members, g.key(k.Short))
	}
	return members
}

// members returns the schema of a group as a map, whose keys may be dotted.
func (g *generator) members(k *keys.Key) Schema {
	m := memberMap{g, Schema{}, Schema{}}
	m.add(k, "", "", true)
	s := closed(m.plain)
	s["type"] = []string{"object", "null"}
	if len(m.patterns) > 0 {
		s["patternProperties"] = m.patterns
	}
	return s
}

type memberMap struct {
	*generator
	plain, patterns Schema
}

// add lists every key below k. They start with path, or, unless fixed, with what pattern matches.
func (m memberMap) add(k *keys.Key, path, pattern string, fixed bool) {
	switch {
	case k.Open && m.declared == nil:
		m.patterns["^"+pattern+".+$"] = Schema{}
	case k.Each != nil && k.Each.Type != nil:
		m.patterns["^"+pattern+".+$"] = m.key(k.Each)
	case k.Each != nil:
		m.patterns["^"+pattern+"[^.]+$"] = m.key(k.Each)
		m.add(k.Each, "", pattern+`[^.]+\.`, false)
	}
	for _, c := range m.declared.Members(k).Children {
		switch {
		case c.Field != nil && c.Field.ReadOnly:
			continue
		case fixed:
			m.plain[path+c.Name] = m.key(c)
		default:
			m.patterns["^"+pattern+regexp.QuoteMeta(c.Name)+"$"] = m.key(c)
		}
		m.add(c, path+c.Name+".", pattern+regexp.QuoteMeta(c.Name)+`\.`, fixed)
	}
}
