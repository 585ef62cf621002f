package author

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author/dialect"
	"ksbuild/internal/stage/read"
	"ksbuild/internal/stage/read/graph"
)

// layeredFile is one file with its settings, before any instance is filled in.
type layeredFile struct {
	*Scene
	rooms    []keys.Record
	world    keys.Set      // what a physics extension says of every room
	unplaced []keys.Record // sidecar entries that may yet match a node of an instance
}

// layerer stacks the layers of one file: name hints, extensions, rules, extras and the sidecar.
type layerer struct {
	scene   *Scene
	diags   *diag.List
	hints   *dialect.Hints // nil if the project turns them off
	physics *dialect.Physics
	rules   *ruleMatcher
	entries map[int32]keys.Set // the sidecar's, by node

	stacks []stack // by profile
	shared map[stackKey]int32

	adapterProblems map[int32]diag.List // by node
	scratch         diag.List           // the same for the node at hand; a local would be allocated for each
}

// stack is a profile before its extras are read.
type stack struct {
	belowExtras, aboveExtras keys.Set
	extras                   string
	instanced                bool
	problems                 diag.List // of the extras, with places relative to the node
}

// stackKey is equal for nodes whose layers are, apart from the sidecar.
type stackKey struct {
	hint, extension *keys.Setting // adapters give equal nodes the same slice
	rules           int32
	extras          string
	instanced       bool
}

// mostShared bounds the profiles that are remembered for sharing. Where no two
// nodes are alike, a map of them all would cost much and find nothing.
const mostShared = 8192

// layer gives every node of a file its settings.
func (a *author) layer(file *read.File) *layeredFile {
	scene := &Scene{
		Declared: a.declared,
		Source:   file.Source,
		Sidecar:  file.Sidecar,
		Graph:    file.Graph,
		Nodes:    make([]Node, len(file.Graph.Nodes)),
	}
	hasLock := file == a.Level || a.partOf(file) != nil
	if hasLock && a.History != nil {
		scene.history = sync.OnceValue(func() History {
			return a.History(file.Source.Path, file.Graph, uidsInExtras(file.Graph))
		})
		scene.bindPaths(a.diags)
	}
	a.declared.readSceneMaterials(file.Source, a.diags)
	l := &layerer{
		scene:           scene,
		diags:           a.diags,
		physics:         dialect.ReadPhysics(file.Source, file.Graph, &a.declared.Tables, a.tablePrefix(file), a.diags),
		rules:           newRuleMatcher(slices.Concat(a.Project.Rules, scene.Sidecar.Rules)),
		stacks:          []stack{{}},
		shared:          map[stackKey]int32{},
		adapterProblems: map[int32]diag.List{},
	}
	out := &layeredFile{Scene: scene, rooms: l.rooms(), world: l.physics.Room}
	for _, rule := range l.rules.rules {
		a.declared.checkNames(rule.Settings, a.diags)
	}
	l.entries, out.unplaced = scene.sidecarEntries(a.diags)
	l.adoptMeshes()
	if a.Project.Settings.Bool(keys.Hints) {
		l.hints = dialect.ReadHints(file.Source, file.Graph, scene.HasMesh)
	}

	for i := range int32(len(scene.Nodes)) {
		l.chooseProfile(i)
	}
	scene.Profiles = make([]keys.Set, len(l.stacks))
	a.Workers.EachRange(len(l.stacks), l.readProfiles)
	if l.hints != nil {
		l.dropCoarseDetails(l.hints.Details)
	}
	l.markMisplaced()
	unmarkedMeshes := l.reportNodes()
	unmarked := l.chooseUnmarked(cmp.Or(a.Unmarked, a.Project.Settings.Word(keys.Unmarked)), unmarkedMeshes)
	for i := range scene.Nodes {
		scene.Nodes[i].Unmarked = unmarked
	}
	checkUnreadExtras(file.Source, a.diags)
	a.declared.readSurfaces(file.Source, a.diags)
	a.declared.AnyAnimated = a.declared.AnyAnimated || file.Source.IsAnimated()

	for i := range a.matchedRules {
		a.matchedRules[i] = a.matchedRules[i] || l.rules.matched[i]
	}
	scene.MatchedRules = l.rules.matched[len(a.matchedRules):]
	return out
}

// tablePrefix starts the names of the filters and materials that a part or a prefab's file adds.
func (a *author) tablePrefix(file *read.File) string {
	if file == a.Level {
		return ""
	}
	if part := a.partOf(file); part != nil {
		return part.Name + ":"
	}
	path, _ := a.Project.Relative(file.Source.Path)
	if path == "" {
		return ""
	}
	return path + ":"
}

// rooms returns the file's rooms: the project's and the sidecar's, over what an extension says of the world.
func (l *layerer) rooms() []keys.Record {
	declared, sidecar := l.scene.Declared, l.scene.Sidecar
	for _, room := range slices.Concat(declared.Project.Rooms, sidecar.Rooms) {
		declared.checkNames(room.Settings, l.diags)
	}
	rooms := project.MergeRooms(declared.Project, sidecar)
	for i := range rooms {
		rooms[i].Settings = concat(l.physics.Room, rooms[i].Settings)
	}
	return rooms
}

// adoptMeshes finds the nodes to which an optimiser has moved their parents' meshes.
func (l *layerer) adoptMeshes() {
	nodes := l.scene.Graph.Nodes
	for i := range int32(len(nodes)) {
		n := &nodes[i]
		isUnnamedLeaf := n.End == i+1 && n.Name() == ""
		if !n.HasMesh || !isUnnamedLeaf || n.Parent == graph.None {
			continue
		}
		parent := &nodes[n.Parent]
		if parent.Name() == "" || parent.Raw().Mesh >= 0 {
			continue
		}
		if l.entries[i] != nil || hasSettings(n.Raw().Extras) || dialect.HasPhysics(n.Raw()) {
			continue
		}
		l.scene.Nodes[i].Adopted = true
		l.scene.Nodes[n.Parent].Adopter = true
	}
}

