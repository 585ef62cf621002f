package tui

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/settings/tree"
	"ksbuild/internal/tool/explain"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// published is the read-only document of a NAME.scene.json. Its nodes are the entities, and then the player spawns.
type published struct {
	scene    *sceneconfig.Scene
	subject  Subject
	nodes    []node
	entities []*sceneconfig.Entity
	pieces   map[uint32][]look.Piece // of joined scenery, by entity
}

func newPublished(subject Subject) *published {
	s := subject.Published
	p := &published{scene: s, subject: subject, pieces: look.Pieces(s)}
	children := map[uint32][]*sceneconfig.Entity{}
	for i := range s.Entities {
		children[s.Entities[i].Parent] = append(children[s.Entities[i].Parent], &s.Entities[i])
	}
	type pending struct {
		entity *sceneconfig.Entity
		parent int32
	}
	var stack []pending
	push := func(id uint32, parent int32) {
		slices.SortFunc(children[id], func(a, b *sceneconfig.Entity) int { return strings.Compare(b.Path, a.Path) })
		for _, e := range children[id] {
			stack = append(stack, pending{e, parent})
		}
	}
	push(0, -1)
	for len(stack) > 0 {
		next, at := stack[len(stack)-1], int32(len(p.nodes))
		e, above := next.entity, ""
		stack = stack[:len(stack)-1]
		if next.parent >= 0 {
			above = p.nodes[next.parent].path + "/"
		}
		isSolid := func(c sceneconfig.Collider) bool { return !c.Trigger }
		blocks := len(e.Colliders) == 0 || slices.ContainsFunc(e.Colliders, isSolid)
		p.nodes = append(p.nodes, node{
			label: strings.TrimPrefix(e.Path, above), path: e.Path, parent: next.parent, end: at + 1,
			id: e.ID, style: look.StyleFor(e.BodyType(), blocks),
		})
		p.entities = append(p.entities, e)
		push(e.ID, at)
	}
	for i := len(p.nodes) - 1; i >= 0; i-- {
		if n := p.nodes[i]; n.parent >= 0 {
			p.nodes[n.parent].end = max(p.nodes[n.parent].end, n.end)
		}
	}
	for _, spawn := range s.PlayerSpawns {
		end := int32(len(p.nodes)) + 1
		p.nodes = append(p.nodes, node{label: spawn.Path, path: spawn.Path, parent: -1, end: end, style: plain})
	}
	return p
}

// spawn returns the player spawn that a node is, or nil for an entity.
func (p *published) spawn(i int32) *sceneconfig.PlayerSpawn {
	if int(i) < len(p.entities) {
		return nil
	}
	return &p.scene.PlayerSpawns[int(i)-len(p.entities)]
}

func (p *published) problems() diag.List        { return nil }
func (p *published) tables() *sceneconfig.Scene { return p.scene }
func (p *published) pools() map[string]int      { return p.subject.Pools }
func (p *published) navigation() []*route.Mesh  { return p.subject.Navigation }
func (p *published) count() int32               { return int32(len(p.nodes)) }
func (p *published) node(i int32) node          { return p.nodes[i] }

func (p *published) find(path string) (int32, bool) {
	i := slices.IndexFunc(p.nodes, func(n node) bool { return n.path == path })
	return int32(i), i >= 0
}

func (p *published) role(i int32) string {
	if spawn := p.spawn(i); spawn != nil {
		return explain.SpawnRole(p.scene, spawn)
	}
	e := p.entities[i]
	if e.Joined {
		return fmt.Sprintf("%s entity in joined scenery, ID %d", e.BodyType(), e.ID)
	}
	return fmt.Sprintf("%s entity, ID %d", e.BodyType(), e.ID)
}

func (p *published) has(i int32, component string) bool {
	if p.spawn(i) != nil {
		return false
	}
	e := p.entities[i]
	flags := map[string]bool{
		string(e.BodyType()): true,
		"collider":           len(e.Colliders) > 0 || e.Joined,
		"joined":             e.Joined,
		"network":            e.Network != sceneconfig.None,
		"prefab":             e.Prefab != 0,
		"gravity":            e.Gravity != nil,
		"parent":             e.Parent != 0,
		"script":             len(e.Scripts) > 0,
	}
	isScript := func(s sceneconfig.Script) bool { return strings.EqualFold(s.Type, component) }
	isCollider := func(c sceneconfig.Collider) bool {
		return component == "trigger" && c.Trigger || component == string(p.scene.Shapes[c.Shape].Type)
	}
	return flags[strings.ToLower(component)] ||
		slices.ContainsFunc(e.Scripts, isScript) || slices.ContainsFunc(e.Colliders, isCollider)
}

func (p *published) nodeSheet(nodes []int32, room int) sheet {
	return sheet{title: p.nodes[nodes[0]].path, facts: p.lines(nodes[0], room)}
}

