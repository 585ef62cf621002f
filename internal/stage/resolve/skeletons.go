package resolve

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// Skeleton is a request for the hitboxes of an entity.
type Skeleton struct {
	Entity int32
	Asker  int32 // the node whose `hitboxes` it goes by
	Meshes []SkeletonMesh
	// Bones is the joints of all meshes, in node order.
	Bones []int32
	// Movers is the bones and the animated nodes above them, in node order. It lacks those that move the entity too.
	Movers []int32
	// Clips is the names of the clips to publish, sorted.
	Clips   []string
	MinSize float64 // 0 for the default
	// Filter and Material are for the hitboxes that name none.
	Filter, Material sceneconfig.Index
}

// SkeletonMesh is a mesh that hitboxes are fitted to.
type SkeletonMesh struct {
	Node   int32
	Joints []int32 // nodes, in the order of the mesh's skin
	// IsRigid says that it has no skin, and moves with its only joint.
	IsRigid bool
}

// addSkeletons gives each character to the entity at or above its first mesh.
func (r *resolver) addSkeletons() {
	characters := r.characters
	if characters == nil {
		return
	}
	r.characters = nil
	byEntity := map[int32]int{}
	for _, c := range characters {
		meshes := slices.DeleteFunc(c.meshes, func(m SkeletonMesh) bool { return r.Owner[m.Node] == LeftOut })
		if len(meshes) == 0 {
			continue
		}
		e := r.Owner[meshes[0].Node]
		if e == graph.None || r.Entities[e].Existence == ClientOnly {
			continue
		}
		if _, ok := byEntity[e]; !ok {
			byEntity[e] = len(r.Skeletons)
			r.Skeletons = append(r.Skeletons, r.newSkeleton(e, c.asker))
			r.Entities[e].HasSkeleton = true
		}
		s := &r.Skeletons[byEntity[e]]
		s.Meshes = append(s.Meshes, meshes...)
	}
	for i := range r.Skeletons {
		s := &r.Skeletons[i]
		for _, mesh := range s.Meshes {
			s.Bones = append(s.Bones, mesh.Joints...)
		}
		slices.Sort(s.Bones)
		s.Bones = slices.Compact(s.Bones)
		s.Movers = r.moversOf(s)
		s.Clips = r.clipsOf(s)
	}
}

func (r *resolver) newSkeleton(entity, asker int32) Skeleton {
	own, ofEntity, tables := r.Spec(asker), r.Entities[entity].Spec, r.declared.Tables
	filter := tables.Filter(own.Settings.Word(keys.HitboxesFilter))
	material := tables.Material(own.Settings.Word(keys.HitboxesMaterial))
	return Skeleton{
		Entity:   entity,
		Asker:    asker,
		MinSize:  own.Settings.Float(keys.HitboxesMinSize),
		Filter:   firstIndex(filter, own.Filter, ofEntity.Filter),
		Material: firstIndex(material, own.Material, ofEntity.Material),
	}
}

// moversOf leaves out the nodes at and above an entity that can move, since its pose has their motion.
// A static one stays, so its skeleton takes that motion and keeps up with what is drawn.
func (r *resolver) moversOf(s *Skeleton) (movers []int32) {
	e := &r.Entities[s.Entity]
	seen := map[int32]bool{}
	for _, bone := range s.Bones {
		for node := bone; node != graph.None && !seen[node]; node = r.nodes[node].Parent {
			if e.Body != sceneconfig.Static && r.Graph.Contains(node, e.Node) {
				break
			}
			seen[node] = true
			if node == bone || r.nodes[node].IsAnimated() {
				movers = append(movers, node)
			}
		}
	}
	slices.Sort(movers)
	return movers
}

func (r *resolver) clipsOf(s *Skeleton) []string {
	isMoving := map[string]bool{}
	var moving []string
	for _, node := range s.Movers {
		for _, name := range r.clipsMoving(node) {
			if !isMoving[name] {
				isMoving[name] = true
				moving = append(moving, name)
			}
		}
	}
	slices.Sort(moving)
	settings := r.Spec(s.Asker).Settings
	at, wanted := settings.Get(keys.HitboxesClips), settings.Words(keys.HitboxesClips)
	if at == nil {
		return moving
	}
	for _, name := range wanted {
		if !isMoving[name] {
			r.reportSetting(diag.UnknownName, s.Asker, at, "%s: no animation %q moves these bones", at.Path(), name).
				Fix("%s", text.Suggest(name, moving, "export the scene with its animations"))
		}
	}
	return slices.DeleteFunc(moving, func(name string) bool { return !slices.Contains(wanted, name) })
}
