package scripts

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/settings/value"
)

// Limits that keep a few lines of declarations from standing for a billion keys.
const (
	maxValues     = 10_000
	maxArrayDepth = 8
)

func (l *loader) structure(d *declaration) *value.Type {
	if d.typ == nil {
		d.typ, d.busy = &value.Type{Kind: value.Struct, Name: d.Name}, true
		l.addFields(d, d.typ)
		d.busy = false
	}
	return d.typ
}

func (l *loader) addFields(d *declaration, t *value.Type) {
	for _, record := range d.Settings.Records(keys.Properties, l.diags) {
		inherited := t.Field(record.Name)
		var base *value.Field
		if inherited >= 0 {
			base = &t.Fields[inherited]
		}
		switch f, ok := l.field(d, record, base); {
		case !ok:
		case base != nil:
			*base = f
		default:
			t.Fields = append(t.Fields, f)
		}
	}
}

// field reads a property. base is the inherited one that it overrides, or nil.
func (l *loader) field(owner *declaration, record keys.Record, base *value.Field) (f value.Field, ok bool) {
	s := record.Settings
	f = value.Field{Name: record.Name, Shared: owner.Settings.Bool(keys.ScriptShared)}
	if base != nil {
		f = *base
	}
	if at := s.Get(keys.PropertyType); at != nil {
		t := l.named(owner, at)
		if t == nil {
			return f, false
		} else if base == nil || t.Name != base.Type.Name {
			f.Type, f.Default = t, nil
		}
	}
	if f.Type == nil && !record.Failed {
		l.diags.Add(diag.MissingKey, record.Place(), "the property %s has no type", record.Name).
			Fix("add `type: float`, or another")
	}
	if f.Type == nil || !l.checkName(record) {
		return f, false
	}
	if f.Default != nil && !f.Type.HasRefs() && reflect.DeepEqual(f.Default, f.Type.Zero()) {
		f.Default = nil // an inherited zero follows a new range
	}
	f.Type = l.limited(f.Type, s)
	l.readDefault(&f, s)
	f.Type = f.Type.WithDefaults(f.Default)
	readAttributes(&f, s)
	if f.ReadOnly && f.Required {
		l.diags.Add(diag.BadDeclaration, record.Place(),
			"%s is required and read-only, so it can be neither set nor left out", f.Name).
			Fix("remove `required` or `readOnly`")
	}
	return f, true
}

// readDefault gives a property its own default, else the inherited one, else zero.
func (l *loader) readDefault(f *value.Field, s keys.Set) {
	own, limits := s.Get(keys.PropertyDefault), rangeOf(s)
	switch {
	case own != nil && own.Node.Kind != tree.Null:
		v, problems := f.Type.Decode(own.Node)
		for _, p := range problems {
			p.Report(own.Origin.Doc, "the default of "+f.Name, l.diags)
		}
		withoutPlace := func(_ *value.Type, ref value.Ref) value.Ref { return value.Ref{Target: ref.Target} }
		f.Default = f.Type.MapRefs(v, withoutPlace)
	case limits != nil && !f.Type.InRange(f.Default):
		l.diags.Add(diag.BadDeclaration, limits.Place(), "%s inherits the default %s, which is outside this range",
			f.Name, f.Type.Format(f.Default)).
			Fix("give it a `default` of its own")
	}
	if f.Default == nil {
		f.Default = f.Type.Zero()
	}
}

// readAttributes overrides the inherited attributes with those that are set.
func readAttributes(f *value.Field, s keys.Set) {
	word := func(k *keys.Key, to *string) {
		if s.Get(k) != nil {
			*to = s.Word(k)
		}
	}
	flag := func(k *keys.Key, to *bool) {
		if s.Get(k) != nil {
			*to = s.Bool(k)
		}
	}
	word(keys.PropertyDisplay, &f.Display)
	word(keys.PropertyTooltip, &f.Help)
	word(keys.PropertyWarning, &f.Warning)
	flag(keys.PropertyReadOnly, &f.ReadOnly)
	flag(keys.PropertyRequired, &f.Required)
	flag(keys.PropertyShared, &f.Shared)
}

// rangeOf returns the setting that limits a property, or nil.
func rangeOf(s keys.Set) *keys.Setting {
	return cmp.Or(s.Get(keys.PropertyResource), s.Get(keys.PropertyRange))
}

// rangedKinds can have a range.
var rangedKinds = []value.Kind{value.Int, value.Uint64, value.Float, value.Vector, value.Color}

