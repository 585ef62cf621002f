package sceneconfig

import (
	"fmt"
	"slices"

	"ksbuild/internal/format"
)

// Faces describes some triangles in a row of a mesh or a heightfield.
type Faces struct {
	Count int64 `json:"count" range:"1..4294967295" format:"required"`
	// Material is None for the collider's.
	Material Index `json:"material" default:"-1" index:"materials"`
	// Entity is the ID of the piece of joined scenery that they belong to, or 0 for the collider's own entity.
	Entity   uint32 `json:"entity" default:"0"`
	TwoSided bool   `json:"twoSided" default:"false"` // they block from behind too
}

// Triangles returns the surface of a shape that has a mesh or a heightfield, and
// nil for others. A mesh's lists are shared. A heightfield's are made by each call.
func (s *Scene) Triangles(shape *Shape) (vertices [][3]float32, triangles [][3]uint32) {
	switch {
	case shape.Type == Heightfield:
		return s.Heightfields[shape.Heightfield].surface(shape.Size)
	case shape.Mesh != None:
		return s.Meshes[shape.Mesh].Vertices, s.Meshes[shape.Mesh].Triangles
	}
	return nil, nil
}

// FacesOf returns what the triangles of a shape are made of and belong to, in their
// order. It is nil if all are one-sided, and have the collider's material and entity.
func (s *Scene) FacesOf(shape *Shape) []Faces {
	switch {
	case shape.Type == Heightfield:
		return s.Heightfields[shape.Heightfield].Faces
	case shape.Mesh != None:
		return s.Meshes[shape.Mesh].Faces
	}
	return nil
}

// checkFaces checks the faces of every mesh and heightfield.
func (s *Scene) checkFaces() error {
	for i := range s.Meshes {
		m := &s.Meshes[i]
		if err := s.checkFacesOf(fmt.Sprint("/meshes/", i), m.Faces, m.IndexCount/3); err != nil {
			return err
		}
	}
	for i := range s.Heightfields {
		h := &s.Heightfields[i]
		if err := s.checkFacesOf(fmt.Sprint("/heightfields/", i), h.Faces, h.triangleCount()); err != nil {
			return err
		}
	}
	return nil
}

func (s *Scene) checkFacesOf(pointer string, faces []Faces, triangles int64) error {
	count := int64(0)
	for i, run := range faces {
		count += run.Count
		if run.Entity != 0 && s.Entity(run.Entity) == nil {
			return dangling(fmt.Sprintf("%s/faces/%d/entity", pointer, i), run.Entity)
		}
		if run.Entity != 0 && !slices.Contains(s.Requires, format.Joined) {
			return lacksFeature(format.Joined, pointer)
		}
		if run.TwoSided && !slices.Contains(s.Requires, format.TwoSided) {
			return lacksFeature(format.TwoSided, pointer)
		}
	}
	if len(faces) > 0 && count != triangles {
		return faultAt(format.BadGeometry, pointer+"/faces", "cover %d triangles of %d", count, triangles)
	}
	return nil
}

func lacksFeature(feature, user string) error {
	return faultAt(format.Missing, "/requires", "lacks %q, which %s needs", feature, user)
}
