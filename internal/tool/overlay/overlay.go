// Package overlay gives the Blender add-on a published scene to draw.
package overlay

import (
	"bufio"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// mostTriangles bounds what is drawn, since each instance of a mesh is a copy here.
const mostTriangles = 4_000_000

// cooked is the style of what only cooking makes: joined scenery and heightfields.
var cooked = look.Style{Name: "cooked", Colour: [3]uint8{178, 150, 255}}

// layer is all that has one colour. It is in Blender's axes.
type layer struct {
	look.Style
	vertices  [][3]float32
	triangles [][3]uint32
	edges     [][2]uint32
}

// drawing is a scene's layers.
type drawing struct {
	scene     *sceneconfig.Scene
	toBlender vec.Affine
	layers    []layer // by style, and then the cooked one
	outlines  map[sceneconfig.Index]*layer
	triangles int
	leftOut   int // colliders, past mostTriangles
}

// Write writes a line of JSON that lists the layers. After it come the vertices,
// triangles and edges of each, as little-endian float32 and uint32. navigation may be nil.
func Write(w io.Writer, s *sceneconfig.Scene, navigation *route.Mesh) error {
	type entry struct {
		Name      string `json:"name"`
		Colour    [3]int `json:"colour"`
		Vertices  int    `json:"vertices"`
		Triangles int    `json:"triangles"`
		Edges     int    `json:"edges"`
	}
	d, entries := draw(s), []entry{}
	if navigation != nil {
		d.addNavigation(navigation)
	}
	layers := slices.DeleteFunc(d.layers, func(l layer) bool { return l.vertices == nil })
	for _, l := range layers {
		colour := [3]int{int(l.Colour[0]), int(l.Colour[1]), int(l.Colour[2])}
		entries = append(entries, entry{l.Name, colour, len(l.vertices), len(l.triangles), len(l.edges)})
	}
	agents := []string{}
	for _, mesh := range s.NavMeshes {
		agents = append(agents, mesh.Agent)
	}
	out := bufio.NewWriter(w)
	err := json.NewEncoder(out).Encode(map[string]any{"layers": entries, "leftOut": d.leftOut, "agents": agents})
	for _, l := range layers {
		for _, numbers := range []any{l.vertices, l.triangles, l.edges} {
			err = errors.Join(err, binary.Write(out, binary.LittleEndian, numbers))
		}
	}
	return errors.Join(err, out.Flush())
}

func draw(s *sceneconfig.Scene) *drawing {
	d := &drawing{scene: s, outlines: map[sceneconfig.Index]*layer{}}
	d.toBlender.M = vec.M3{X: vec.V3{X: 1}, Y: vec.V3{Z: 1}, Z: vec.V3{Y: -1}}
	if s.Coordinates == "unity" {
		d.toBlender.M.X.X = -1
	}
	for _, style := range look.Styles {
		d.layers = append(d.layers, layer{Style: style})
	}
	d.layers = append(d.layers, layer{Style: cooked})

	for i := range s.Entities {
		d.addEntity(&s.Entities[i])
	}
	for i := range s.PlayerSpawns {
		d.addLine(look.PlayerSpawn(&s.PlayerSpawns[i]))
	}
	return d
}

func (d *drawing) addEntity(e *sceneconfig.Entity) {
	for i := range e.Colliders {
		d.addCollider(e, &e.Colliders[i])
	}
	for _, hitbox := range (look.Moment{}).Hitboxes(d.scene, e) {
		d.add(look.Hitbox, outline(hitbox.Vertices, hitbox.Triangles), hitbox.Transform)
	}
	for _, trail := range look.Trails(d.scene, e) {
		d.addLine(trail)
	}
	if e.Curve != nil {
		d.addLine(look.CurveOf(e))
	}
	if e.Marker != "" {
		d.addLine(look.MarkerOf(e))
	}
}

func (d *drawing) addNavigation(m *route.Mesh) {
	for _, g := range look.Grounds(m) {
		d.add(g.Style, &layer{vertices: g.Vertices, triangles: g.Triangles, edges: g.Rim}, vec.Identity)
	}
	for _, line := range look.Links(m) {
		d.addLine(line)
	}
	for _, problem := range m.Problems {
		for _, line := range look.Marks(problem) {
			d.addLine(line)
		}
	}
}

func outline(vertices [][3]float32, triangles [][3]uint32) *layer {
	return &layer{vertices: vertices, triangles: triangles, edges: look.Edges(vertices, triangles)}
}

func (d *drawing) addCollider(e *sceneconfig.Entity, c *sceneconfig.Collider) {
	if d.outlines[c.Shape] == nil {
		d.outlines[c.Shape] = outline(look.Triangles(d.scene, c.Shape))
	}
	style := look.StyleOf(e, c)
	if shapes.Named(d.scene.Shapes[c.Shape].Type).Cooked || look.IsScenery(d.scene, e, c) {
		style = len(look.Styles)
	}
	d.add(style, d.outlines[c.Shape], look.Transform(e, c))
}

func (d *drawing) addLine(line look.Line) {
	var strip layer
	for i, point := range line.Points {
		strip.vertices = append(strip.vertices, point.To32())
		strip.edges = append(strip.edges, [2]uint32{uint32(max(i-1, 0)), uint32(i)})
	}
	d.add(line.Style, &strip, vec.Identity)
}

func (d *drawing) add(style int, shape *layer, world vec.Affine) {
	if d.triangles+len(shape.triangles) > mostTriangles {
		d.leftOut++
		return
	}
	d.triangles += len(shape.triangles)
	to, place := &d.layers[style], d.toBlender.Mul(world)
	first := uint32(len(to.vertices))
	for _, v := range shape.vertices {
		to.vertices = append(to.vertices, place.Apply(vec.From32(v)).To32())
	}
	for _, t := range shape.triangles {
		to.triangles = append(to.triangles, [3]uint32{first + t[0], first + t[1], first + t[2]})
	}
	for _, e := range shape.edges {
		to.edges = append(to.edges, [2]uint32{first + e[0], first + e[1]})
	}
}
