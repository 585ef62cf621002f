// Package author gives each node its settings. Each dialect has an adapter that
// turns its input into the keys of internal/settings/keys; later stages see only those.
package author

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author/dialect"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
)

// Input is everything that can hold settings.
type Input struct {
	Graph   *graph.Graph
	Source  *graph.Source
	Project *project.Project
	Sidecar *project.Sidecar
	// Tables is shared by a scene and its prefabs. TablePrefix starts the names that this file adds.
	Tables      *project.Tables
	TablePrefix string
	// Unmarked overrides the project's, unless it is empty.
	Unmarked string
	// Follow returns the node that once had a path.
	Follow  func(path string) (int32, bool)
	Workers *parallel.Workers
}

// Scene is a graph with settings.
type Scene struct {
	Input
	// Profiles holds each distinct combination of layers once. Most nodes of a
	// level share a few, so later stages do their per-setting work by profile.
	Profiles []keys.Set
	Profile  []int32 // by node
	// Adopted marks the nodes whose mesh counts as their parent's, and Adopter those parents.
	Adopted, Adopter []bool
	// Flawed marks the nodes that lost a setting to an error. Warnings about them would mislead.
	Flawed []bool
	Rooms  []keys.Record
	// Rules are the project's and then the sidecar's. Matched marks those that met a node.
	Rules   []project.Rule
	Matched []bool
	// IsTemplate is set on a prefab.
	IsTemplate bool

	read     map[diag.Identity]bool // see Remember
	unplaced []keys.Record          // sidecar entries that may yet match a node of an instance
}

// Settings returns a node's settings.
func (s *Scene) Settings(node int32) keys.Set { return s.Profiles[s.Profile[node]] }

// Place returns where a node's setting was written.
func (s *Scene) Place(node int32, setting *keys.Setting) diag.Place {
	return s.Graph.Nodes[node].Locate(setting.Place())
}

// UnmarkedAt returns the collider type of an unmarked mesh at a node. It depends on the node's file.
func (s *Scene) UnmarkedAt(node int32) string { return s.Graph.Nodes[node].Source.Unmarked }

// HasMesh reports whether a node has a mesh of its own, adopted ones included.
func (s *Scene) HasMesh(node int32) bool {
	return s.Graph.Nodes[node].HasMesh && !s.Adopted[node] || s.Adopter[node]
}

type layerer struct {
	*Scene
	diags   *diag.List
	entries map[int32]keys.Set
	hints   *dialect.Hints
	physics *dialect.Physics
	layers  []layers            // by profile
	adapted map[int32]diag.List // by node: what the adapters found
	found   diag.List           // the same for the node at hand; a local would be allocated for each
	// A combination of rules is a state, reached from 0 by each rule that matched.
	ruleStep map[[2]int32]int32
	ruleSets []keys.Set
	shared   map[profileKey]int32
}

// layers is a profile before its extras are read.
type layers struct {
	below, above keys.Set
	extras       string
	instanced    bool
	problems     diag.List // of the extras, with places relative to the node
}

// mostShared bounds the profiles that are remembered for sharing. Where no two
// nodes are alike, a map of them all would cost much and find nothing.
const mostShared = 8192

type profileKey struct {
	hint, extension *keys.Setting // adapters give equal nodes the same slice
	rules           int32
	extras          string
	instanced       bool
}

// Run layers the settings of every node.
func Run(in Input, diags *diag.List) *Scene {
	count := len(in.Graph.Nodes)
	s := &Scene{
		Input:   in,
		Profile: make([]int32, count),
		Adopted: make([]bool, count),
		Adopter: make([]bool, count),
		Flawed:  make([]bool, count),
		Rooms:   project.MergeRooms(in.Project, in.Sidecar),

		Rules: slices.Concat(in.Project.Rules, in.Sidecar.Rules),
	}
	s.Matched = make([]bool, len(s.Rules))
	l := layerer{Scene: s, diags: diags, ruleStep: map[[2]int32]int32{}, ruleSets: []keys.Set{nil}, shared: map[profileKey]int32{}, layers: []layers{{}}, adapted: map[int32]diag.List{}}
	l.physics = dialect.ReadPhysics(in.Source, in.Graph, s.Tables, s.TablePrefix, diags)
	for i := range s.Rooms {
		s.Rooms[i].Settings = concat(l.physics.Room, s.Rooms[i].Settings)
	}
	for _, rule := range s.Rules {
		s.checkNames(rule.Settings, diags)
	}
	for _, room := range slices.Concat(in.Project.Rooms, in.Sidecar.Rooms) {
		s.checkNames(room.Settings, diags)
	}
	l.entries = s.sidecarEntries(diags)
	for i := range int32(count) {
		if l.adoptable(i) {
			s.Adopted[i], s.Adopter[in.Graph.Nodes[i].Parent] = true, true
		}
	}
	if in.Project.Settings.Bool(keys.Hints) {
		l.hints = dialect.ReadHints(in.Graph, s.HasMesh)
	}
	for i := range int32(count) {
		l.chooseProfile(i)
	}
	s.Profiles = make([]keys.Set, len(l.layers))
	parallel.Chunks(in.Workers, len(l.layers), l.readProfiles)
	bare := 0
	for i, ignoredUntil := int32(0), int32(0); int(i) < count; i++ {
		if l.report(i, i >= ignoredUntil); i < ignoredUntil {
			continue
		} else if s.Settings(i).Bool(keys.Ignore) {
			ignoredUntil = in.Graph.Nodes[i].End
		} else if s.HasMesh(i) && s.Settings(i).Get(keys.ColliderType) == nil {
			bare++
		}
	}
	l.chooseUnmarked(bare)
	s.checkMeshExtras(diags)
	return s
}

