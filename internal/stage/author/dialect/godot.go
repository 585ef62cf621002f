package dialect

import (
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
)

// godotWord is a word that Godot's importer looks for in names.
type godotWord struct {
	text     string
	settings keys.Set
	collides bool // it asks for a collider, so the file is taken to list its own
	vehicle  bool // it is a part of a vehicle
}

var (
	staticMesh = hint(keys.BodyType, "static", keys.ColliderType, "mesh")
	staticHull = hint(keys.BodyType, "static", keys.ColliderType, "convex")
	notSolid   = hint(keys.ColliderType, "none")

	noImport = &godotWord{text: "noimp", settings: Dropped}
	col      = &godotWord{text: "col", settings: staticMesh, collides: true}
	convcol  = &godotWord{text: "convcol", settings: staticHull, collides: true}

	// godotWords is in the order in which Godot tries them, since a name can have several.
	godotWords = []*godotWord{
		noImport,
		{text: "colonly", settings: staticMesh, collides: true},
		{text: "convcolonly", settings: staticHull, collides: true},
		{text: "rigid", settings: hint(keys.BodyType, "dynamic", keys.ColliderType, "convex"), collides: true},
		col,
		convcol,
		{text: "navmesh", settings: notSolid},
		{text: "occonly", settings: notSolid},
		{text: "vehicle", vehicle: true},
		{text: "wheel", vehicle: true},
	}
	godotMeshWords = []*godotWord{col, convcol}
)

// godotWordIn returns the first of some words that a name has, or nil. In any case,
// a word counts as a suffix, or anywhere after a dollar sign.
func godotWordIn(name string, words []*godotWord) *godotWord {
	suffix := godotSuffix(name)
	_, afterDollar, hasDollar := strings.Cut(name, "$")
	if suffix == "" && !hasDollar {
		return nil
	}
	if hasDollar {
		afterDollar = "$" + strings.ToLower(afterDollar)
	}
	for _, word := range words {
		isSuffix := len(suffix) == len(word.text) && strings.EqualFold(suffix, word.text)
		if isSuffix || hasDollar && strings.Contains(afterDollar, "$"+word.text) {
			return word
		}
	}
	return nil
}

// godotSuffix returns what follows the last hyphen or underscore, once the numbering of copies is gone.
func godotSuffix(name string) string {
	isNumbering := func(c byte) bool { return c <= ' ' || c == '.' || c == '_' || c >= '0' && c <= '9' }
	end := len(name)
	for end > 0 && isNumbering(name[end-1]) {
		end--
	}
	for i := end - 1; i >= 0; i-- {
		if name[i] == '-' || name[i] == '_' {
			return name[i+1 : end]
		}
	}
	return ""
}

// godotMeshHints returns the words in the names of a file's meshes, by mesh.
func godotMeshHints(source *graph.Source) map[int32]*godotWord {
	byMesh := map[int32]*godotWord{}
	for i := range source.Meshes {
		if word := godotWordIn(source.Meshes[i].Name, godotMeshWords); word != nil {
			byMesh[int32(i)] = word
		}
	}
	return byMesh
}

func (h *Hints) readGodotWord(i int32, word *godotWord) {
	hasMesh := h.hasMesh(i) || h.graph.Nodes[i].Instanced
	switch {
	case word.vehicle:
		// It is only a note, and makes no body, as many a prop is named Cart_Wheel.
		h.report(i, diag.NotExpressible.AsNote(),
			"the name has Godot's hint for a "+word.text+", and there are no vehicles here, so it is an ordinary node",
			"if it should move, give it `body: dynamic`, and join each wheel to its vehicle with `joint: hinge`")
	case hasMesh || word == noImport:
		h.settings[i] = word.settings
		if word.collides && h.FirstGodot == graph.None {
			h.FirstGodot = i
		}
	case word.collides:
		h.report(i, diag.BadHint, "the name has a Godot collision hint, and the node has no mesh",
			"move the hint to the mesh's own name, or rename the node")
	}
}

// readMeshName gives the hint in the name of a node's mesh to the node, or to the parent that has adopted the mesh.
func (h *Hints) readMeshName(i int32, byMesh map[int32]*godotWord) {
	n := &h.graph.Nodes[i]
	word := byMesh[n.Raw().Mesh]
	if word == nil || !n.HasMesh && !n.Instanced {
		return
	}
	if isAdopted := n.HasMesh && !h.hasMesh(i); isAdopted {
		i = n.Parent
	}
	if h.settings[i] != nil {
		return
	}
	if h.FirstGodot == graph.None {
		h.FirstGodotMesh = n.Source.Meshes[n.Raw().Mesh].Name
	}
	h.readGodotWord(i, word)
}
