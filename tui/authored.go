package tui

import (
	"slices"
	"strings"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/settings/scripts"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/tool/edit"
	"ksbuild/internal/tool/explain"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// authored is the document of a glTF scene.
type authored struct{ *edit.Session }

func (a authored) problems() diag.List        { return a.Problems() }
func (a authored) tables() *sceneconfig.Scene { return a.Published }
func (a authored) navigation() []*route.Mesh  { return a.Navigation }
func (a authored) role(i int32) string        { return explain.Role(a.Result, i) }

func (a authored) declared() *author.Declarations { return a.Level.Authored.Declared }

func (a authored) find(path string) (int32, bool) {
	if a.Published == nil {
		return 0, false
	}
	return a.Level.Authored.Find(path)
}

func (a authored) count() int32 {
	if a.Published == nil {
		return 0
	}
	return int32(len(a.Level.Resolved.Graph.Nodes))
}

func (a authored) entity(i int32) *resolve.Entity {
	if e := a.Level.Resolved.EntityAt(i); e != graph.None {
		return &a.Level.Resolved.Entities[e]
	}
	return nil
}

func (a authored) node(i int32) node {
	n := &a.Level.Resolved.Graph.Nodes[i]
	out := node{label: n.Path, path: n.Path, parent: n.Parent, end: n.End, style: plain}
	if n.Parent != graph.None {
		out.label = strings.TrimPrefix(n.Path[len(a.Level.Resolved.Graph.Nodes[n.Parent].Path):], "/")
	}
	if e := a.entity(i); e != nil {
		const mostLookedAt = 64
		isSolid := func(c resolve.Collider) bool { return c.Spec.Solid() }
		lookedAt := e.Colliders[:min(len(e.Colliders), mostLookedAt)]
		blocks := len(lookedAt) == 0 || slices.ContainsFunc(lookedAt, isSolid)
		out.id = a.Level.Identity.IDs[a.Level.Resolved.Owner[i]]
		out.style = look.StyleFor(e.Body, blocks)
	} else if a.Level.Resolved.Owner[i] == resolve.LeftOut {
		out.style = hidden
	}
	return out
}

func (a authored) has(i int32, component string) bool {
	e := a.entity(i)
	if e == nil {
		return false
	}
	flags := map[string]bool{
		string(e.Body): true,
		"collider":     len(e.Colliders) > 0,
		"network":      e.Spec.Network,
		"prefab":       e.Spec.Prefab != 0,
		"gravity":      e.Gravity != nil,
		"parent":       e.Parent != graph.None,
		"script":       e.Spec.Scripts != nil,
		"joint":        e.Spec.Joint,
	}
	isScript := func(s *scripts.Script) bool { return s.Is(component) || strings.EqualFold(s.Name, component) }
	isCollider := func(c resolve.Collider) bool {
		shape := a.Level.Resolved.Jobs[c.Job].Request.Type
		return component == "trigger" && c.Spec.Published.Trigger || component == shape.String()
	}
	return flags[strings.ToLower(component)] ||
		slices.ContainsFunc(e.Spec.Scripts, isScript) || slices.ContainsFunc(e.Colliders, isCollider)
}

func (a authored) pools() map[string]int {
	counts := map[string]int{}
	for _, pool := range a.Pools {
		counts[pool.Prefab] = pool.Count
	}
	return counts
}

func (a authored) surfaces(i int32, sources bool) []surface {
	return append(a.colliderSurfaces(i, sources), a.motionSurfaces(i)...)
}

// motionSurfaces goes by what was last published, since an edit of what moves runs the whole level again.
func (a authored) motionSurfaces(i int32) (out []surface) {
	n := &a.Level.Resolved.Graph.Nodes[i]
	turn, _ := n.World.M.Decompose()
	pose := vec.Affine{M: turn, T: n.World.T}
	e := a.entity(i)
	if e == nil {
		if explain.SpawnAt(a.Published, n.Path) != nil {
			return []surface{lineSurface(look.Marker(sceneconfig.SpawnMarker, pose))}
		}
		return nil
	}
	if published := a.Published.Entity(a.Level.Identity.IDs[a.Level.Resolved.Owner[i]]); published != nil {
		out = motionSurfaces(a.Published, published)
	}
	if a.Published.Coordinates == "unity" {
		for k := range out {
			out[k].world = vec.Affine{M: vec.Diagonal(vec.V3{X: -1, Y: 1, Z: 1})}.Mul(out[k].world)
		}
	}
	if e.Spec.Marker != "" {
		out = append(out, lineSurface(look.Marker(e.Spec.Marker, pose)))
	}
	return out
}

func (a authored) colliderSurfaces(i int32, sources bool) (out []surface) {
	owner := a.Level.Resolved.Owner[i]
	if owner < 0 || !sources && a.entity(i) == nil {
		return nil
	}
	e := &a.Level.Resolved.Entities[owner]
	shapes := a.shapesOf(owner)
	for j, c := range shapes.From {
		if e.Node != i && c.Node != i {
			continue
		}
		part := &shapes.Parts[j]
		s := surface{style: look.StyleFor(e.Body, c.Spec.Solid()), kind: part.Shape.Type.String()}
		local := vec.TRS(vec.From64(part.Position), vec.QuatFrom64(part.Rotation), vec.From64(part.Scale))
		s.world = shapes.Pose().Mul(local)
		s.vertices, s.triangles = a.trianglesOf(&part.Shape)
		s.off, _ = a.Level.ErrorOf(c, shapes.Parts[j:j+1])
		out = append(out, s)
		if !sources || j > 0 && shapes.From[j-1] == c {
			continue
		}
		source, _, err := build.ReadMesh(&a.Level.Resolved.Jobs[c.Job])
		if err == nil { // else it is among the problems
			mesh, world := source.Mesh, a.Level.Resolved.Graph.Nodes[c.Frame].World
			out = append(out, surface{vertices: mesh.Vertices, triangles: mesh.Triangles, world: world, style: plain})
		}
	}
	return out
}

// shapesOf returns the cooked shapes of an entity. A piece of joined scenery has none
// that are its own, so it is shown as it was before.
func (a authored) shapesOf(entity int32) *build.Entity {
	cooked := &a.Level.Cooked.Entities[entity]
	isScenery := func(p collider.Part) bool { return a.Level.Cooked.Detail(p.Shape.Mesh).Scenery }
	if a.Level.Cooked.IsJoined(entity) || slices.ContainsFunc(cooked.Parts, isScenery) {
		return &a.Level.Built.Entities[entity]
	}
	return cooked
}

func (a authored) trianglesOf(shape *collider.Shape) (vertices [][3]float32, triangles [][3]uint32) {
	if field := a.Level.Cooked.Detail(shape.Mesh).Field; field != nil {
		unplaced := *field // the part has its pose
		unplaced.Center = vec.V3{}
		unplaced.Rotation = vec.NoRotation
		mesh := unplaced.Mesh()
		for _, v := range mesh.Vertices {
			vertices = append(vertices, v.To32())
		}
		return vertices, mesh.Triangles
	}
	if shape.Mesh != nil {
		return shape.Mesh.Vertices, shape.Mesh.Triangles
	}
	kind := sceneconfig.ShapeType(shape.Type.String())
	return look.Primitive(&sceneconfig.Shape{Type: kind, Size: shape.Size, Radius: shape.Radius, Height: shape.Height})
}
