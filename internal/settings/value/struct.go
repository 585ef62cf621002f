package value

import (
	"fmt"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/tree"
)

// FieldNames returns the names of a Struct's fields.
func (t *Type) FieldNames() []string {
	names := make([]string, len(t.Fields))
	for i := range t.Fields {
		names[i] = t.Fields[i].Name
	}
	return names
}

// Field returns the index of a Struct's field, or -1.
func (t *Type) Field(name string) int {
	for i := range t.Fields {
		if t.Fields[i].Name == name {
			return i
		}
	}
	return -1
}

// WithDefaults returns a Struct whose fields default to those of the decoded value v,
// so that setting part of a property keeps the rest. It returns other types as they are.
func (t *Type) WithDefaults(v any) *Type {
	values, ok := v.([]any)
	if t.Kind != Struct || !ok {
		return t
	}
	out := *t
	out.Fields = slices.Clone(t.Fields)
	for i := range out.Fields {
		f := &out.Fields[i]
		f.Type, f.Default = f.Type.WithDefaults(values[i]), values[i]
	}
	return &out
}

func (d *decoder) record(t *Type, n *tree.Node) []any {
	members := Unquote(n)
	if members.Kind != tree.Map && members.Kind != tree.Null {
		d.refuse(diag.BadValue, t, n, "")
		return nil
	}
	out, misspelled := make([]any, len(t.Fields)), false
	for i := range members.Items {
		item := &members.Items[i]
		if f := t.Field(item.Key); f >= 0 {
			out[f] = d.decode(t.Fields[f].Type, item)
			if t.Fields[f].ReadOnly {
				d.add(diag.ReadOnly, item, item.Key+" is read-only", "")
			}
		} else {
			misspelled = true
			hint := text.Suggest(item.Key, t.FieldNames(), "remove it, since the struct has no fields")
			d.add(diag.UnknownKey, item, fmt.Sprintf("unknown key %q", item.Key), hint)
		}
	}
	for i := range t.Fields {
		if f := &t.Fields[i]; out[i] == nil {
			out[i] = f.Default
			if f.Required && !misspelled {
				d.add(diag.MissingKey, n, f.Name+" is missing", "give it "+f.Type.String())
			}
		}
	}
	return out
}

func (t *Type) formatStruct(values []any) string {
	var parts []string
	for i, v := range values {
		if v != nil {
			parts = append(parts, t.Fields[i].Name+": "+t.Fields[i].Type.formatInside(v))
		}
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

// Plain returns a setting's decoded value as encoding/json should write it.
func (t *Type) Plain(v any) any {
	switch v := v.(type) {
	case *Member:
		return v.Name
	case []any:
		if t.Kind != Struct {
			items := make([]any, len(v))
			for i := range v {
				items[i] = t.Elem.Plain(v[i])
			}
			return items
		}
		members := map[string]any{}
		for i := range v {
			if v[i] != nil {
				members[t.Fields[i].Name] = t.Fields[i].Type.Plain(v[i])
			}
		}
		return members
	}
	return v
}