// named returns the type that a setting names, or nil.
func (l *loader) named(owner *declaration, at *keys.Setting) *value.Type {
	name, depth := strings.TrimSpace(at.Value.(string)), 0
	for ; strings.HasSuffix(name, "[]") && depth < maxArrayDepth; depth++ {
		name = name[:len(name)-2]
	}
	d, t, size := l.all[name], value.Named(name), 1
	switch {
	case d == nil && t == nil:
		names := slices.Concat(slices.Sorted(maps.Keys(l.all)), value.BuiltinNames())
		l.diags.Add(diag.UnknownName, at.Place(), "there is no type %q", name).Fix("%s", suggestType(name, names))
		return nil
	case d == nil:
	case d.section == keys.Enums:
		t = l.enum(d)
	case d.section == keys.Structs && d.busy:
		l.diags.Add(diag.BadDeclaration, at.Place(), "the struct %s contains itself", name).
			Fix("refer to an asset instead")
		return nil
	case d.section == keys.Structs:
		t = l.structure(d)
		size += d.size
	case l.kind(d) == "entity":
		t = &value.Type{Kind: value.EntityRef, Name: name, Target: name}
	case groups[l.kind(d)] == keys.AssetScripts:
		t = &value.Type{Kind: value.AssetRef, Name: name, Target: name}
	default:
		l.diags.Add(diag.BadDeclaration, at.Place(), "%s has the kind %s, so nothing can refer to it", name, l.kind(d)).
			Fix("use an entity script or an asset script")
		return nil
	}
	if owner.size+size > maxValues {
		l.diags.Add(diag.TooLarge, at.Place(), "%s has more than %d values", owner.Name, maxValues).
			Fix("nest fewer structs")
		return nil
	}
	owner.size += size
	for range depth {
		t = new(value.ListOf(*t))
	}
	return t
}

// limited returns t with a property's range. An array's range is that of its items.
func (l *loader) limited(t *value.Type, s keys.Set) *value.Type {
	at := rangeOf(s)
	if at == nil {
		return t
	}
	out := *t
	if t.Kind == value.Array {
		out.Elem = l.limited(t.Elem, s)
		return &out
	}
	lo, hi, ok := bounds(at)
	if r, resource := at.Value.([]float64); resource {
		out.Steps = value.Steps{Smallest: r[2], Count: r[3]}
		ok = ok && out.Steps.Smallest > 0 && out.Steps.Count >= 1
	}
	switch {
	case !slices.Contains(rangedKinds, t.Kind):
		l.diags.Add(diag.BadDeclaration, at.Place(), "a property of the type %s cannot have a range", t.Name).
			Fix("remove `range`, or make the property a number, a vector or a colour")
		return t
	case !ok:
		l.diags.Add(diag.BadDeclaration, at.Place(), "%s is not valid", at.Path()).
			Fix("write %s", strings.SplitAfter(at.Key.Help, "]")[0]+", with min no more than max")
		return t
	}
	if own := value.Named(t.Name); own != nil && own.Limited {
		lo, hi = max(lo, own.Min), min(hi, own.Max)
	}
	if t.Kind == value.Uint64 {
		lo = max(lo, 0)
	}
	if t.Kind == value.Int || t.Kind == value.Uint64 {
		lo, hi = math.Ceil(lo), math.Floor(hi)
	}
	if lo > hi {
		l.diags.Add(diag.BadDeclaration, at.Place(), "no value of the type %s is in this range", t.Name).
			Fix("widen the range to include a value of that type, or use a type that holds it, such as float")
		return t
	}
	return new(out.Between(lo, hi))
}

func bounds(at *keys.Setting) (lo, hi float64, ok bool) {
	if r, resource := at.Value.([]float64); resource {
		return r[0], r[1], r[0] <= r[1]
	}
	ends := [2]float64{math.Inf(-1), math.Inf(1)}
	if at.Node.Kind != tree.List || len(at.Node.Items) != 2 {
		return 0, 0, false
	}
	for i := range ends {
		end := &at.Node.Items[i]
		isOpen := end.Kind == tree.Null || strings.HasSuffix(strings.ToLower(end.Text), "inf")
		if !isOpen {
			v, _ := value.Named("double").Decode(end)
			ends[i], ok = v.(float64)
			if !ok {
				return 0, 0, false
			}
		}
	}
	return ends[0], ends[1], ends[0] <= ends[1]
}

// engineTypes has our types for those of Unity and Godot that no alias covers, by their names in lower case.
var engineTypes = map[string]string{
	"gameobject": "entity", "transform": "entity", "node": "entity", "node3d": "entity", "nodepath": "entity",
	"object": "entity", "packedscene": "prefab", "scriptableobject": "asset", "resource": "asset",
	"animationclip": "clip", "animation": "clip", "path3d": "curve", "spline": "curve", "variant": "multi",
	"stringname": "string", "text": "string", "integer": "int", "number": "float", "color32": "color",
}

func suggestType(name string, names []string) string {
	if ours, ok := engineTypes[strings.ToLower(name)]; ok {
		name = ours
	}
	return text.Suggest(name, names, "")
}
