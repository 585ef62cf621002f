package sceneconfig

// Prefab is a group of entities that a server can spawn. Its ID is the same in
// every scene. Its entities' IDs are local, and their poses are relative to its root.
type Prefab struct {
	ID   uint32 `json:"id" range:"1.." format:"required"`
	Name string `json:"name" format:"required"`
	// File is the glTF file that has its nodes, from the level's folder. Only a scene for clients names it.
	File     string   `json:"file,omitempty"`
	Entities []Entity `json:"entities" format:"lines"` // in ID order
	Joints   []Joint  `json:"joints" default:"[]" format:"std"`
	Rig      *Rig     `json:"rig" default:"null"` // nil if no clip moves one of its entities
}

// Root returns the entity that the others are below.
func (p *Prefab) Root() *Entity {
	for i := range p.Entities {
		if p.Entities[i].Parent == 0 {
			return &p.Entities[i]
		}
	}
	return nil
}

// PlayerSpawn is a prefab to spawn for each player, who then owns it.
type PlayerSpawn struct {
	Prefab   uint32     `json:"prefab" format:"required"`
	Path     string     `json:"path"`
	Position [3]float32 `json:"position" default:"[0,0,0]"`
	Rotation [4]float32 `json:"rotation" default:"[0,0,0,1]"`
	// Scale is the instance's. The prefab's colliders do not include it.
	Scale            [3]float32 `json:"scale" default:"[1,1,1]"`
	OwnerPermissions Permission `json:"ownerPermissions"`
}

// Prefab returns the prefab with a name, or nil.
func (s *Scene) Prefab(name string) *Prefab {
	for i := range s.Prefabs {
		if s.Prefabs[i].Name == name {
			return &s.Prefabs[i]
		}
	}
	return nil
}

// PrefabByID returns the prefab with an ID, or nil.
func (s *Scene) PrefabByID(id uint32) *Prefab {
	for i := range s.Prefabs {
		if s.Prefabs[i].ID == id {
			return &s.Prefabs[i]
		}
	}
	return nil
}
