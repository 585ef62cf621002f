package scenediff

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/bvh"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// sameWithin is how near two pieces of joined scenery count as the same, in metres. An edit beside a piece can cut
// its faces into other triangles, or give them to a holder in whose space they round differently.
const sameWithin = 0.001

// sheet is triangles in the world that behave alike.
type sheet [][3]vec.V3

// withoutScenery returns an entity with only the colliders that are its alone.
func (s *side) withoutScenery(e *sceneconfig.Entity) *sceneconfig.Entity {
	if len(s.pieces) == 0 {
		return e
	}
	out := *e
	out.Colliders = slices.DeleteFunc(slices.Clone(e.Colliders), func(c sceneconfig.Collider) bool {
		return look.IsScenery(s.Scene, e, &c)
	})
	return &out
}

// sheets returns an entity's faces in joined scenery, by a name for how they behave.
func (s *side) sheets(id uint32) map[string]sheet {
	sheets := map[string]sheet{}
	for _, piece := range s.pieces[id] {
		toWorld := look.Transform(piece.Holder, piece.Collider)
		rest := piece.Triangles
		for _, run := range piece.Faces {
			name := s.sheetName(piece.Collider, run)
			for _, t := range rest[:run.Count] {
				var corners [3]vec.V3
				for k, v := range t {
					corners[k] = toWorld.Apply(vec.From32(piece.Vertices[v]))
				}
				sheets[name] = append(sheets[name], corners)
			}
			rest = rest[run.Count:]
		}
	}
	return sheets
}

func (s *side) sheetName(c *sceneconfig.Collider, run sceneconfig.Faces) string {
	name := s.surfaceName(look.MaterialOf(c, run), run.TwoSided)
	if c.Filter != sceneconfig.None {
		name += fmt.Sprint(", filter ", s.tables["filter"][c.Filter].content)
	}
	if c.ContactOffset >= 0 {
		name += fmt.Sprint(", contactOffset ", c.ContactOffset)
	}
	if !c.Query {
		name += ", no queries"
	}
	return name
}

// scenery returns what differs in an entity's faces in joined scenery, whichever entities hold them.
func (d *differ) scenery(id uint32) (values []Value) {
	if d.before.pieces[id] == nil && d.after.pieces[id] == nil {
		return nil
	}
	before, after := d.before.sheets(id), d.after.sheets(id)
	all := maps.Clone(before)
	maps.Copy(all, after)
	for _, name := range slices.Sorted(maps.Keys(all)) {
		was, is := before[name], after[name]
		isSame := slices.Equal(was, is) || was.liesOn(is) && is.liesOn(was)
		if !isSame {
			values = append(values, Value{Key: "scenery (" + name + ")", Old: was.describe(), New: is.describe()})
		}
	}
	return values
}

func normalOf(t [3]vec.V3) vec.V3 { return t[1].Sub(t[0]).Cross(t[2].Sub(t[0])) }

func (s sheet) describe() string {
	if len(s) == 0 {
		return ""
	}
	area := 0.0
	var data []byte
	for _, t := range s {
		area += float64(normalOf(t).Len() / 2)
		for _, p := range t {
			for _, x := range p.To32() {
				data = binary.LittleEndian.AppendUint32(data, math.Float32bits(x))
			}
		}
	}
	return fmt.Sprintf("%s, %.4g square metres, hash %.8x", text.Count(len(s), "triangle"), area, sha256.Sum256(data))
}

// liesOn reports whether the corners, the middles of the edges and the centre of each triangle are on a triangle of the
// other sheet that does not face away.
func (s sheet) liesOn(other sheet) bool {
	boxes := make([]bvh.Box, len(other))
	for i, t := range other {
		boxes[i] = bvh.Around(t[0].Min(t[1]).Min(t[2]), t[0].Max(t[1]).Max(t[2]))
	}
	tree := bvh.New(boxes)
	isOn := func(p, normal vec.V3) (found bool) {
		reach := sameWithin + float64(p.Abs().Largest()/(1<<22))
		margin := vec.One.Scale(reach)
		tree.Query(bvh.Around(p.Sub(margin), p.Add(margin)), func(i int32) bool {
			t := other[i]
			found = normalOf(t).Dot(normal) >= 0 && vec.NearestOnTriangle(p, t[0], t[1], t[2]).Sub(p).Len() <= reach
			return !found
		})
		return found
	}
	for _, t := range s {
		normal := normalOf(t)
		if !isOn(t[0].Add(t[1]).Add(t[2]).Scale(1.0/3), normal) {
			return false
		}
		for k, p := range t {
			if !isOn(p, normal) || !isOn(p.Add(t[(k+1)%3]).Scale(0.5), normal) {
				return false
			}
		}
	}
	return true
}
