package assemble

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/build/debris"
	"ksbuild/internal/stage/cook"
	"ksbuild/sceneconfig"
)

// debrisOutline returns the entities of a prefab of fragments, without bodies and colliders. The root is first.
func debrisOutline(prefab *debris.Prefab) []sceneconfig.Entity {
	root := sceneconfig.Entity{
		ID:        1,
		Name:      debris.RootName,
		Path:      debris.RootName,
		Rotation:  vec.NoRotation.To32(),
		Scale:     vec.One.To32(),
		Physics:   sceneconfig.None,
		Precision: sceneconfig.None,
		Network:   sceneconfig.None,
	}
	entities := []sceneconfig.Entity{root}
	for i := range prefab.Fragments {
		e := root
		e.ID = root.ID + 1 + uint32(i)
		e.Parent = root.ID
		e.Name = debris.FragmentName(i)
		e.Path = root.Path + "/" + e.Name
		e.Position = prefab.Fragments[i].Position
		entities = append(entities, e)
	}
	return entities
}

func (s *sceneWriter) debrisPrefab(prefab *debris.Prefab) sceneconfig.Prefab {
	entities := debrisOutline(prefab)
	for i, fragment := range prefab.Fragments {
		e := &entities[i+1]
		e.Body = new(fragment.Body)
		for _, part := range fragment.Parts {
			c := sceneconfig.Collider{
				Shape:         s.shapes.add(&part.Shape, cook.Detail{}),
				Filter:        prefab.Filter,
				Material:      prefab.Material,
				ContactOffset: -1,
				Simulation:    true,
				Query:         true,
			}
			setPose(&c, &part)
			e.Colliders = append(e.Colliders, c)
		}
	}
	return sceneconfig.Prefab{ID: prefab.ID, Name: prefab.Name, Entities: entities}
}

func clientDebris(prefab *debris.Prefab) sceneconfig.ClientPrefab {
	out := sceneconfig.ClientPrefab{ID: prefab.ID, Name: prefab.Name}
	for _, e := range debrisOutline(prefab) {
		out.Entities = append(out.Entities, sceneconfig.ClientEntity{
			ID:       e.ID,
			Path:     e.Path,
			Node:     sceneconfig.None,
			Instance: sceneconfig.None,
			FileNode: sceneconfig.None,
		})
	}
	return out
}
