package edit

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/value"
)

// takesText reports whether what is typed for a value is the value, and no YAML.
func takesText(t *value.Type) bool {
	switch t.Kind {
	case value.String, value.EntityRef, value.PrefabRef, value.AssetRef, value.ClipRef:
		return true
	}
	return false
}

// parseValue reads typed text as YAML on one line. Where a type takes text, the text is the value.
func parseValue(t *value.Type, typed string) (*yaml.Node, error) {
	if takesText(t) {
		return scalar(typed), nil
	}
	trimmed := strings.TrimSpace(typed)
	isBracketed := trimmed != "" && strings.ContainsAny(trimmed[:1], `[{"`)
	if !isBracketed && strings.ContainsAny(trimmed, "#:&*!|>%@`\n") {
		return scalar(trimmed), nil
	}
	return parseYAML(trimmed)
}

func parseYAML(typed string) (*yaml.Node, error) {
	var doc yaml.Node
	if parse([]byte(typed)) == nil || yaml.Unmarshal([]byte(typed), &doc) != nil {
		return nil, fmt.Errorf("%q is not complete; check its brackets and quotes", typed)
	}
	if len(doc.Content) == 0 {
		return null(), nil
	}
	return doc.Content[0], nil
}

// Decode returns the value that typed text stands for.
func Decode(t *value.Type, typed string) (any, error) {
	n, err := parseValue(t, typed)
	if err != nil {
		return nil, err
	}
	list := parse([]byte("[" + oneLine(n) + "]"))
	if list == nil || len(list.Items) != 1 {
		return nil, fmt.Errorf("expected %s", t)
	}
	v, problems := t.Decode(&list.Items[0])
	if v == nil && len(problems) > 0 {
		return nil, errors.New(strings.TrimSuffix(problems[0].Message+"; "+problems[0].Hint, "; "))
	}
	return v, nil
}

// Spell returns what to type for a decoded value. Unlike Type.Format it loses no digit, and has the names of enums.
func Spell(t *value.Type, v any) string {
	if takesText(t) || v == nil {
		return t.Format(v)
	}
	return oneLine(spelled(t, v))
}

func spelled(t *value.Type, v any) *yaml.Node {
	plain := func(s string) *yaml.Node { return &yaml.Node{Kind: yaml.ScalarNode, Value: s} }
	list := &yaml.Node{Kind: yaml.SequenceNode}
	switch v := v.(type) {
	case nil:
		return null()
	case string:
		return quotable(v)
	case *value.Member:
		return quotable(v.Name)
	case value.Ref:
		return quotable(cmp.Or(v.Relative, v.Target))
	case float64:
		return plain(spellNumber(v))
	case []float64:
		for _, x := range v {
			list.Content = append(list.Content, plain(spellNumber(x)))
		}
	case []bool:
		for _, is := range v {
			list.Content = append(list.Content, plain(strconv.FormatBool(is)))
		}
	case value.Tagged:
		if v.Type == nil {
			return null()
		}
		return mapping(scalar("type"), scalar(v.Type.Name), scalar("value"), spelled(v.Type, v.Value))
	case []any:
		return spelledParts(t, v)
	case int64:
		if t.Kind == value.Flags {
			return spelledFlags(t.Enum, v)
		}
		return plain(fmt.Sprint(v))
	default:
		return plain(fmt.Sprint(v))
	}
	return list
}

// spellNumber writes 0.1 for the float32 that is nearest to it.
func spellNumber(x float64) string {
	if float64(float32(x)) == x {
		return strconv.FormatFloat(x, 'f', -1, 32)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

func spelledFlags(e *value.EnumType, bits int64) *yaml.Node {
	list, rest := &yaml.Node{Kind: yaml.SequenceNode}, bits
	for _, bit := range e.Bits() {
		if rest&bit.Value != 0 {
			list.Content = append(list.Content, quotable(bit.Name))
			rest &^= bit.Value
		}
	}
	switch whole := e.ByValue(bits); {
	case rest == 0:
		return list
	case whole != nil:
		return quotable(whole.Name)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint(bits)}
}

func spelledParts(t *value.Type, parts []any) *yaml.Node {
	if t.Kind != value.Struct {
		list := &yaml.Node{Kind: yaml.SequenceNode}
		for _, part := range parts {
			list.Content = append(list.Content, spelled(t.Elem, part))
		}
		return list
	}
	m := mapping()
	for i, field := range t.Fields {
		if parts[i] == nil || field.ReadOnly {
			continue
		}
		// A field that is left out goes on following its default.
		v := spelled(field.Type, parts[i])
		if field.Required || !same(v, spelled(field.Type, field.Default)) {
			m.Content = append(m.Content, scalar(field.Name), v)
		}
	}
	return m
}
