package assemble

import (
	"slices"

	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/prefetch"
	"ksbuild/sceneconfig"
)

// Client is what a client may know of a scene. It has no server-only entity.
type Client struct {
	// Scene holds only the entities with client-only colliders or shared script values.
	*sceneconfig.Scene
	// Links lists every entity of the scene, and then of each prefab, in ID order.
	Links [][]Link
}

// Link ties an entity to the glTF file.
type Link struct {
	Path                 string
	ID, Prefab, Fracture uint32
	Node                 int32 // its index in the scene's or the prefab's file, or -1 for a node of another file
	Instance             int32 // from 0 for a GPU instance, else -1
	Detail               int32 // its index among the entities that Scene holds, or -1
	ClientOnly           bool
}

// ClientOf returns the client's view of a scene.
func ClientOf(scene Part, prefabs []Prefab, opts Options) *Client {
	out := &Client{Scene: &sceneconfig.Scene{Header: sceneconfig.Header{Name: opts.Name, Coordinates: "gltf"}}}
	a := newAssembler(opts, out.Scene)
	out.Entities = a.clientEntities(scene, out)
	for _, p := range prefabs {
		out.Prefabs = append(out.Prefabs, sceneconfig.Prefab{ID: p.ID, Name: p.Name, Entities: a.clientEntities(p.Part, out)})
	}
	for _, d := range opts.Debris {
		var links []Link
		for _, e := range d.outline().Entities {
			links = append(links, Link{Path: e.Path, ID: e.ID, Node: graph.None, Instance: graph.None, Detail: graph.None})
		}
		at := prefabSlot(out.Prefabs, d.ID)
		out.Prefabs = slices.Insert(out.Prefabs, at, sceneconfig.Prefab{ID: d.ID, Name: d.Name})
		out.Links = slices.Insert(out.Links, at+1, links)
	}
	if opts.Coordinates == "unity" {
		toUnity(out.Scene)
	}
	return out
}

func (a *assembler) clientEntities(scene Part, client *Client) (details []sceneconfig.Entity) {
	slot, count := slots(scene, "server")
	links, shapes := make([]Link, count), shapeList{}
	w := scriptWriter{Part: scene, sharedOnly: true}
	for i := range scene.Entities {
		if next := i + prefetch.Ahead; next < len(slot) && slot[next] != graph.None {
			prefetch.Value(&links[slot[next]])
		}
		e := &scene.Entities[i]
		if e.ServerOnly {
			continue
		}
		link, n := &links[slot[i]], &scene.Graph.Nodes[e.Node]
		link.Path, link.ID, link.Prefab, link.Fracture = n.Path, scene.IDs.IDs[i], e.Spec.Prefab, scene.Fractures[e.Node]
		n = n.Written()
		if link.Node, link.Instance, link.Detail, link.ClientOnly = n.Index, n.Instance-1, graph.None, e.ClientOnly; n.Source != scene.Source {
			link.Node = graph.None
		}
		scripts := w.scripts(e.Spec.Settings, e.Spec.Scripts)
		colliders := shapes.appendColliders(nil, &scene, i, func(existence string) bool { return existence == "client" || e.ClientOnly && existence == "both" })
		for j := range colliders {
			colliders[j].Filter, colliders[j].Material = sceneconfig.None, sceneconfig.None
		}
		if scripts != nil || colliders != nil {
			built := &scene.Built[i]
			link.Detail = int32(len(details))
			details = append(details, sceneconfig.Entity{Position: built.Position, Rotation: built.Rotation, Scale: built.Scale, Colliders: colliders, Scripts: scripts})
		}
	}
	for i := 0; i < len(links) && len(shapes.shapes) > 0; i++ {
		if d := links[i].Detail; d != graph.None {
			shapes.renumber(details[d].Colliders, &a.shapes)
		}
	}
	client.Links = append(client.Links, links)
	return details
}