func (p *published) lines(i int32, room int) []line {
	if spawn := p.spawn(i); spawn != nil {
		return facts("", spawn)
	}
	e, s, r := p.entities[i], p.scene, &p.scene.Rooms[room]
	out := facts("", map[string]any{"position": e.Position, "rotation": e.Rotation, "scale": e.Scale})
	if e.Marker != "" {
		out = append(out, line{label: "marker", text: string(e.Marker)})
	}
	out = append(out, factLines(explain.MotionFacts(s, e))...)
	for _, script := range e.Scripts {
		out = append(out, facts("scripts."+script.Type, script.Properties)...)
	}
	out = append(out, facts("body", e.Body)...)
	for j := range e.Colliders[:min(len(e.Colliders), 32)] {
		if c := &e.Colliders[j]; !look.IsScenery(s, e, c) {
			out = append(out, p.colliderLines(c, r)...)
		}
	}
	for _, piece := range p.pieces[e.ID] {
		about := map[string]any{"heldBy": piece.Holder.Path, "filter": s.FilterOf(piece.Collider, r).Name}
		out = append(out, facts("joined scenery", about)...)
		out = append(out, p.surfaceLines(piece.Collider, piece.Faces, r)...)
	}
	return slices.Concat(out,
		facts("physics", s.PhysicsOf(e, r)),
		facts("precision", s.PrecisionOf(e, r)),
		facts("network", s.NetworkOf(e, r)),
	)
}

func (p *published) colliderLines(c *sceneconfig.Collider, r *sceneconfig.Room) []line {
	s, shape := p.scene, &p.scene.Shapes[c.Shape]
	about := map[string]any{
		"shape": shape, "position": c.Position, "trigger": c.Trigger,
		"filter": s.FilterOf(c, r).Name, "material": s.MaterialOf(c, r).Name,
	}
	if shape.Type == sceneconfig.Heightfield {
		grid := &s.Heightfields[shape.Heightfield]
		about["samples"] = []int64{grid.Columns, grid.Rows}
	}
	return append(facts(strings.TrimSpace("collider "+c.Name), about), p.surfaceLines(c, s.FacesOf(shape), r)...)
}

// surfaceLines counts the triangles of each material and sidedness among some faces of a collider.
func (p *published) surfaceLines(c *sceneconfig.Collider, faces []sceneconfig.Faces, r *sceneconfig.Room) (out []line) {
	counts := map[string]int{}
	for _, run := range faces {
		name := p.scene.MaterialOf(&sceneconfig.Collider{Material: look.MaterialOf(c, run)}, r).Name
		if run.TwoSided {
			name += ", two-sided"
		}
		counts[name] += int(run.Count)
	}
	if len(counts) > 0 {
		out = []line{{kind: headingLine, label: "surfaces"}}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		out = append(out, line{label: name, text: text.Count(counts[name], "triangle")})
	}
	return out
}

func (p *published) roomSheet(room int) sheet {
	return sheet{title: p.scene.Rooms[room].Name, facts: facts("room", p.scene.Rooms[room])}
}

// facts lists the JSON members of a value under a heading.
func facts(heading string, v any) (out []line) {
	data, _ := json.Marshal(v) // it was read from JSON
	root, _ := tree.ParseJSON(string(data))
	var add func(prefix string, n *tree.Node)
	add = func(prefix string, n *tree.Node) {
		var parts []string
		for i := range n.Items {
			if item := &n.Items[i]; n.Kind == tree.Map || len(item.Items) > 0 {
				add(prefix+"."+cmp.Or(item.Key, strconv.Itoa(i)), item)
			} else {
				parts = append(parts, item.Text)
			}
		}
		if parts != nil {
			out = append(out, line{label: prefix[1:], text: "[" + strings.Join(parts, ", ") + "]"})
		} else if n.IsScalar() {
			out = append(out, line{label: prefix[1:], text: n.Text})
		}
	}
	if root.Kind != tree.Map {
		return nil
	}
	if heading != "" {
		out = []line{{kind: headingLine, label: heading}}
	}
	add("", &root)
	return out
}

func (p *published) surfaces(i int32, _ bool) (out []surface) {
	if spawn := p.spawn(i); spawn != nil {
		return []surface{lineSurface(look.PlayerSpawn(spawn))}
	}
	e := p.entities[i]
	for j := range e.Colliders {
		c := &e.Colliders[j]
		if look.IsScenery(p.scene, e, c) {
			continue
		}
		s := surface{world: look.Transform(e, c), style: look.StyleOf(e, c), kind: string(p.scene.Shapes[c.Shape].Type)}
		s.vertices, s.triangles = look.Triangles(p.scene, c.Shape)
		out = append(out, s)
	}
	for _, piece := range p.pieces[e.ID] {
		out = append(out, surface{
			vertices: piece.Vertices, triangles: piece.Triangles, kind: "joined scenery",
			world: look.Transform(piece.Holder, piece.Collider), style: look.StyleOf(piece.Holder, piece.Collider),
		})
	}
	if e.Marker != "" {
		out = append(out, lineSurface(look.MarkerOf(e)))
	}
	return append(out, motionSurfaces(p.scene, e)...)
}
