package assemble

import (
	"slices"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// entities returns the entities of the scene's side. They are filled in node order, which
// reads memory in sequence; then the tables are filled in ID order, which a new
// export does not change.
func (s *sceneWriter) entities(scene *Scene) []sceneconfig.Entity {
	entities := scene.Resolved.Entities
	slots, count := slotsByID(scene, s.otherSide)
	out := make([]sceneconfig.Entity, count)
	colliders := newColliderBlock(scene)
	needsTables := make([]bool, len(entities)) // spares the second pass a look at every entity
	onThisSide := func(c *resolve.Collider) bool { return c.Spec.Existence != s.otherSide }

	shapeLists := parallel.Chunks(s.Workers, len(entities), func(lo, hi int) *shapeList {
		scripts, shapes := s.scriptWriter(scene), &shapeList{cooked: scene.Cooked}
		for i := lo; i < hi; i++ {
			if slots[i] == graph.None {
				continue
			}
			e, published := &entities[i], &out[slots[i]]
			s.fill(published, scene, i)
			published.Colliders = slices.Clip(appendColliders(colliders.roomFor(i), scene, i, onThisSide, shapes))
			published.Scripts = scripts.values(e.Spec.Settings, e.Spec.Scripts)
			needsTables[i] = hasSharedSettings(e) || e.HasSkeleton
		}
		return shapes
	})
	for _, i := range scene.Identity.Order {
		if slots[i] == graph.None {
			continue
		}
		published := &out[slots[i]]
		if needsTables[i] {
			s.settings.assign(published, &entities[i])
			published.Skeleton = s.skeletons.add(scene.Motion.Skeletons[i])
		}
		shapeLists[i/parallel.ChunkSize].renumber(published.Colliders, s.shapes)
	}
	return out
}

// slotsByID returns each entity's position in ID order, and their count. Those
// that exist only on the other side have graph.None.
func slotsByID(scene *Scene, otherSide resolve.Existence) (slots []int32, count int32) {
	entities := scene.Resolved.Entities
	slots = make([]int32, len(entities))
	for i := range entities {
		if entities[i].Existence == otherSide {
			slots[i] = graph.None
		}
	}
	for _, i := range scene.Identity.Order {
		if slots[i] != graph.None {
			slots[i] = count
			count++
		}
	}
	return slots, count
}

// colliderBlock holds the colliders of all entities, in ID order, as that is how they are read from here on.
type colliderBlock struct {
	all    []sceneconfig.Collider
	starts []int32 // by entity
}

func newColliderBlock(scene *Scene) colliderBlock {
	starts := make([]int32, len(scene.Cooked.Entities))
	for i := range starts {
		starts[i] = int32(len(scene.Cooked.Entities[i].Parts))
	}
	total := int32(0)
	for _, i := range scene.Identity.Order {
		count := starts[i]
		starts[i] = total
		total += count
	}
	return colliderBlock{all: make([]sceneconfig.Collider, total), starts: starts}
}

// roomFor returns an empty list that the colliders of an entity can be appended to.
func (b colliderBlock) roomFor(entity int) []sceneconfig.Collider {
	return b.all[b.starts[entity]:b.starts[entity]]
}

// fill sets all of entity i but its colliders, scripts and shared settings.
func (s *sceneWriter) fill(out *sceneconfig.Entity, scene *Scene, i int) {
	e, built := &scene.Resolved.Entities[i], &scene.Cooked.Entities[i]
	n, path := &scene.Resolved.Graph.Nodes[e.Node], scene.Identity.Paths[i]
	*out = sceneconfig.Entity{
		ID:        scene.Identity.IDs[i],
		Name:      n.NameIn(path),
		Path:      path,
		Position:  built.Position,
		Rotation:  built.Rotation,
		Scale:     built.Scale,
		Body:      built.Body,
		Physics:   sceneconfig.None,
		Precision: sceneconfig.None,
		Network:   sceneconfig.None,
		Prefab:    e.Spec.Prefab,
		Fracture:  s.Debris.Of[e],
		Joined:    scene.Cooked.IsJoined(int32(i)),
		Gravity:   e.Gravity,
		Marker:    e.Spec.Marker,
	}
	if e.Spec.Curve {
		out.Curve = scene.Motion.Curves[int32(i)]
	}
	if e.Parent != graph.None {
		out.Parent = scene.Identity.IDs[e.Parent]
	}
}

// appendColliders appends those of entity i that are wanted. Until renumber, their Shape is an index into shapes.
func appendColliders(out []sceneconfig.Collider, scene *Scene, i int, wanted func(*resolve.Collider) bool, shapes *shapeList) []sceneconfig.Collider {
	built := &scene.Cooked.Entities[i]
	for j, from := range built.From {
		if !wanted(from) {
			continue
		}
		out = append(out, from.Spec.Published)
		c, part := &out[len(out)-1], &built.Parts[j]
		c.Name = from.Spec.Name
		if c.Name == "" && from.Node != scene.Resolved.Entities[i].Node {
			c.Name = scene.Resolved.Graph.Nodes[from.Node].Name()
		}
		c.Shape = shapes.add(&part.Shape, from.Job)
		c.Filter = from.Filter
		c.Material = from.Material
		setPose(c, part)
	}
	return out
}

func setPose(c *sceneconfig.Collider, part *collider.Part) {
	vec.From64(part.Position).Put32(&c.Position)
	vec.QuatFrom64(part.Rotation).Put32(&c.Rotation)
	vec.From64(part.Scale).Put32(&c.Scale)
}
