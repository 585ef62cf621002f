package scenediff

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"ksbuild/sceneconfig"
)

type group struct {
	name string
	bit  int
}

func (s *side) groups() (out []group) {
	for bit, name := range s.Groups {
		out = append(out, group{name, bit})
	}
	return out
}

// mask names the bits of a filter.
func (s *side) mask(bits uint32) string {
	if bits == math.MaxUint32 {
		return "all"
	}
	var names []string
	for bit := range 32 {
		switch {
		case bits&(1<<bit) == 0:
		case bit < len(s.Groups):
			names = append(names, s.Groups[bit])
		default:
			names = append(names, "bit "+strconv.Itoa(bit))
		}
	}
	slices.Sort(names)
	return "[" + strings.Join(names, ", ") + "]"
}

func (d *differ) header() {
	before, after := d.before, d.after
	describe := func(s *side) fields {
		return fields{"name": strconv.Quote(s.Name), "coordinates": strconv.Quote(s.Coordinates)}
	}
	if values := differences(describe(before), describe(after)); values != nil {
		c := Change{Kind: "scene", Name: after.Name, Actions: []string{changed}, Values: values}
		if before.Coordinates != after.Coordinates {
			c.breaks("the coordinate system changed")
		}
		d.changes = append(d.changes, c)
	}
	table[group]{
		kind: "group", known: true,
		name:     func(g *group) string { return g.name },
		describe: func(_ *side, g *group) fields { return fields{"bit": strconv.Itoa(g.bit)} },
		check: func(c *Change, was, is *group) {
			if was.bit != is.bit {
				c.breaks("its filter bit was %d and is %d", was.bit, is.bit)
			}
		},
	}.compare(d, before.groups(), after.groups())
	used := after.inUse()
	table[sceneconfig.Filter]{
		kind: "filter",
		name: func(f *sceneconfig.Filter) string { return f.Name },
		describe: func(s *side, f *sceneconfig.Filter) fields {
			return fields{"group": s.mask(f.Group), "collide": s.mask(f.Collide), "notify": s.mask(f.Notify)}
		},
		check: func(c *Change, _, is *sceneconfig.Filter) {
			if used.filters[is.Name] {
				checkKeys(c, "group", "collide")
			}
		},
	}.compare(d, before.Filters, after.Filters)
	table[sceneconfig.Material]{
		kind: "material",
		name: func(m *sceneconfig.Material) string { return m.Name },
		check: func(c *Change, _, is *sceneconfig.Material) {
			if used.materials[is.Name] && c.Values != nil {
				c.collides("something solid is made of it")
			}
		},
	}.compare(d, before.Materials, after.Materials)
	table[sceneconfig.Room]{
		kind: "room", known: true,
		name: func(r *sceneconfig.Room) string { return r.Name },
		check: func(c *Change, was, is *sceneconfig.Room) {
			checkSynced(c, "synced property", was.Properties, is.Properties)
			checkSynced(c, "player property", was.PlayerProperties, is.PlayerProperties)
			checkKeys(c, physicsKeys...)
		},
	}.compare(d, before.Rooms, after.Rooms)
	table[sceneconfig.Input]{
		kind: "input", known: true,
		name:  func(i *sceneconfig.Input) string { return i.Name },
		id:    func(i *sceneconfig.Input) uint32 { return i.ID },
		check: func(c *Change, was, is *sceneconfig.Input) { same(c, "its type", was.Type, is.Type) },
	}.compare(d, before.Inputs, after.Inputs)
}

