package assemble

import (
	"slices"
	"strconv"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/jsonline"
	"ksbuild/sceneconfig"
)

// scriptWriter encodes script values. They share its buffers, which spares two allocations for each.
type scriptWriter struct {
	scene *Scene
	// sharedOnly leaves out what clients may not see.
	sharedOnly bool
	line       jsonline.Line
	block      []sceneconfig.Script
}

// values returns the values of the scripts that settings attach.
func (w *scriptWriter) values(settings keys.Set, attached []*scripts.Script) []sceneconfig.Script {
	if len(attached) == 0 {
		return nil
	}
	if cap(w.block)-len(w.block) < len(attached) {
		w.block = make([]sceneconfig.Script, 0, max(len(attached), min(2*cap(w.block), 1024)))
	}
	first := len(w.block)
	for _, script := range attached {
		properties := w.properties(settings, script)
		if w.sharedOnly && string(properties) == "{}" {
			continue
		}
		w.block = append(w.block, sceneconfig.Script{Type: script.Name, Properties: properties})
	}
	if len(w.block) == first {
		return nil
	}
	return slices.Clip(w.block[first:])
}

// properties returns a script's values as a JSON object.
func (w *scriptWriter) properties(settings keys.Set, script *scripts.Script) []byte {
	if cap(w.line)-len(w.line) < 256 {
		w.line = make(jsonline.Line, 0, min(max(512, 2*cap(w.line)), 64<<10))
	}
	start := len(w.line)
	w.group(settings, script.Keys, !w.sharedOnly)
	return slices.Clip(w.line[start:])
}

func (w *scriptWriter) group(settings keys.Set, group *keys.Key, all bool) {
	w.line.Raw("{")
	for _, k := range group.Children {
		if !all && !k.Field.Shared {
			continue
		}
		w.line.Name(k.Name)
		if k.Type == nil {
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
		if t.Kind == value.ClipRef {
			l.Text(v.Target)
		} else {
			l.Int(int64(w.id(t, v.Target)))
		}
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
	declared, resolved := w.scene.Authored.Declared, w.scene.Resolved
	switch t.Kind {
	case value.EntityRef:
		e, ok := resolved.Targets[target]
		isSecret := ok && w.sharedOnly && resolved.Entities[e].Existence == resolve.ServerOnly
		if ok && !isSecret {
			return w.scene.Identity.IDs[e]
		}
	case value.PrefabRef:
		if prefab := declared.Prefabs.Find(target); prefab != nil {
			return prefab.ID
		}
	default:
		if asset := declared.Project.Scripts.Asset(target); asset != nil {
			return asset.ID
		}
	}
	return 0
}
