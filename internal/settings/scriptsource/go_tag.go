package scriptsource

import (
	"cmp"
	"go/ast"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
)

// option is a directive, or one part of a tag.
type option struct {
	name, value string
	at          tree.Pos
}

func (o option) flag() tree.Node {
	if o.value == "" || o.value == "true" || o.value == "false" {
		return boolAt(o.at, o.value != "false")
	}
	return stringAt(o.at, o.value)
}

// text is the value without its single quotes.
func (o option) text() tree.Node {
	s := o.value
	if len(s) >= 2 && s[0] == '\'' && s[len(s)-1] == '\'' {
		s = strings.ReplaceAll(s[1:len(s)-1], "''", "'")
	}
	return stringAt(o.at, s)
}

func ksTag(field *ast.Field) (string, bool) {
	if field.Tag == nil {
		return "", false
	}
	all, _ := strconv.Unquote(field.Tag.Value)
	tag, ok := reflect.StructTag(all).Lookup("ks")
	return tag, ok && tag != "-"
}

// splitTag cuts at the commas outside brackets and quotes. A quote opens only at
// the start of a value, so that an apostrophe needs no care.
func splitTag(tag string) (parts []string) {
	start, depth, quoted := 0, 0, false
	for i := 0; i < len(tag); i++ {
		switch c := tag[i]; {
		case quoted && strings.HasPrefix(tag[i:], "''"):
			i++
		case c == '\'':
			quoted = !quoted && i > 0 && (tag[i-1] == '=' || depth > 0)
		case quoted:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		case c == ',' && depth <= 0:
			parts, start = append(parts, tag[start:i]), i+1
		}
	}
	return append(parts, tag[start:])
}

var optionNames = []string{
	"default", "displayName", "range", "readOnly", "required", "resourceRange", "shared", "tooltip", "type", "warning",
}

func (p *goProgram) property(t *goType, field *ast.Field, name *ast.Ident, tag string) (key string, n tree.Node, ok bool) {
	n = mapAt(t.at(name.Pos()))
	var initial *option
	for i, part := range splitTag(tag) {
		o := option{at: t.at(field.Tag.Pos())}
		o.at.Column += int32(utf8.RuneCountInString(field.Tag.Value[:max(strings.Index(field.Tag.Value, part), 0)]))
		var valued bool
		o.name, o.value, valued = strings.Cut(strings.TrimSpace(part), "=")
		if i == 0 && !valued {
			key = o.name
			continue
		}
		switch o.name {
		case "default":
			initial = &o
		case "type", "displayName", "tooltip", "warning":
			set(&n, o.name, o.text())
		case "readOnly", "required", "shared":
			set(&n, o.name, o.flag())
		case "range", "resourceRange":
			list := listAt(o.at)
			for i, end := range strings.Split(o.value, ":") {
				list.Items = append(list.Items,
					t.yaml(option{o.name, cmp.Or(end, [...]string{"-.inf", ".inf"}[min(i, 1)]), o.at}))
			}
			set(&n, o.name, list)
		default:
			t.warn(diag.SourceAttribute, o.at, "unknown option %q", o.name).
				Fix("%s", text.Suggest(o.name, optionNames, ""))
		}
	}
	if n.Get("type") == nil {
		typeName, err := p.typeName(t.goFile, field.Type, 0)
		if err != nil {
			t.warn(diag.SourceProperty, t.at(field.Type.Pos()), "%s.%s is left out: %v", t.name, name.Name, err).
				Fix("add the file that declares the type to scriptSources, or name a type with type= in the tag")
			return "", n, false
		}
		set(&n, "type", stringAt(t.at(field.Type.Pos()), typeName))
	}
	if initial != nil {
		typeName := n.Get("type").Text
		if typeName == "string" || typeName == "color" && strings.HasPrefix(initial.value, "#") {
			set(&n, "default", initial.text())
		} else if v := t.yaml(*initial); v.Kind != tree.Null {
			set(&n, "default", v)
		}
	}
	return cmp.Or(key, name.Name), n, true
}

// yaml reads an option's value as the project file would.
func (f *goFile) yaml(o option) tree.Node {
	var problems diag.List
	doc := tree.ParseYAML(f.File, []byte(o.value), &problems)
	if doc == nil || len(problems) > 0 || doc.Root.Kind == tree.Null && o.value != "null" {
		f.warn(diag.SourceValue, o.at, "cannot understand %s=%s", o.name, o.value).
			Fix("write the value as in YAML, such as 1.5, RED_KEY or [0, 1, 0]")
		return tree.Node{At: o.at}
	}
	return moved(doc.Root, o.at)
}
