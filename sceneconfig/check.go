package sceneconfig

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"ksbuild/internal/format"
	"ksbuild/internal/geom/shapes"
)

// check verifies what a struct tag cannot say. runtime/js/references.js has the same rules in the same order.
func (s *Scene) check() error {
	return cmp.Or(
		s.checkRooms(),
		checkShapes(s.Shapes, len(s.Heightfields), s.Requires),
		checkIDs("/assets", s.Assets, func(a *Asset) uint32 { return a.ID }),
		checkEntities("", s.Entities, s.Joints),
		s.checkPrefabs(),
		s.checkFaces(),
		s.checkMotion(),
	)
}

func (c *Client) check() error {
	entityID := func(e *ClientEntity) uint32 { return e.ID }
	err := cmp.Or(
		checkShapes(c.Shapes, 0, c.Requires),
		checkIDs("/entities", c.Entities, entityID),
		checkIDs("/prefabs", c.Prefabs, func(p *ClientPrefab) uint32 { return p.ID }),
	)
	for i, p := range c.Prefabs {
		err = cmp.Or(err, checkIDs(fmt.Sprintf("/prefabs/%d/entities", i), p.Entities, entityID))
	}
	for i, m := range c.Meshes {
		err = cmp.Or(err, checkTriangles(fmt.Sprint("/meshes/", i), m.Triangles, len(m.Vertices)))
	}
	return err
}

// checkRooms makes sure of a room, and of the filter and the material that one has if it names none.
func (s *Scene) checkRooms() error {
	switch {
	case len(s.Rooms) == 0:
		return fileFault(format.Missing, "/rooms/0", "it has no room")
	case len(s.Filters) == 0:
		return fileFault(format.Missing, "/filters/0", "it has no filter")
	case len(s.Materials) == 0:
		return fileFault(format.Missing, "/materials/0", "it has no material")
	}
	return nil
}

// checkShapes makes sure that each shape has what its type needs.
func checkShapes(list []Shape, heightfields int, requires []string) error {
	for i, shape := range list {
		t := shapes.Named(shape.Type)
		lacks := func(key string) error {
			return faultAt(format.Missing, fmt.Sprintf("/shapes/%d/%s", i, key), "is missing or zero")
		}
		for _, measure := range t.Measures(shapes.Lengths{Size: shape.Size, Radius: shape.Radius, Height: shape.Height}) {
			if slices.Contains(measure.Values, 0) {
				return lacks(measure.Key)
			}
		}
		if t.HasMesh() && shape.Mesh == None {
			return lacks("mesh")
		}
		if shape.Type == Heightfield && int(shape.Heightfield) >= heightfields {
			return faultAt(format.BadIndex, fmt.Sprintf("/shapes/%d/heightfield", i), "is %d, and there is no such heightfield", shape.Heightfield)
		}
		if t.Requires != "" && !slices.Contains(requires, t.Requires) {
			return lacksFeature(t.Requires, fmt.Sprint("/shapes/", i))
		}
	}
	return nil
}

// checkIDs makes sure that a table's IDs rise from above zero.
func checkIDs[T any](pointer string, table []T, idOf func(*T) uint32) error {
	var previous uint32
	for i := range table {
		id := idOf(&table[i])
		if id <= previous {
			at := fmt.Sprintf("%s/%d/id", pointer, i)
			return faultAt(format.BadID, at, "is %d, which is zero, repeated or out of order", id)
		}
		previous = id
	}
	return nil
}

func dangling(pointer string, id uint32) error {
	return faultAt(format.BadReference, pointer, "is the ID %d, which does not exist", id)
}

// checkEntities checks those of the scene or of one prefab, which is at pointer.
func checkEntities(pointer string, entities []Entity, joints []Joint) error {
	if err := checkIDs(pointer+"/entities", entities, func(e *Entity) uint32 { return e.ID }); err != nil {
		return err
	}
	parents := make([]int, len(entities))
	for i := range entities {
		id := entities[i].Parent
		parents[i] = position(entities, id)
		if id != 0 && parents[i] < 0 {
			return dangling(fmt.Sprintf("%s/entities/%d/parent", pointer, i), id)
		}
	}
	for i, joint := range joints {
		for end, id := range joint.Entities {
			if id != 0 && find(entities, id) == nil {
				return dangling(fmt.Sprintf("%s/joints/%d/entities/%d", pointer, i, end), id)
			}
		}
	}
	return checkAncestry(pointer, parents)
}

// checkAncestry makes sure that a walk up the parents ends. They are positions, or -1.
func checkAncestry(pointer string, parents []int) error {
	reachedFrom := make([]int, len(parents)) // the walk that first met each entity, from 1
	for i := range parents {
		at := i
		for at >= 0 && reachedFrom[at] == 0 {
			reachedFrom[at] = i + 1
			at = parents[at]
		}
		if at >= 0 && reachedFrom[at] == i+1 {
			return faultAt(format.Cycle, fmt.Sprintf("%s/entities/%d", pointer, at), "is its own ancestor")
		}
	}
	return nil
}

func (s *Scene) checkPrefabs() error {
	known := map[uint32]bool{}
	for i := range s.Prefabs {
		p, pointer := &s.Prefabs[i], fmt.Sprint("/prefabs/", i)
		if known[p.ID] {
			return faultAt(format.BadID, pointer+"/id", "is %d, which is repeated", p.ID)
		}
		known[p.ID] = true
		if len(p.Entities) == 0 {
			return fileFault(format.Missing, pointer+"/entities/0", "%s has no root", pointer)
		}
		if err := checkEntities(pointer, p.Entities, p.Joints); err != nil {
			return err
		}
	}
	for i, spawn := range s.PlayerSpawns {
		if !known[spawn.Prefab] {
			return dangling(fmt.Sprintf("/playerSpawns/%d/prefab", i), spawn.Prefab)
		}
	}
	for i := range s.Entities {
		e := &s.Entities[i]
		if e.Prefab != 0 && !known[e.Prefab] {
			return dangling(fmt.Sprintf("/entities/%d/prefab", i), e.Prefab)
		}
		if e.Fracture != 0 && !known[e.Fracture] {
			return dangling(fmt.Sprintf("/entities/%d/fracture", i), e.Fracture)
		}
	}
	return nil
}

// Entity returns the entity with an ID, or nil.
func (s *Scene) Entity(id uint32) *Entity { return find(s.Entities, id) }

func find(entities []Entity, id uint32) *Entity {
	if i := position(entities, id); i >= 0 {
		return &entities[i]
	}
	return nil
}

func position(entities []Entity, id uint32) int {
	if id == 0 {
		return -1
	}
	if i, ok := sort.Find(len(entities), func(i int) int { return cmp.Compare(id, entities[i].ID) }); ok {
		return i
	}
	return -1
}
