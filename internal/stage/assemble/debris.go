package assemble

import (
	"cmp"
	"slices"
	"strconv"

	"ksbuild/collider"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// DebrisRoot is the name of the entity that fragments are below.
const DebrisRoot = "Fragments"

// Debris is the prefab of a shattered mesh.
type Debris struct {
	ID               uint32
	Name             string
	Filter, Material sceneconfig.Index
	Shards           []Shard
}

// Shard is a fragment's entity.
type Shard struct {
	Position [3]float32
	Body     sceneconfig.Body
	Parts    []collider.Part
}

// ShardName returns the name of fragment i, from 0.
func ShardName(i int) string { return "Piece" + strconv.Itoa(i) }

func prefabSlot(prefabs []sceneconfig.Prefab, id uint32) int {
	at, _ := slices.BinarySearchFunc(prefabs, id, func(p sceneconfig.Prefab, id uint32) int { return cmp.Compare(p.ID, id) })
	return at
}

// outline returns the prefab without bodies and colliders.
func (d *Debris) outline() sceneconfig.Prefab {
	root := sceneconfig.Entity{
		ID: 1, Name: DebrisRoot, Path: DebrisRoot, Rotation: vec.NoRotation.To32(), Scale: vec.One.To32(),
		Physics: sceneconfig.None, Precision: sceneconfig.None, Network: sceneconfig.None,
	}
	out := sceneconfig.Prefab{ID: d.ID, Name: d.Name, Entities: []sceneconfig.Entity{root}}
	for i := range d.Shards {
		e := root
		e.ID, e.Parent, e.Name, e.Path, e.Position = uint32(i+2), root.ID, ShardName(i), DebrisRoot+"/"+ShardName(i), d.Shards[i].Position
		out.Entities = append(out.Entities, e)
	}
	return out
}

func (a *assembler) debris(d Debris) sceneconfig.Prefab {
	out := d.outline()
	for i, shard := range d.Shards {
		e := &out.Entities[i+1]
		e.Body = new(shard.Body)
		for _, part := range shard.Parts {
			e.Colliders = append(e.Colliders, sceneconfig.Collider{
				Shape: a.shapes.add(&part.Shape), Filter: d.Filter, Material: d.Material, ContactOffset: -1, Simulation: true, Query: true,
				Position: vec.From64(part.Position).To32(), Rotation: vec.QuatFrom64(part.Rotation).To32(), Scale: vec.From64(part.Scale).To32(),
			})
		}
	}
	return out
}