func (d *differ) declarations() {
	table[sceneconfig.Enum]{
		kind: "enum", known: true,
		name: func(e *sceneconfig.Enum) string { return e.Name },
		describe: func(_ *side, e *sceneconfig.Enum) fields {
			f := fields{"flags": strconv.FormatBool(e.Flags)}
			for _, v := range e.Values {
				f["values."+v.Name] = fmt.Sprintf("%s (%d)", v.Display, v.Value)
			}
			return f
		},
		check: func(c *Change, was, is *sceneconfig.Enum) {
			same(c, "flags", was.Flags, is.Flags)
			kept(c, "the value", enumValues(was), enumValues(is))
		},
	}.compare(d, d.before.Enums, d.after.Enums)
	table[sceneconfig.ScriptType]{
		kind: "script type", known: true,
		name: func(t *sceneconfig.ScriptType) string { return t.Name },
		describe: func(_ *side, t *sceneconfig.ScriptType) fields {
			f := fields{"kind": t.Kind, "base": t.Base}
			for _, p := range t.Properties {
				f["properties."+p.Name] = p.Type
				if p.Shared {
					f["properties."+p.Name] += ", shared"
				}
			}
			return f
		},
		check: func(c *Change, was, is *sceneconfig.ScriptType) {
			same(c, "its kind", was.Kind, is.Kind)
			kept(c, "the property", d.before.types[was.Name], d.after.types[is.Name])
			nameOf := func(p *sceneconfig.Property) string { return p.Name }
			pair(was.Properties, is.Properties, nameOf, func(name string, a, b *sceneconfig.Property) {
				if a != nil && b != nil && a.Shared && !b.Shared {
					c.breaks("the property %s is no longer shared", name)
				}
			})
		},
	}.compare(d, d.before.ScriptTypes, d.after.ScriptTypes)
	table[sceneconfig.Asset]{
		kind: assetKind, known: true,
		name: func(a *sceneconfig.Asset) string { return a.Name },
		id:   func(a *sceneconfig.Asset) uint32 { return a.ID },
		describe: func(s *side, a *sceneconfig.Asset) fields {
			f := s.describe(a.Script)
			f["id"] = fmt.Sprint(a.ID)
			return f
		},
		check: func(c *Change, was, is *sceneconfig.Asset) { same(c, "its type", was.Type, is.Type) },
	}.compare(d, d.before.Assets, d.after.Assets)
}

func enumValues(e *sceneconfig.Enum) map[string]int64 {
	values := map[string]int64{}
	for _, v := range e.Values {
		values[v.Name] = v.Value
	}
	return values
}

// same marks a change of something that clients depend on.
func same[T comparable](c *Change, what string, was, is T) {
	if was != is {
		c.breaks("%s was %v and is %v", what, was, is)
	}
}

// kept marks each member of a map that is gone or has changed. New ones break nothing.
func kept[T comparable](c *Change, what string, was, is map[string]T) {
	for _, name := range slices.Sorted(maps.Keys(was)) {
		if now, ok := is[name]; ok {
			same(c, what+" "+name, was[name], now)
		} else {
			c.breaks("%s %s is gone", what, name)
		}
	}
}

func checkSynced(c *Change, what string, was, is map[string]sceneconfig.SyncedProperty) {
	onWire := func(properties map[string]sceneconfig.SyncedProperty) map[string]string {
		out := map[string]string{}
		for name, p := range properties {
			out[name] = fmt.Sprintf("(ID %d, %s, %s)", p.ID, p.Type, p.Channel)
		}
		return out
	}
	kept(c, "the "+what, onWire(was), onWire(is))
}

func checkNetwork(c *Change, was, is sceneconfig.Network) {
	if was.Existence != "server" && is.Existence == "server" {
		c.breaks("it no longer exists on clients")
	}
	checkSynced(c, "synced property", was.Properties, is.Properties)
	kept(c, "the ID of the animation's", animationIDs(was.Animation), animationIDs(is.Animation))
	a, b := was.Animation, is.Animation
	bothSyncLayers := a != nil && b != nil && a.SyncLayers && b.SyncLayers
	if bothSyncLayers && b.Layers < a.Layers {
		same(c, "the number of synced layers", a.Layers, b.Layers)
	}
}

func animationIDs(a *sceneconfig.Animation) map[string]int64 {
	if a == nil {
		return nil
	}
	ids := map[string]int64{}
	for i, name := range a.Parameters {
		ids["parameter "+name] = int64(a.StartID) + int64(i)
	}
	if a.SyncLayers {
		ids["first layer"] = int64(a.StartID) + int64(len(a.Parameters))
		for i, name := range a.LayerNames {
			ids["layer "+name] = ids["first layer"] + int64(i)
		}
	}
	return ids
}
