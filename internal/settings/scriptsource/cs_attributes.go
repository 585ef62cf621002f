package scriptsource

import (
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
)

// propertyKeys maps attributes to the keys of a property.
var propertyKeys = map[string]string{
	"Range": "range", "ksRange": "range", "Min": "min", "ksMin": "min",
	"Max": "max", "ksMax": "max", "ksResourceRange": "resourceRange",
	"ksDisplayName": "displayName", "DisplayName": "displayName", "InspectorName": "displayName",
	"Tooltip": "tooltip", "ksTooltip": "tooltip", "ksWarning": "warning",
	"ksReadOnly": "readOnly", "ReadOnly": "readOnly",
	"ksRequired": "required", "Required": "required", "ksSharedData": "shared",
	"ksPrefab": "type", "ksClip": "type", "ksPath": "type",
}

// referenceTypes has the type that each of those attributes gives a property.
var referenceTypes = map[string]string{"ksPrefab": "prefab", "ksClip": "clip", "ksPath": "curve"}

var ourAttributes = strings.Fields(`ksClip ksDisplayName ksEditable ksHideFromOwnership ksMax ksMin ksPath ksPrefab
	ksRange ksReadOnly ksRequireComponent ksRequired ksResourceRange ksSharedData ksTooltip ksUnityTag ksWarning`)

// expand adds the attributes that ksUnityTag strings hold, and reports near misses.
func (p *program) expand(s scope, attrs []attribute) []attribute {
	all := slices.Clone(attrs)
	for _, a := range attrs {
		if a.name != "ksUnityTag" {
			continue
		}
		tags, _ := p.arguments(s, a, tree.String, 1, 16)
		for _, tag := range tags {
			if !strings.HasPrefix(strings.TrimSpace(tag.Text), "[") {
				tag.Text = "[" + tag.Text + "]"
			}
			var problems diag.List
			c := cursor{tokens: lex(newSource("", "", &problems), tag.Text, tag.At)}
			for i := range c.tokens {
				c.tokens[i].at = tag.At
			}
			all = append(all, c.attributes()...)
			if len(problems) > 0 || !c.done() {
				s.src.warn(diag.SourceSyntax, tag.At, "cannot understand the attributes in this string")
			}
		}
	}
	return all
}

// checkSpelling reports attributes that are a slip away from one of ours.
func checkSpelling(src *source, attrs []attribute) {
	for _, a := range attrs {
		if !strings.HasPrefix(strings.ToLower(a.name), "ks") {
			continue
		}
		if near, ok := text.Nearest(a.name, ourAttributes); ok && near != a.name && len(a.name) > len("ksMax") {
			src.warn(diag.SourceAttribute, a.at, "unknown attribute %s", a.name).Fix("did you mean %q?", near)
		}
	}
}

// arguments works out an attribute's arguments of one kind, of which there are least to most.
func (p *program) arguments(s scope, a attribute, kind tree.Kind, least, most int) ([]tree.Node, bool) {
	var nodes []tree.Node
	var err error
	for _, arg := range a.args {
		name, tokens := label(arg)
		v, problem := evaluator{scope: s, program: p}.evaluate(tokens, csType{})
		switch n := v.tree(tokens[0].at); {
		case problem == nil && n.Kind == kind && len(nodes) < most:
			nodes = append(nodes, n)
			if name == "min" { // named arguments come in any order
				nodes[0], nodes[len(nodes)-1] = n, nodes[0]
			}
		case len(nodes) < least || name == "" && nodes == nil:
			err = problem
		}
	}
	if err == nil && len(nodes) < least {
		err = fmt.Errorf("it takes %s",
			text.Count(least, map[tree.Kind]string{tree.Number: "number", tree.String: "string"}[kind]))
	}
	if err != nil {
		s.src.warn(diag.SourceValue, a.at, "[%s] is ignored: %v", a.name, err)
		return nil, false
	}
	return nodes, true
}

// flag reads an attribute that is true unless its argument says otherwise.
func (p *program) flag(s scope, a attribute) tree.Node {
	if args, _ := p.arguments(s, a, tree.Bool, 0, 1); len(args) > 0 {
		return args[0]
	}
	return boolAt(a.at, true)
}

func (p *program) annotate(property *tree.Node, s scope, attrs []attribute) {
	for _, a := range attrs {
		switch key := propertyKeys[a.name]; key {
		case "range":
			if args, ok := p.arguments(s, a, tree.Number, 2, 2); ok {
				set(property, key, listAt(a.at, args...))
			}
		case "min", "max":
			if args, ok := p.arguments(s, a, tree.Number, 1, 1); ok {
				if property.Get("range") == nil {
					set(property, "range", listAt(a.at, numberAt(a.at, "-.inf"), numberAt(a.at, ".inf")))
				}
				property.Get("range").Items[slices.Index([]string{"min", "max"}, key)] = args[0]
			}
		case "resourceRange":
			if args, ok := p.arguments(s, a, tree.Number, 4, 4); ok {
				set(property, key, listAt(a.at, args...))
			}
		case "displayName", "tooltip", "warning":
			if args, ok := p.arguments(s, a, tree.String, 1, 1); ok {
				set(property, key, args[0])
			}
		case "readOnly", "required", "shared":
			set(property, key, p.flag(s, a))
		case "type":
			t := property.Get(key)
			t.Text = referenceTypes[a.name] + strings.Repeat("[]", strings.Count(t.Text, "[]"))
		}
	}
}

func (p *program) annotateScript(script *tree.Node, part *class, at func(tree.Pos) tree.Pos) {
	for _, a := range p.expand(part.scope, part.attrs) {
		switch strings.TrimPrefix(a.name, "ks") {
		case "SharedData":
			set(script, "shared", moved(p.flag(part.scope, a), at(a.at)))
		case "HideFromOwnership", "HideFromOwnershipManager", "HideFromOwnershipScriptManager":
			set(script, "hideFromOwnership", moved(p.flag(part.scope, a), at(a.at)))
		case "RequireComponent", "RequireScript":
			for _, arg := range a.args {
				c := cursor{tokens: arg}
				c.accept("typeof", "(")
				t, ok := c.typeRef(0)
				if !ok || !c.accept(")") {
					part.src.warn(diag.SourceValue, arg[0].at, "[%s] takes typeof(Script)", a.name).
						Fix("name the script with typeof")
					continue
				}
				looksOurs := strings.HasPrefix(t.simple(), "ks") || a.name == "RequireComponent"
				if p.lookup(part.scope, t) == nil && looksOurs {
					continue // a component of the engine, such as a rigid body
				}
				if script.Get("requires") == nil {
					set(script, "requires", listAt(at(a.at)))
				}
				list := script.Get("requires")
				list.Items = append(list.Items, stringAt(at(t.at), part.unalias(t).simple()))
			}
		}
	}
}

// inheritsSharing reports what the nearest base with [ksSharedData] says. In C# the attribute
// passes to derived classes, where the key `shared` covers only what one script declares.
func (p *program) inheritsSharing(c *class) bool {
	line, _ := p.lineage(c)
	for _, base := range line[1:] {
		for _, part := range base.parts {
			quiet := part.scope // the base reports its own attributes
			quiet.src = newSource("", "", new(diag.List))
			if a := find(p.expand(quiet, part.attrs), "ksSharedData", "SharedData"); a != nil {
				return p.flag(quiet, *a).Text == "true"
			}
		}
	}
	return false
}
