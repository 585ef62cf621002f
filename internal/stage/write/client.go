package write

import (
	"io"

	"ksbuild/internal/format"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// writeClient writes NAME.client.json.
func writeClient(w io.Writer, c *assemble.Client, workers *parallel.Workers) error {
	return format.Write(w, clientFile(c), workers)
}

// clientFile puts an assembled client into the published types.
func clientFile(c *assemble.Client) *sceneconfig.Client {
	file := &sceneconfig.Client{
		Format:      sceneconfig.ClientFormat,
		Version:     sceneconfig.Version,
		Name:        c.Name,
		Coordinates: c.Coordinates,
		Shapes:      c.Shapes,
		Entities:    clientEntities(c.Links[0], c.Entities),
	}
	for _, m := range c.Meshes {
		file.Meshes = append(file.Meshes, sceneconfig.ClientMesh{Vertices: m.Vertices, Triangles: m.Triangles})
	}
	for i, p := range c.Prefabs {
		entities := clientEntities(c.Links[i+1], p.Entities)
		file.Prefabs = append(file.Prefabs, sceneconfig.ClientPrefab{ID: p.ID, Name: p.Name, Entities: entities})
	}
	return file
}

func clientEntities(links []assemble.Link, details []sceneconfig.Entity) []sceneconfig.ClientEntity {
	entities := make([]sceneconfig.ClientEntity, len(links))
	for i, link := range links {
		entities[i] = sceneconfig.ClientEntity{
			ID:         link.ID,
			Path:       link.Path,
			Node:       sceneconfig.Index(link.Node),
			Instance:   sceneconfig.Index(link.Instance),
			Prefab:     link.Prefab,
			Fracture:   link.Fracture,
			ClientOnly: link.ClientOnly,
		}
		if link.Detail >= 0 {
			e := &details[link.Detail]
			entities[i].Detail = &sceneconfig.ClientDetail{
				Position:  e.Position,
				Rotation:  e.Rotation,
				Scale:     e.Scale,
				Colliders: e.Colliders,
				Scripts:   e.Scripts,
			}
		}
	}
	return entities
}
