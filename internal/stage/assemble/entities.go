package assemble

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/sys/prefetch"
	"ksbuild/sceneconfig"
)

// entities returns the server's entities. They are filled in node order, which
// reads memory in sequence; then the tables are filled in ID order, which a new
// export does not change.
func (a *assembler) entities(scene Part) []sceneconfig.Entity {
	slot, count := slots(scene, "client")
	out, pending := make([]sceneconfig.Entity, count), make([]bool, len(slot))
	// The colliders lie in ID order too, as that is how they are read from here on.
	firsts, total := make([]int32, len(slot)), int32(0)
	for i := range firsts {
		firsts[i] = int32(len(scene.Built[i].Parts))
	}
	for _, i := range scene.IDs.Order {
		firsts[i], total = total, total+firsts[i]
	}
	colliders := make([]sceneconfig.Collider, total)
	lists := parallel.Chunks(a.Workers, len(slot), func(lo, hi int) *shapeList {
		w, shapes := scriptWriter{Part: scene}, &shapeList{}
		for i := lo; i < hi; i++ {
			if next := i + prefetch.Ahead; next < hi && slot[next] != graph.None {
				prefetch.Value(&out[slot[next]])
				if first := firsts[next]; int(first) < len(colliders) {
					prefetch.Value(&colliders[first])
				}
			}
			e, at := &scene.Entities[i], slot[i]
			if e.ClientOnly {
				continue
			}
			own := shapes.appendColliders(colliders[firsts[i]:firsts[i]], &scene, i, func(existence string) bool { return existence != "client" })
			fill(&out[at], &scene, i)
			out[at].Colliders, out[at].Scripts, pending[i] = own[:len(own):len(own)], w.scripts(e.Spec.Settings, e.Spec.Scripts), hasSettings(e)
		}
		return shapes
	})
	for _, i := range scene.IDs.Order {
		if slot[i] == graph.None {
			continue
		}
		published := &out[slot[i]]
		if pending[i] {
			shared := a.settings(&scene.Entities[i])
			published.Physics, published.Precision, published.Network = shared.physics, shared.precision, shared.network
		}
		lists[i/parallel.ChunkSize].renumber(published.Colliders, &a.shapes)
	}
	return out
}

// slots returns each entity's position in ID order, and their count. Those that
// exist only on one side have none.
func slots(scene Part, without string) (slot []int32, count int32) {
	slot = make([]int32, len(scene.Entities))
	for i := range slot {
		if scene.Entities[i].Existence() == without {
			slot[i] = graph.None
		}
	}
	for _, i := range scene.IDs.Order {
		if slot[i] != graph.None {
			slot[i] = count
			count++
		}
	}
	return slot, count
}

// fill sets all of entity i but its colliders, scripts and shared settings.
func fill(out *sceneconfig.Entity, scene *Part, i int) {
	e, built := &scene.Entities[i], &scene.Built[i]
	n := &scene.Graph.Nodes[e.Node]
	out.ID, out.Prefab, out.Fracture, out.Name, out.Path = scene.IDs.IDs[i], e.Spec.Prefab, scene.Fractures[e.Node], n.Name(), n.Path
	out.Position, out.Rotation, out.Scale, out.Body, out.Gravity = built.Position, built.Rotation, built.Scale, built.Body, e.Gravity
	out.Physics, out.Precision, out.Network = sceneconfig.None, sceneconfig.None, sceneconfig.None
	if e.Parent != graph.None {
		out.Parent = scene.IDs.IDs[e.Parent]
	}
}

// appendColliders appends those of entity i that are wanted. Until renumber, their Shape is an index into l.
func (l *shapeList) appendColliders(out []sceneconfig.Collider, scene *Part, i int, wanted func(existence string) bool) []sceneconfig.Collider {
	built := &scene.Built[i]
	for j, from := range built.From {
		if !wanted(from.Spec.Existence) {
			continue
		}
		out = append(out, from.Spec.Published)
		part, c := &built.Parts[j], &out[len(out)-1]
		c.Name, c.Shape, c.Filter, c.Material = from.Spec.Name, l.add(&part.Shape, from.Job), from.Filter, from.Material
		if from.Spec.Name == "" && from.Node != scene.Entities[i].Node {
			c.Name = scene.Graph.Nodes[from.Node].Name()
		}
		vec.From64(part.Position).Put32(&c.Position)
		vec.QuatFrom64(part.Rotation).Put32(&c.Rotation)
		vec.From64(part.Scale).Put32(&c.Scale)
	}
	return out
}
