package assemble

import (
	"cmp"
	"path/filepath"
	"slices"

	"ksbuild/internal/blend"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/build/debris"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// client fills in the client's file, which has nothing that only the server may know.
type client struct {
	debris *debris.Result
	shapes *shapeTable
	parts  map[*graph.Source]string // the file that a client loads for each
}

func clientFile(in *Input) *sceneconfig.Client {
	c := &client{debris: in.Debris, shapes: newShapeTable(), parts: partFiles(in.level().Authored)}
	out := &sceneconfig.Client{
		Format:      sceneconfig.ClientFormat,
		Version:     sceneconfig.Version,
		Name:        in.Name,
		Coordinates: string(in.Coordinates),
		Entities:    c.entities(in.level()),
	}
	for _, scene := range in.prefabs() {
		prefab := scene.Authored.Prefab
		out.Prefabs = append(out.Prefabs, sceneconfig.ClientPrefab{ID: prefab.ID, Name: prefab.Name, Entities: c.entities(&scene)})
	}
	for i := range in.Debris.Prefabs {
		out.Prefabs = append(out.Prefabs, clientDebris(&in.Debris.Prefabs[i]))
	}
	slices.SortStableFunc(out.Prefabs, func(a, b sceneconfig.ClientPrefab) int { return cmp.Compare(a.ID, b.ID) })
	out.Shapes = c.shapes.shapes
	for _, m := range c.shapes.meshes {
		out.Meshes = append(out.Meshes, sceneconfig.ClientMesh{Vertices: m.Vertices, Triangles: m.Triangles})
	}
	if in.Coordinates == Unity {
		mirrorClient(out)
	}
	return out
}

func (c *client) entities(scene *Scene) []sceneconfig.ClientEntity {
	slots, count := slotsByID(scene, resolve.ServerOnly)
	out := make([]sceneconfig.ClientEntity, count)
	scripts, shapes := &scriptWriter{scene: scene, sharedOnly: true}, &shapeList{cooked: scene.Cooked}
	for i, slot := range slots {
		if slot != graph.None {
			out[slot] = c.entity(scene, i)
		}
		if e := &scene.Resolved.Entities[i]; slot != graph.None && mayHaveDetail(e) {
			out[slot].Detail = detail(scene, i, scripts, shapes)
		}
	}
	if len(shapes.shapes) == 0 {
		return out
	}
	for i := range out {
		if detail := out[i].Detail; detail != nil {
			shapes.renumber(detail.Colliders, c.shapes)
		}
	}
	return out
}

// entity ties entity i to its node in the glTF file.
func (c *client) entity(scene *Scene, i int) sceneconfig.ClientEntity {
	e := &scene.Resolved.Entities[i]
	n := &scene.Resolved.Graph.Nodes[e.Node]
	written := n.Written()
	out := sceneconfig.ClientEntity{
		ID:         scene.Identity.IDs[i],
		Path:       scene.Identity.Paths[i],
		Node:       sceneconfig.None,
		FileNode:   sceneconfig.None,
		Instance:   sceneconfig.Index(written.Instance - 1),
		Prefab:     e.Spec.Prefab,
		Fracture:   c.debris.Of[e],
		ClientOnly: e.Existence == resolve.ClientOnly,
	}
	if written.Source == scene.Authored.Source {
		out.Node = sceneconfig.Index(written.Index)
	} else if file, isPart := c.parts[written.Source]; isPart {
		// A reader that knows no parts would look Node up in the level's file.
		out.File = file
		out.FileNode = sceneconfig.Index(written.Index)
	}
	return out
}

// partFiles names the glTF file of each part, from the level's folder.
func partFiles(level *author.Scene) map[*graph.Source]string {
	files := map[*graph.Source]string{}
	for _, part := range level.Files()[1:] {
		files[part.Own.Source] = fileForClients(level, part.Path())
	}
	return files
}

// fileForClients names a source file from the level's folder. A .blend file's export stands for it.
func fileForClients(level *author.Scene, file string) string {
	if blend.Is(file) {
		file = project.Beside(file, ".glb")
	}
	return project.PathFrom(filepath.Dir(level.Source.Path), file)
}

func mayHaveDetail(e *resolve.Entity) bool {
	return e.Spec.Scripts != nil || e.Existence == resolve.ClientOnly || e.HasClientCollider
}

// detail returns the client-only colliders and the shared script values of entity i, or nil if it has none.
func detail(scene *Scene, i int, scripts *scriptWriter, shapes *shapeList) *sceneconfig.ClientDetail {
	e := &scene.Resolved.Entities[i]
	onlyOnClient := func(c *resolve.Collider) bool {
		return cmp.Or(c.Spec.Existence, e.Existence) == resolve.ClientOnly
	}
	colliders := appendColliders(nil, scene, i, onlyOnClient, shapes)
	values := scripts.values(e.Spec.Settings, e.Spec.Scripts)
	if colliders == nil && values == nil {
		return nil
	}
	for j := range colliders { // the client's file has neither table
		colliders[j].Filter = sceneconfig.None
		colliders[j].Material = sceneconfig.None
	}
	built := &scene.Cooked.Entities[i]
	return &sceneconfig.ClientDetail{
		Position:  built.Position,
		Rotation:  built.Rotation,
		Scale:     built.Scale,
		Colliders: colliders,
		Scripts:   values,
	}
}
