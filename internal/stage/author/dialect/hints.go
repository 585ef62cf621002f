// Package dialect turns what other tools wrote into our settings: Godot's and
// Unreal's name hints, and the Khronos and OMI physics extensions.
package dialect

import (
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/stage/read/graph"
)

var fromName = &keys.Origin{Layer: keys.FromHint, Doc: &tree.Doc{Pointer: "/name"}}

// hint returns settings that come from a name. A string is decoded as if it were typed.
func hint(pairs ...any) keys.Set {
	var set keys.Set
	for i := 0; i < len(pairs); i += 2 {
		set = append(set, made(pairs[i].(*keys.Key), pairs[i+1], fromName, &fromName.Doc.Root))
	}
	return set
}

func made(k *keys.Key, v any, origin *keys.Origin, at *tree.Node) keys.Setting {
	if word, ok := v.(string); ok && k.Type.Enum != nil {
		v = k.Type.Enum.Find(word)
	}
	return keys.Setting{Key: k, Value: v, Origin: origin, Node: at}
}

var (
	staticMesh = hint(keys.BodyType, "static", keys.ColliderType, "mesh")
	staticHull = hint(keys.BodyType, "static", keys.ColliderType, "convex")
	dropped    = hint(keys.Ignore, true)
	godot      = []struct {
		suffix   string
		settings keys.Set
	}{
		{"col", staticMesh}, {"colonly", staticMesh}, {"convcol", staticHull}, {"convcolonly", staticHull},
		{"rigid", hint(keys.BodyType, "dynamic", keys.ColliderType, "convex")}, {"noimp", dropped},
	}
	unreal   = map[string]string{"UCX_": "convex", "UBX_": "box", "USP_": "sphere", "UCP_": "capsule"}
	replaced = hint(keys.ColliderType, "none", keys.HasStandIn, true)
)

// Hints is what the names of a scene's nodes say.
type Hints struct {
	// FirstGodot is the first node with one of Godot's collision hints, or graph.None.
	FirstGodot int32
	graph      *graph.Graph
	settings   map[int32]keys.Set
	problems   map[int32]string
}

// ReadHints reads every name.
func ReadHints(g *graph.Graph, hasMesh func(int32) bool) *Hints {
	h := &Hints{FirstGodot: graph.None, graph: g, settings: map[int32]keys.Set{}, problems: map[int32]string{}}
	var standIns []int32
	for i := range int32(len(g.Nodes)) {
		n := &g.Nodes[i]
		if n.Instance > 0 {
			continue
		}
		name := n.Name()
		settings := godotHint(name)
		isDropped := settings != nil && settings[0].Key == keys.Ignore
		switch {
		case isDropped:
			h.settings[i] = settings
		case hasUnrealPrefix(name):
			standIns = append(standIns, i)
		case settings == nil:
		case !hasMesh(i) && !n.Instanced:
			h.problems[i] = "the name has a Godot collision hint, and the node has no mesh"
		default:
			h.settings[i] = settings
			if h.FirstGodot == graph.None {
				h.FirstGodot = i
			}
		}
	}
	for _, i := range standIns {
		name := g.Nodes[i].Name()
		target := h.renderMesh(i, hasMesh)
		if target == graph.None || !hasMesh(i) {
			h.problems[i] = "the name has an Unreal collision prefix, " +
				"and no mesh beside or above it has the rest of the name"
		} else {
			shape := unreal[name[:prefixLength]]
			h.settings[i] = hint(keys.ColliderType, shape, keys.Oriented, true, keys.StandsFor, target)
			h.settings[target] = replaced
		}
	}
	return h
}

// Of returns the settings that a node's name gives it. h may be nil.
func (h *Hints) Of(node int32, diags *diag.List) keys.Set {
	if h == nil || len(h.settings)+len(h.problems) == 0 {
		return nil
	}
	if n := &h.graph.Nodes[node]; n.Instance > 0 {
		node = n.Parent
	}
	if problem := h.problems[node]; problem != "" {
		d := diags.Add(diag.BadHint, diag.Place{Pointer: "/name"}, "%s", problem)
		if godotHint(h.graph.Nodes[node].Name()) != nil {
			d.Fix("move the hint to the mesh's own name, or rename the node")
		}
	}
	return h.settings[node]
}

// cutNumber splits off a suffix of digits after a separator, such as Blender's .001.
func cutNumber(name string, separator byte) (base, suffix string) {
	i := len(name)
	for i > 0 && name[i-1]-'0' <= 9 {
		i--
	}
	if i == len(name) || i == 0 || name[i-1] != separator {
		return name, ""
	}
	return name[:i-1], name[i-1:]
}

// prefixLength is that of each of Unreal's prefixes.
const prefixLength = len("UCX_")

func hasUnrealPrefix(name string) bool {
	return len(name) > prefixLength && name[0] == 'U' && unreal[name[:prefixLength]] != ""
}

func hasSeparator(name string) bool {
	for i := range len(name) {
		if c := name[i]; c == '-' || c == '_' || c == '$' {
			return true
		}
	}
	return false
}

func godotHint(name string) keys.Set {
	if !hasSeparator(name) {
		return nil
	}
	name, _ = cutNumber(strings.TrimSpace(name), '.')
	for _, g := range godot {
		at := len(name) - len(g.suffix)
		isSeparated := at > 0 && strings.IndexByte("-_$", name[at-1]) >= 0
		if isSeparated && strings.EqualFold(name[at:], g.suffix) {
			return g.settings
		}
	}
	return nil
}

// renderMesh returns the mesh that an Unreal hint node stands for. The longest
// name wins, and a copy (.001) prefers the copy of the mesh with its own number.
func (h *Hints) renderMesh(i int32, hasMesh func(int32) bool) int32 {
	n := &h.graph.Nodes[i]
	full, copyNumber := cutNumber(n.Name()[prefixLength:], '.')
	short, _ := cutNumber(full, '_')
	for _, name := range []string{full, short} {
		if n.Parent != graph.None && hasMesh(n.Parent) {
			own := h.graph.Nodes[n.Parent].Name()
			if base, _ := cutNumber(own, '.'); own == name || base == name {
				return n.Parent
			}
		}
		for _, sibling := range []string{name + copyNumber, name} {
			if j, ok := h.graph.Child(n.Parent, sibling); ok && hasMesh(j) {
				return j
			}
		}
	}
	return graph.None
}
