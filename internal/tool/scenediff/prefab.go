package scenediff

import (
	"fmt"

	"ksbuild/sceneconfig"
)

// prefabs comes before entities, which show their prefab by name.
func (d *differ) prefabs() {
	for _, s := range []*side{d.before, d.after} {
		for _, p := range s.Prefabs {
			s.prefabs[p.ID] = p.Name
		}
	}
	// A prefab of fragments is named after its content, and clients reach it only through the fracture key.
	isDebris := map[uint32]bool{}
	for e := range d.before.allEntities {
		isDebris[e.Fracture] = true
	}
	name := func(p *sceneconfig.Prefab) string { return p.Name }
	table[sceneconfig.Prefab]{
		kind: "prefab", known: true, name: name,
		except:   func(p *sceneconfig.Prefab) bool { return isDebris[p.ID] },
		id:       func(p *sceneconfig.Prefab) uint32 { return p.ID },
		describe: func(_ *side, p *sceneconfig.Prefab) fields { return fields{"id": fmt.Sprint(p.ID)} },
	}.compare(d, d.before.Prefabs, d.after.Prefabs)
	pair(d.before.Prefabs, d.after.Prefabs, name, func(name string, was, is *sceneconfig.Prefab) {
		if was != nil && is != nil {
			d.entities(name, was.Entities, is.Entities)
			d.joints(name, was.Joints, is.Joints)
			d.clips(name, moving{was.Entities, was.Rig}, moving{is.Entities, is.Rig})
		}
	})
	table[sceneconfig.PlayerSpawn]{
		kind: "player spawn",
		name: func(*sceneconfig.PlayerSpawn) string { return "spawn" },
	}.compare(d, d.before.PlayerSpawns, d.after.PlayerSpawns)
}