// chooseUnmarked settles the collider of unmarked meshes, of which the scene has bare.
func (l *layerer) chooseUnmarked(bare int) {
	unmarked := &l.Source.Unmarked
	*unmarked = cmp.Or(l.Unmarked, l.Project.Settings.Word(keys.Unmarked))
	switch {
	case *unmarked != "":
	case l.physics.Used:
		*unmarked = "none"
	case l.hints != nil && l.hints.FirstGodot != graph.None:
		*unmarked = "none"
		if n := &l.Graph.Nodes[l.hints.FirstGodot]; bare > 0 {
			l.diags.Add(diag.HintSwitch, n.Place(), "this name is a Godot collision hint, so unmarked meshes (%d here) get no collider", bare).On(n.Path)
		}
	default:
		*unmarked = "mesh"
	}
}

func (l *layerer) chooseProfile(i int32) {
	if l.Adopted[i] {
		return
	}
	n := &l.Graph.Nodes[i]
	l.found = nil
	hint, extension, entry := l.hints.Of(i, &l.found), l.physics.Of(i, &l.found), l.entries[i]
	if n.Instance > 0 {
		entry = concat(l.entries[n.Parent], entry)
	}
	key := profileKey{first(hint), first(extension), l.matchRules(n), n.Raw().Extras, n.Instanced}
	p, ok := int32(0), key == profileKey{}
	if !ok {
		p, ok = l.shared[key]
	}
	if !ok || entry != nil {
		if p = int32(len(l.layers)); p == mostShared { // each node left may well add one
			l.layers = slices.Grow(l.layers, len(l.Graph.Nodes)-int(i))
		}
		l.layers = append(l.layers, layers{below: concat(hint, extension, l.ruleSets[key.rules]), above: entry, extras: key.extras, instanced: n.Instanced})
		if len(l.shared) == mostShared {
			clear(l.shared)
		}
		if entry == nil {
			l.shared[key] = p
		}
	}
	if l.Profile[i] = p; l.found != nil {
		l.adapted[i] = l.found
	}
}

func (l *layerer) readProfiles(lo, hi int) (none struct{}) {
	reader := extrasReader{declared: l.Project.Scripts.Declared}
	for p := lo; p < hi; p++ {
		layers := &l.layers[p]
		extras := reader.read(layers.extras, &layers.problems)
		l.checkNames(extras, &layers.problems)
		l.Profiles[p] = concat(layers.below, extras, layers.above)
		if layers.instanced { // its instances take the rest
			l.Profiles[p] = slices.DeleteFunc(slices.Clone(l.Profiles[p]), func(s keys.Setting) bool { return s.Key != keys.Ignore && s.Key != keys.Silence })
		}
	}
	return none
}

// report notes the problems inside a node, and with show adds them.
func (l *layerer) report(i int32, show bool) {
	if len(l.adapted)+len(l.layers[l.Profile[i]].problems) == 0 {
		return
	}
	n := &l.Graph.Nodes[i]
	for _, found := range []diag.List{l.adapted[i], l.layers[l.Profile[i]].problems} {
		for _, d := range found {
			l.Flawed[i] = l.Flawed[i] || d.Code.Severity == diag.Error
			if show && n.Instance == 0 { // the node that lists it has said the same
				d.Place, d.Entity = n.Locate(d.Place), n.Path
				*l.diags = append(*l.diags, d)
			}
		}
	}
}

func first(s keys.Set) *keys.Setting {
	if len(s) == 0 {
		return nil
	}
	return &s[0]
}

// adoptable reports whether node i is where an optimiser has moved its parent's mesh.
func (l *layerer) adoptable(i int32) bool {
	n := &l.Graph.Nodes[i]
	if !n.HasMesh || n.End != i+1 || n.Parent == graph.None || n.Name() != "" {
		return false
	}
	parent := &l.Graph.Nodes[n.Parent]
	return parent.Name() != "" && parent.Raw().Mesh < 0 && l.entries[i] == nil && !hasSettings(n.Raw().Extras) && !dialect.HasPhysics(n.Raw())
}

func (l *layerer) matchRules(n *graph.Node) (state int32) {
	for r := range l.Rules {
		rule := &l.Rules[r]
		if !rule.Matches(n.Path, n.Name()) && (n.Instance == 0 || !rule.Matches(l.Graph.Nodes[n.Parent].Path, n.Name())) {
			continue
		}
		step := [2]int32{state, int32(r)}
		next, ok := l.ruleStep[step]
		if !ok {
			next = int32(len(l.ruleSets))
			l.ruleSets = append(l.ruleSets, concat(l.ruleSets[state], rule.Settings))
			l.ruleStep[step], l.Matched[r] = next, true
		}
		state = next
	}
	return state
}

// concat joins layers, without a copy when only one has settings.
func concat(layers ...keys.Set) keys.Set {
	var only keys.Set
	for _, layer := range layers {
		if len(layer) > 0 && only != nil {
			return slices.Concat(layers...)
		} else if len(layer) > 0 {
			only = layer
		}
	}
	return only
}
