// Package dialect turns what other tools wrote into our settings: Godot's and
// Unreal's name hints, levels of detail, and the Khronos and OMI physics extensions.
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
	unreal   = map[string]string{"UCX_": "convex", "UBX_": "box", "USP_": "sphere", "UCP_": "capsule"}
	replaced = hint(keys.ColliderType, "none", keys.HasStandIn, true)
	// Dropped is the hint that leaves a node out.
	Dropped = hint(keys.Ignore, true)
)

// Hints is what the names of a scene's nodes say.
type Hints struct {
	// FirstGodot is the first node with one of Godot's collision hints, or graph.None.
	FirstGodot int32
	// FirstGodotMesh is the name of that node's mesh, if the hint is there and not in the node's name.
	FirstGodotMesh string
	// Details has the levels of detail of each object that has several.
	Details [][]Detail

	graph    *graph.Graph
	hasMesh  func(int32) bool
	settings map[int32]keys.Set
	problems map[int32]diag.Diagnostic
}

// ReadHints reads every name of a file's graph.
func ReadHints(source *graph.Source, g *graph.Graph, hasMesh func(int32) bool) *Hints {
	h := &Hints{
		FirstGodot: graph.None,
		graph:      g,
		hasMesh:    hasMesh,
		settings:   map[int32]keys.Set{},
		problems:   map[int32]diag.Diagnostic{},
	}
	byMesh := godotMeshHints(source)
	var standIns []int32
	var details detailGroups
	for i := range int32(len(g.Nodes)) {
		n := &g.Nodes[i]
		if n.Instance > 0 {
			continue
		}
		name := n.Name()
		word := godotWordIn(name, godotWords)
		if hasUnrealPrefix(name) && word != noImport {
			standIns = append(standIns, i)
			continue
		}
		details.add(g, i)
		if word != nil {
			h.readGodotWord(i, word)
		} else if len(byMesh) > 0 {
			h.readMeshName(i, byMesh)
		}
	}
	for _, i := range standIns {
		h.readStandIn(i)
	}
	h.Details = details.several()
	return h
}

func (h *Hints) readStandIn(i int32) {
	target := h.renderMesh(i)
	if target == graph.None || !h.hasMesh(i) {
		h.report(i, diag.BadHint, "the name has an Unreal collision prefix, "+
			"and no mesh beside or above it has the rest of the name", diag.BadHint.Fix)
		return
	}
	shape := unreal[h.graph.Nodes[i].Name()[:prefixLength]]
	h.settings[i] = hint(keys.ColliderType, shape, keys.Oriented, true, keys.StandsFor, target)
	h.settings[target] = replaced
}

func (h *Hints) report(node int32, code *diag.Code, message, fix string) {
	h.problems[node] = diag.Diagnostic{Code: code, Place: diag.Place{Pointer: "/name"}, Message: message, Hint: fix}
}

// Of returns the settings that a node's name gives it. h may be nil.
func (h *Hints) Of(node int32, diags *diag.List) keys.Set {
	if h == nil || len(h.settings)+len(h.problems) == 0 {
		return nil
	}
	if n := &h.graph.Nodes[node]; n.Instance > 0 {
		node = n.Parent
	}
	if problem, ok := h.problems[node]; ok {
		*diags = append(*diags, problem)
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

// IsNeverDrawn reports whether a name says, as Unreal's or Godot's hints do, that a mesh is only a collider.
func IsNeverDrawn(name string) bool {
	word := godotWordIn(name, godotWords)
	return hasUnrealPrefix(name) || word != nil && word.collides && strings.HasSuffix(word.text, "only")
}

// renderMesh returns the mesh that an Unreal hint node stands for. The longest
// name wins, and a copy (.001) prefers the copy of the mesh with its own number.
func (h *Hints) renderMesh(i int32) int32 {
	n := &h.graph.Nodes[i]
	full, copyNumber := cutNumber(n.Name()[prefixLength:], '.')
	short, _ := cutNumber(full, '_')
	for _, name := range []string{full, short} {
		if n.Parent != graph.None && h.hasMesh(n.Parent) {
			own := h.graph.Nodes[n.Parent].Name()
			if base, _ := cutNumber(own, '.'); own == name || base == name {
				return n.Parent
			}
		}
		for _, sibling := range []string{name + copyNumber, name} {
			if j, ok := h.graph.Child(n.Parent, sibling); ok && h.hasMesh(j) {
				return j
			}
		}
	}
	return graph.None
}