// chooseProfile gives a node the profile of an earlier one with the same layers, or a new one.
func (l *layerer) chooseProfile(i int32) {
	node, n := &l.scene.Nodes[i], &l.scene.Graph.Nodes[i]
	if node.Adopted {
		return
	}
	l.scratch = nil
	hint := l.hints.Of(i, &l.scratch)
	extension := l.physics.Of(i, &l.scratch)
	if l.scratch != nil {
		l.adapterProblems[i] = l.scratch
	}
	entry := l.entries[i]
	if n.Instance > 0 {
		entry = concat(l.entries[n.Parent], entry)
	}
	key := stackKey{first(hint), first(extension), l.rules.match(l.scene.Graph, i), n.Raw().Extras, n.Instanced}
	if entry == nil {
		if key == (stackKey{}) {
			return
		}
		if profile, ok := l.shared[key]; ok {
			node.Profile = profile
			return
		}
	}

	node.Profile = int32(len(l.stacks))
	if node.Profile == mostShared { // each node left may well add one
		l.stacks = slices.Grow(l.stacks, len(l.scene.Nodes)-int(i))
	}
	l.stacks = append(l.stacks, stack{
		belowExtras: concat(hint, extension, l.rules.settings[key.rules]),
		extras:      key.extras,
		aboveExtras: entry,
		instanced:   n.Instanced,
	})
	if len(l.shared) == mostShared {
		clear(l.shared)
	}
	if entry == nil {
		l.shared[key] = node.Profile
	}
}

func first(s keys.Set) *keys.Setting {
	if len(s) == 0 {
		return nil
	}
	return &s[0]
}

// readProfiles reads the extras of a range of stacks, and joins their layers.
func (l *layerer) readProfiles(lo, hi int) {
	declared := l.scene.Declared
	reader := extrasReader{root: keys.Entity, declared: declared.Project.Scripts.Declared}
	for p := lo; p < hi; p++ {
		stack := &l.stacks[p]
		extras := reader.read(stack.extras, &stack.problems)
		declared.checkNames(extras, &stack.problems)
		settings := inLayerOrder(concat(stack.belowExtras, extras, stack.aboveExtras))
		if stack.instanced { // its instances take the rest
			settings = slices.DeleteFunc(slices.Clone(settings), func(s keys.Setting) bool {
				return s.Key != keys.Ignore && s.Key != keys.Silence
			})
		}
		l.scene.Profiles[p] = settings
	}
}

// markMisplaced takes the nodes at and below a bad transform as flawed, since they are not where they belong.
func (l *layerer) markMisplaced() {
	bad := l.scene.Source.BadTransforms
	if len(bad) == 0 {
		return
	}
	end := int32(0)
	for i := range int32(len(l.scene.Nodes)) {
		if n := &l.scene.Graph.Nodes[i]; bad[n.Index] != nil {
			end = max(end, n.End)
		}
		if i < end {
			l.scene.Nodes[i].Flawed = true
		}
	}
}

// reportNodes reports the problems inside each node that is not below an ignored
// one, and counts the meshes there that name no collider.
func (l *layerer) reportNodes() (unmarkedMeshes int) {
	ignoredUntil := int32(0)
	for i := range int32(len(l.scene.Nodes)) {
		belowIgnored := i < ignoredUntil
		l.reportNode(i, belowIgnored)
		settings := l.scene.Settings(i)
		switch {
		case belowIgnored:
		case settings.Bool(keys.Ignore):
			ignoredUntil = l.scene.Graph.Nodes[i].End
		case l.scene.HasMesh(i) && settings.Get(keys.ColliderType) == nil:
			unmarkedMeshes++
		}
	}
	return unmarkedMeshes
}

func (l *layerer) reportNode(i int32, quiet bool) {
	node, n := &l.scene.Nodes[i], &l.scene.Graph.Nodes[i]
	problems := slices.Concat(l.adapterProblems[i], l.stacks[node.Profile].problems)
	node.Flawed = node.Flawed || problems.Fails(false)
	if quiet || problems == nil || n.Instance > 0 { // the node that lists an instance has said the same
		return
	}
	for _, d := range problems {
		d.Place = n.Locate(d.Place)
		d.Entity = n.Path
		*l.diags = append(*l.diags, d)
	}
}

// chooseUnmarked returns the collider of the file's unmarked meshes. asked is the user's choice, or "".
func (l *layerer) chooseUnmarked(asked string, unmarkedMeshes int) Shape {
	switch {
	case asked != "":
		return ShapeNamed(asked)
	case l.physics.Used:
		return Shape{None: true}
	case l.hints == nil || l.hints.FirstGodot == graph.None:
		return Shape{Type: collider.TriangleMesh}
	}
	if unmarkedMeshes > 0 {
		n := &l.scene.Graph.Nodes[l.hints.FirstGodot]
		name := "this name"
		if mesh := l.hints.FirstGodotMesh; mesh != "" {
			name = fmt.Sprintf("the name of its mesh, %q,", mesh)
		}
		l.diags.Add(diag.HintSwitch, n.Place(),
			"%s is a Godot collision hint, so unmarked meshes (%d here) get no collider",
			name, unmarkedMeshes).On(n.Path)
	}
	return Shape{None: true}
}
