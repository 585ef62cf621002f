package assemble

import (
	"math"

	"github.com/zeebo/xxh3"

	"ksbuild/collider"
	"ksbuild/internal/geom/meshbytes"
	"ksbuild/sceneconfig"
)

// shapeTable stores each distinct shape and mesh once.
type shapeTable struct {
	shapes []sceneconfig.Shape
	meshes []sceneconfig.Mesh

	byShape   map[shapeKey]sceneconfig.Index
	byPointer map[*collider.Mesh]sceneconfig.Index
	byContent map[meshKey]sceneconfig.Index
	hash      *xxh3.Hasher
}

// shapeKey holds floats as bits, since a map hashes plain memory fastest.
type shapeKey struct {
	kind, x, y, z, radius, height uint32
	mesh                          sceneconfig.Index
}

type meshKey struct {
	vertices int
	sum      xxh3.Uint128
}

func newShapeTable() *shapeTable {
	return &shapeTable{
		hash:      xxh3.New(),
		byShape:   map[shapeKey]sceneconfig.Index{},
		byPointer: map[*collider.Mesh]sceneconfig.Index{nil: sceneconfig.None},
		byContent: map[meshKey]sceneconfig.Index{},
	}
}

func (t *shapeTable) add(s *collider.Shape) sceneconfig.Index {
	bits := math.Float32bits
	key := shapeKey{uint32(s.Type), bits(s.Size[0]), bits(s.Size[1]), bits(s.Size[2]), bits(s.Radius), bits(s.Height), t.mesh(s.Mesh)}
	i, ok := t.byShape[key]
	if !ok {
		i = sceneconfig.Index(len(t.shapes))
		t.shapes = append(t.shapes, sceneconfig.Shape{
			Type:   sceneconfig.ShapeType(s.Type.String()),
			Size:   s.Size,
			Radius: s.Radius,
			Height: s.Height,
			Mesh:   key.mesh,
		})
		t.byShape[key] = i
	}
	return i
}

func (t *shapeTable) mesh(m *collider.Mesh) sceneconfig.Index {
	if i, ok := t.byPointer[m]; ok {
		return i
	}
	t.hash.Reset()
	_ = meshbytes.Write(t.hash, m.Vertices, m.Triangles) // a hash takes every write
	key := meshKey{len(m.Vertices), t.hash.Sum128()}
	i, ok := t.byContent[key]
	if !ok {
		i = sceneconfig.Index(len(t.meshes))
		t.meshes = append(t.meshes, sceneconfig.Mesh{Vertices: m.Vertices, Triangles: m.Triangles})
		t.byContent[key] = i
	}
	t.byPointer[m] = i
	return i
}

// shapeList is the shapes of a range of entities in node order, with few repeats.
// It spares the pass in ID order a lookup, and a cache miss, for each collider.
type shapeList struct {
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
			l.final[at] = table.add(l.shapes[at])
		}
		colliders[i].Shape = l.final[at]
	}
}
