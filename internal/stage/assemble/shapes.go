package assemble

import (
	"encoding/binary"
	"fmt"
	"math"

	"github.com/zeebo/xxh3"

	"ksbuild/collider"
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/internal/stage/cook"
	"ksbuild/sceneconfig"
)

// shapeTable stores each distinct shape, mesh and heightfield once.
type shapeTable struct {
	shapes       []sceneconfig.Shape
	meshes       []sceneconfig.Mesh
	heightfields []sceneconfig.HeightGrid

	byShape map[shapeKey]sceneconfig.Index
	// These lead to a mesh or to a heightfield.
	byPointer map[*collider.Mesh]sceneconfig.Index
	byContent map[xxh3.Uint128]sceneconfig.Index
	hash      *xxh3.Hasher
}

// shapeKey holds floats as bits, since a map hashes plain memory fastest.
type shapeKey struct {
	kind, x, y, z, radius, height uint32
	geometry                      sceneconfig.Index
}

func newShapeTable() *shapeTable {
	return &shapeTable{
		hash:      xxh3.New(),
		byShape:   map[shapeKey]sceneconfig.Index{},
		byPointer: map[*collider.Mesh]sceneconfig.Index{nil: sceneconfig.None},
		byContent: map[xxh3.Uint128]sceneconfig.Index{},
	}
}

func (t *shapeTable) add(s *collider.Shape, detail cook.Detail) sceneconfig.Index {
	bits, geometry := math.Float32bits, t.geometry(s.Mesh, detail)
	key := shapeKey{uint32(s.Type), bits(s.Size[0]), bits(s.Size[1]), bits(s.Size[2]), bits(s.Radius), bits(s.Height), geometry}
	if i, ok := t.byShape[key]; ok {
		return i
	}
	shape := sceneconfig.Shape{
		Type:   sceneconfig.ShapeType(s.Type.String()),
		Size:   s.Size,
		Radius: s.Radius,
		Height: s.Height,
		Mesh:   geometry,
	}
	if detail.Field != nil {
		shape.Mesh = sceneconfig.None
		shape.Heightfield = geometry
	}
	t.byShape[key] = sceneconfig.Index(len(t.shapes))
	t.shapes = append(t.shapes, shape)
	return t.byShape[key]
}

// geometry returns the index of a mesh, or of the heightfield that it stands for.
func (t *shapeTable) geometry(m *collider.Mesh, detail cook.Detail) sceneconfig.Index {
	if i, ok := t.byPointer[m]; ok {
		return i
	}
	content := t.contentOf(m, detail)
	i, known := t.byContent[content]
	switch field := detail.Field; {
	case known:
	case field != nil:
		i = sceneconfig.Index(len(t.heightfields))
		t.heightfields = append(t.heightfields, sceneconfig.HeightGrid{
			Columns: int64(field.Columns),
			Rows:    int64(field.Rows),
			Samples: field.Samples,
			Faces:   detail.Faces,
		})
	default:
		i = sceneconfig.Index(len(t.meshes))
		t.meshes = append(t.meshes, sceneconfig.Mesh{Vertices: m.Vertices, Triangles: m.Triangles, Faces: detail.Faces})
	}
	t.byContent[content] = i
	t.byPointer[m] = i
	return i
}

func (t *shapeTable) contentOf(m *collider.Mesh, detail cook.Detail) xxh3.Uint128 {
	// A hash takes every write.
	t.hash.Reset()
	fmt.Fprintln(t.hash, len(m.Vertices), len(m.Triangles), len(detail.Faces))
	_ = meshbytes.Write(t.hash, m.Vertices, m.Triangles)
	_ = binary.Write(t.hash, binary.LittleEndian, detail.Faces)
	if field := detail.Field; field != nil {
		fmt.Fprintln(t.hash, field.Columns)
		_ = binary.Write(t.hash, binary.LittleEndian, field.Samples)
	}
	return t.hash.Sum128()
}

// shapeList is the shapes of a range of entities in node order, with few repeats.
// It spares the pass in ID order a lookup, and a cache miss, for each collider.
type shapeList struct {
	cooked *cook.Scene
	shapes []*collider.Shape
	final  []sceneconfig.Index // by shape; None until it is in the table
	recent [256]int32          // by job, folded: its last shape, from 1
}

func (l *shapeList) add(s *collider.Shape, job int32) sceneconfig.Index {
	recent := &l.recent[uint8(job)]
	if *recent == 0 || *l.shapes[*recent-1] != *s {
		l.shapes = append(l.shapes, s)
		l.final = append(l.final, sceneconfig.None)
		*recent = int32(len(l.shapes))
	}
	return sceneconfig.Index(*recent - 1)
}

// renumber changes the colliders' shapes from indexes of l to those of the table.
func (l *shapeList) renumber(colliders []sceneconfig.Collider, table *shapeTable) {
	for i := range colliders {
		at := colliders[i].Shape
		if l.final[at] == sceneconfig.None {
			l.final[at] = table.add(l.shapes[at], l.cooked.Detail(l.shapes[at].Mesh))
		}
		colliders[i].Shape = l.final[at]
	}
}
