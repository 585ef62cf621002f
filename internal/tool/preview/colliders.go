package preview

import (
	"fmt"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// Colouring says what gets a colour of its own.
type Colouring string

// The colourings. The zero value is ByBody.
const (
	ByBody    Colouring = "body"    // each type of body
	ByPart    Colouring = "part"    // each collider
	BySurface Colouring = "surface" // each physics material
)

// collector turns colliders, hitboxes and lines into objects.
type collector struct {
	scene *sceneconfig.Scene
	by    Colouring

	objects, planes, lines []object
	labels                 []label
	count                  int
	styles                 []int  // how many things have each style
	materials              []bool // whether each is shown
}

// collect returns what there is to draw of some entities, which have the poses of a moment.
func collect(s *sceneconfig.Scene, chosen *choice, moment look.Moment, opts Options) *collector {
	all := &collector{
		scene:     s,
		by:        opts.By,
		styles:    make([]int, len(look.Styles)),
		materials: make([]bool, len(s.Materials)),
	}
	// A picture of everything shows joined scenery as the one surface that it is, with no outlines at its seams.
	var pieces map[uint32][]look.Piece
	if opts.Entity != "" {
		pieces = look.Pieces(s)
	}
	patches := make([]look.Patch, len(s.Shapes))
	for _, e := range chosen.entities {
		for _, piece := range pieces[e.ID] {
			all.add(piece.Holder, piece.Collider, piece.Patch)
		}
		for i := range e.Colliders {
			c := &e.Colliders[i]
			if pieces != nil && look.IsScenery(s, e, c) {
				continue
			}
			if patches[c.Shape].Vertices == nil {
				patches[c.Shape] = look.Whole(s, c.Shape)
			}
			all.add(e, c, patches[c.Shape])
		}
		for _, hitbox := range moment.Hitboxes(s, e) {
			all.addHitbox(hitbox)
		}
		if e.Curve != nil {
			all.addLines(look.CurveOf(e))
		}
		if e.Marker != "" {
			all.addLines(look.MarkerOf(e))
		}
		all.addLines(look.Trails(s, e)...)
	}
	for _, spawn := range chosen.spawns {
		all.addLines(look.PlayerSpawn(spawn))
	}
	return all
}

func (all *collector) addHitbox(hitbox look.Placed) {
	o := object{Vertices: hitbox.Vertices, Triangles: hitbox.Triangles, Transform: hitbox.Transform}
	if all.by == ByPart {
		o.Colour = partColour(len(all.objects))
	} else {
		o.Colour = look.Styles[look.Hitbox].Colour
		all.styles[look.Hitbox]++
	}
	all.objects = append(all.objects, o)
}

func (all *collector) addLines(lines ...look.Line) {
	for _, line := range lines {
		all.lines = append(all.lines, lineObject(line))
		all.styles[line.Style]++
	}
}

func (all *collector) add(e *sceneconfig.Entity, c *sceneconfig.Collider, patch look.Patch) {
	style := look.StyleOf(e, c)
	list := &all.objects
	if shapes.Named(all.scene.Shapes[c.Shape].Type).Endless {
		list = &all.planes
	}
	paint := func(p look.Patch, colour [3]uint8) {
		*list = append(*list, object{
			Vertices: p.Vertices, Triangles: p.Triangles, Transform: look.Transform(e, c),
			Colour: colour, Translucent: style == look.Trigger || e.Skeleton != nil, // it would hide the hitboxes
		})
	}
	switch {
	case all.by == ByPart:
		paint(patch, partColour(all.count))
	case all.by == BySurface && style != look.Trigger:
		materials, patches := look.Split(patch, func(run sceneconfig.Faces) sceneconfig.Index {
			if material := look.MaterialOf(c, run); material != sceneconfig.None {
				return material
			}
			return all.scene.Rooms[0].Material
		})
		for i, material := range materials {
			all.materials[material] = true
			paint(patches[i], materialColour(int(material)))
		}
	default:
		all.styles[style]++
		paint(patch, look.Styles[style].Colour)
	}
	all.count++
}

// materialColour is grey for the first material, which most of a level has.
func materialColour(material int) [3]uint8 {
	if material == 0 {
		return look.Styles[0].Colour
	}
	return partColour(material - 1)
}

func (all *collector) keys() (keys []key) {
	if all.by == ByPart || all.count == 0 {
		keys = append(keys, key{label: text.Count(all.count, "collider")})
	}
	for material, isShown := range all.materials {
		if isShown {
			colour := materialColour(material)
			keys = append(keys, key{all.scene.Materials[material].Name, &colour})
		}
	}
	for i, style := range look.Styles {
		if all.styles[i] > 0 {
			keys = append(keys, key{fmt.Sprintf("%s %d", style.Name, all.styles[i]), &style.Colour})
		}
	}
	return keys
}
