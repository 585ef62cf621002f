package scenediff

import (
	"maps"
	"slices"

	"ksbuild/sceneconfig"
)

func (c *Change) collides(why string) { c.Collision = append(c.Collision, why) }

// blocks reports whether a collider can stop a body or a sweep.
func blocks(c sceneconfig.Collider) bool { return !c.Trigger && (c.Simulation || c.Query) }

func (s *side) isOnClients(e *sceneconfig.Entity) bool {
	return e != nil && s.NetworkOf(e, &s.Rooms[0]).Existence != "server"
}

// solids counts the colliders of an entity, which may be nil, that clients predict against.
func (s *side) solids(e *sceneconfig.Entity) map[sceneconfig.Collider]int {
	if !s.isOnClients(e) {
		return nil
	}
	solids := map[sceneconfig.Collider]int{}
	for _, c := range s.renumbered(e).Colliders {
		if blocks(c) {
			c.Name = ""
			solids[c]++
		}
	}
	return solids
}

// checkCollision marks the changes to an entity that make old clients predict wrongly. Either side may be nil.
func (d *differ) checkCollision(c *Change, was, is *sceneconfig.Entity, sceneryDiffers bool) {
	before, after := d.before.solids(was), d.after.solids(is)
	switch {
	case sceneryDiffers && (before != nil || after != nil):
		c.collides("its faces in the scenery differ")
	case len(before) == 0 && len(after) == 0:
	case len(before) == 0:
		c.collides("it is solid, and was not there or not solid")
	case len(after) == 0:
		c.collides("it was solid, and is gone or no longer solid")
	default:
		if !maps.Equal(before, after) {
			c.collides("its colliders differ")
		}
		checkBody(c, was, is)
	}
}

// physicsKeys are the keys of an entity or a room that decide where a body is stopped.
var physicsKeys = []string{
	"body.type", "body.slopeLimit", "body.stepOffset", "body.skinWidth", "body.minMoveDistance",
	"physics.contactOffset", "physics.mode", "filter", "material", "backFaceQueries",
}

func checkBody(c *Change, was, is *sceneconfig.Entity) {
	// Where a free body starts does not matter: the server says where it is.
	isFree := is.BodyType() == sceneconfig.Dynamic || is.BodyType() == sceneconfig.Character
	if !isFree && (was.Position != is.Position || was.Rotation != is.Rotation) {
		c.collides("it is solid, and has moved")
	}
	checkKeys(c, physicsKeys...)
}

// checkKeys marks a change if any of the keys differ.
func checkKeys(c *Change, keys ...string) {
	for _, v := range c.Values {
		if slices.Contains(keys, v.Key) {
			c.collides("its " + v.Key + " differs")
		}
	}
}

// inUse is the names of the filters and materials that something solid has.
type inUse struct{ filters, materials map[string]bool }

func (s *side) inUse() inUse {
	used := inUse{map[string]bool{}, map[string]bool{}}
	use := func(filter, material sceneconfig.Index) {
		if filter >= 0 && int(filter) < len(s.Filters) {
			used.filters[s.Filters[filter].Name] = true
		}
		if material >= 0 && int(material) < len(s.Materials) {
			used.materials[s.Materials[material].Name] = true
		}
	}
	for _, room := range s.Rooms {
		use(room.Filter, room.Material)
	}
	for i := range s.Shapes {
		for _, run := range s.FacesOf(&s.Shapes[i]) {
			use(sceneconfig.None, run.Material)
		}
	}
	for e := range s.allEntities {
		for _, c := range e.Colliders {
			if blocks(c) && s.isOnClients(e) {
				use(c.Filter, c.Material)
			}
		}
	}
	return used
}

// allEntities yields the entities of the scene and of its prefabs.
func (s *side) allEntities(yield func(*sceneconfig.Entity) bool) {
	lists := [][]sceneconfig.Entity{s.Entities}
	for _, p := range s.Prefabs {
		lists = append(lists, p.Entities)
	}
	for _, list := range lists {
		for i := range list {
			if !yield(&list[i]) {
				return
			}
		}
	}
}
