package look

import (
	"slices"

	"ksbuild/sceneconfig"
)

// Patch is some of a shape's triangles, with only the vertices that they use.
type Patch struct {
	Vertices  [][3]float32
	Triangles [][3]uint32
	// Faces covers the triangles in order. It is nil if the shape has none.
	Faces []sceneconfig.Faces
}

// Whole returns all of a shape as a patch. It may share the scene's slices.
func Whole(s *sceneconfig.Scene, shape sceneconfig.Index) Patch {
	vertices, triangles := Triangles(s, shape)
	return Patch{Vertices: vertices, Triangles: triangles, Faces: s.FacesOf(&s.Shapes[shape])}
}

// Split sorts the faces of a patch by a key, and returns the keys in order of first use, with a patch for each.
func Split[K comparable](whole Patch, keyOf func(sceneconfig.Faces) K) (keys []K, patches []Patch) {
	if len(whole.Faces) == 0 {
		return []K{keyOf(sceneconfig.Faces{Material: sceneconfig.None})}, []Patch{whole}
	}
	indexes := map[K]int{}
	rest := whole.Triangles
	for _, run := range whole.Faces {
		key := keyOf(run)
		if _, ok := indexes[key]; !ok {
			indexes[key] = len(keys)
			keys = append(keys, key)
			patches = append(patches, Patch{})
		}
		p := &patches[indexes[key]]
		p.Triangles = append(p.Triangles, rest[:run.Count]...)
		p.Faces = append(p.Faces, run)
		rest = rest[run.Count:]
	}
	type copied struct{ patch, number uint32 } // patches count from 1
	copies := make([]copied, len(whole.Vertices))
	for i := range patches {
		p := &patches[i]
		for t := range p.Triangles {
			for k, v := range p.Triangles[t] {
				if copies[v].patch != uint32(i+1) {
					copies[v] = copied{patch: uint32(i + 1), number: uint32(len(p.Vertices))}
					p.Vertices = append(p.Vertices, whole.Vertices[v])
				}
				p.Triangles[t][k] = copies[v].number
			}
		}
	}
	return keys, patches
}

// MaterialOf returns the material of some faces of a collider, or None for the room's.
func MaterialOf(c *sceneconfig.Collider, run sceneconfig.Faces) sceneconfig.Index {
	if run.Material == sceneconfig.None {
		return c.Material
	}
	return run.Material
}

// IsScenery reports whether a collider of an entity is joined scenery, whose faces belong to several entities.
func IsScenery(s *sceneconfig.Scene, e *sceneconfig.Entity, c *sceneconfig.Collider) bool {
	namesAnother := func(run sceneconfig.Faces) bool { return run.Entity != 0 && run.Entity != e.ID }
	return slices.ContainsFunc(s.FacesOf(&s.Shapes[c.Shape]), namesAnother)
}

// Piece is the faces that one entity has in a collider of joined scenery.
type Piece struct {
	Patch
	Holder   *sceneconfig.Entity // the entity that has the collider
	Collider *sceneconfig.Collider
}

// Pieces returns all joined scenery, by the ID of the entity that the designer placed. One that is quite hidden has none.
func Pieces(s *sceneconfig.Scene) map[uint32][]Piece {
	pieces := map[uint32][]Piece{}
	for i := range s.Entities {
		holder := &s.Entities[i]
		for j := range holder.Colliders {
			c := &holder.Colliders[j]
			if !IsScenery(s, holder, c) {
				continue
			}
			ids, patches := Split(Whole(s, c.Shape), func(run sceneconfig.Faces) uint32 {
				if run.Entity == 0 {
					return holder.ID
				}
				return run.Entity
			})
			for n, id := range ids {
				pieces[id] = append(pieces[id], Piece{Patch: patches[n], Holder: holder, Collider: c})
			}
		}
	}
	return pieces
}
