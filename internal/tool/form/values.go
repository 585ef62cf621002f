package form

import (
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/tool/explain"
)

// values returns those of some rows by key. The subject's own have places that start with a pointer.
func values(rows []explain.Row, own string) map[string]Value {
	out := map[string]Value{}
	for _, row := range rows {
		v := Value{Value: written(row.Type, row.Value), Source: row.From, Overridden: row.Layer == keys.FromSidecar}
		if row.Value == nil && row.Text != "" { // it follows from other settings
			v.Value = row.Text
		}
		if row.Place.Line > 0 {
			v.Source += ", " + sourceLine(row.Place)
		}
		for _, source := range slices.Concat([]explain.Source{row.Source}, row.Overrode) {
			pointer, isOwn := strings.CutPrefix(source.Place.Pointer, own)
			if isOwn && source.Layer == keys.FromExtras && v.Written == nil {
				v.Written = splitPointer(pointer)
			}
		}
		if row.Layer == keys.FromExtras && v.Written == nil {
			v.Source = "prefab"
		}
		if row.Value != nil {
			row.Type.Refs(row.Value, func(t *value.Type, ref value.Ref) {
				if t.Kind == value.EntityRef && !ref.Object && ref.Relative == "" && ref.Target != "" {
					v.References = append(v.References, ref.Target)
				}
			})
		}
		out[row.Path] = v
	}
	return out
}

var unescape = strings.NewReplacer("~1", "/", "~0", "~")

func splitPointer(pointer string) (steps []string) {
	for step := range strings.SplitSeq(pointer, "/") {
		steps = append(steps, unescape.Replace(step))
	}
	return steps
}

// written returns a decoded value as extras would have it.
func written(t *value.Type, v any) any {
	switch v := v.(type) {
	case *value.Member:
		return v.Name
	case value.Ref:
		return writtenRef(v)
	case value.Tagged:
		if v.Type == nil {
			return nil
		}
		return map[string]any{"type": v.Type.Name, "value": written(v.Type, v.Value)}
	case uint64:
		return strconv.FormatUint(v, 10)
	case int64:
		return writtenInteger(t, v)
	case []any:
		return writtenParts(t, v)
	}
	return v
}

func writtenRef(ref value.Ref) any {
	switch {
	case ref.Object:
		return map[string]any{"name": value.Unquote(ref.Node).Get("name").Text, "type": "Object"}
	case ref.Relative != "":
		return ref.Relative
	}
	return ref.Target
}

func writtenInteger(t *value.Type, n int64) any {
	if t.Kind != value.Flags {
		if t.Bits == 64 {
			return strconv.FormatInt(n, 10)
		}
		return n
	}
	names := []string{}
	for _, bit := range t.Enum.Bits() {
		if n&bit.Value != 0 {
			names = append(names, bit.Name)
		}
	}
	return names
}

func writtenParts(t *value.Type, parts []any) any {
	if t.Kind != value.Struct {
		items := make([]any, len(parts))
		for i, part := range parts {
			items[i] = written(t.Elem, part)
		}
		return items
	}
	members := map[string]any{}
	for i, field := range t.Fields {
		if parts[i] != nil && !field.ReadOnly {
			members[field.Name] = written(field.Type, parts[i])
		}
	}
	return members
}
