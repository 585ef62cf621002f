package assemble

import (
	"strconv"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/sys/jsonline"
	"ksbuild/sceneconfig"
)

// declarations publishes the project's script types and enums. All are listed,
// used or not, since a server may attach any of them at run time.
func (a *assembler) declarations(registry *scripts.Registry) {
	declare := func(t *value.Type, kind, base string) {
		out := sceneconfig.ScriptType{Name: t.Name, Kind: kind, Base: base}
		for _, f := range t.Fields {
			out.Properties = append(out.Properties, sceneconfig.Property{Name: f.Name, Type: f.Type.Name, Shared: f.Shared})
		}
		a.out.ScriptTypes = append(a.out.ScriptTypes, out)
	}
	for _, s := range registry.Scripts {
		base := ""
		if s.Base != nil {
			base = s.Base.Name
		}
		declare(&s.Type, s.Kind, base)
	}
	for _, t := range registry.Structs {
		declare(t, "struct", "")
	}
	for _, t := range registry.Enums {
		e := sceneconfig.Enum{Name: t.Name, Flags: t.Kind == value.Flags}
		for _, m := range t.Enum.Members {
			e.Values = append(e.Values, sceneconfig.EnumValue{Name: m.Name, Value: m.Value, Display: m.Display})
		}
		a.out.Enums = append(a.out.Enums, e)
	}
}

// scriptWriter encodes script values. They share its buffers.
type scriptWriter struct {
	Part
	// sharedOnly leaves out what clients may not see.
	sharedOnly bool
	line       jsonline.Line
	block      []sceneconfig.Script
}

// scripts returns the values of the scripts that settings attach.
func (w *scriptWriter) scripts(settings keys.Set, attached []*scripts.Script) []sceneconfig.Script {
	if len(attached) == 0 {
		return nil
	}
	if cap(w.block)-len(w.block) < len(attached) {
		w.block = make([]sceneconfig.Script, 0, max(len(attached), min(2*cap(w.block), 1024)))
	}
	first := len(w.block)
	for _, script := range attached {
		if cap(w.line)-len(w.line) < 256 {
			w.line = make(jsonline.Line, 0, min(max(512, 2*cap(w.line)), 64<<10))
		}
		start := len(w.line)
		w.group(settings, script.Keys, !w.sharedOnly)
		if !w.sharedOnly || len(w.line) > start+len("{}") {
			w.block = append(w.block, sceneconfig.Script{Type: script.Name, Properties: []byte(w.line[start:len(w.line):len(w.line)])})
		}
	}
	if len(w.block) == first {
		return nil
	}
	return w.block[first:len(w.block):len(w.block)]
}

func (w *scriptWriter) group(settings keys.Set, group *keys.Key, all bool) {
	w.line.Raw("{")
	for _, k := range group.Children {
		if !all && !k.Field.Shared {
			continue
		}
		if w.line.Name(k.Name); k.Type == nil {
			w.group(settings, k, true)
		} else {
			w.value(k.Type, settings.Value(k))
		}
	}
	w.line.Raw("}")
}

func (w *scriptWriter) value(t *value.Type, v any) {
	l := &w.line
	switch v := v.(type) {
	case bool:
		l.Bool(v)
	case string:
		l.Text(v)
	case *value.Member:
		l.Int(v.Value)
	case uint64:
		l.Text(strconv.FormatUint(v, 10))
	case int64:
		if t.Bits == 64 {
			l.Text(strconv.FormatInt(v, 10))
		} else {
			l.Int(v)
		}
	case float64:
		if t.Bits == 64 {
			l.Value(v)
		} else {
			l.Float(float32(v))
		}
	case []float64:
		l.Array(len(v), func(i int) { l.Float(float32(v[i])) })
	case []bool:
		l.Array(len(v), func(i int) { l.Bool(v[i]) })
	case value.Ref:
		l.Int(int64(w.id(t, v.Target)))
	case value.Tagged:
		if v.Type == nil {
			l.Raw("null")
			return
		}
		l.Raw(`{"type":`).Text(v.Type.Name)
		l.Raw(`,"value":`)
		w.value(v.Type, v.Value)
		l.Raw("}")
	case []any:
		if t.Kind == value.Array {
			l.Array(len(v), func(i int) { w.value(t.Elem, v[i]) })
			return
		}
		l.Raw("{")
		for i := range v {
			l.Name(t.Fields[i].Name)
			w.value(t.Fields[i].Type, v[i])
		}
		l.Raw("}")
	}
}

// id returns the ID that a reference names, or 0.
func (w *scriptWriter) id(t *value.Type, target string) uint32 {
	switch t.Kind {
	case value.EntityRef:
		if e, ok := w.Targets[target]; ok && (!w.sharedOnly || !w.Entities[e].ServerOnly) {
			return w.IDs.IDs[e]
		}
	case value.PrefabRef:
		if p := w.Project.Prefab(target); p != nil {
			return p.ID
		}
	default:
		if a := w.Project.Scripts.Asset(target); a != nil {
			return a.ID
		}
	}
	return 0
}
