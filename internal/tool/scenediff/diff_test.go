package scenediff

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"ksbuild/sceneconfig"
)

func entity(id uint32, name string, shapes ...sceneconfig.Index) sceneconfig.Entity {
	e := *holder(nil)
	e.ID, e.Name, e.Path = id, name, name
	for _, shape := range shapes {
		e.Colliders = append(e.Colliders, sceneconfig.Collider{Shape: shape, Filter: sceneconfig.None, Material: sceneconfig.None})
	}
	return e
}

func scene() *sceneconfig.Scene {
	s := &sceneconfig.Scene{
		Meshes:   []sceneconfig.Mesh{{Vertices: [][3]float32{{1, 2, 3}}}},
		Shapes:   []sceneconfig.Shape{{Type: sceneconfig.Convex}, {Type: sceneconfig.Sphere, Radius: 1, Mesh: sceneconfig.None}},
		Entities: []sceneconfig.Entity{entity(1, "A", 0, 1), entity(2, "B", 1)},
		Joints:   []sceneconfig.Joint{{Path: "Hinge"}},
	}
	s.Rooms = []sceneconfig.Room{{Name: "Match", Properties: map[string]sceneconfig.SyncedProperty{"score": {ID: 1}}}}
	return s
}

// outline has a ! after each breaking change.
func outline(changes []Change) string {
	var parts []string
	for _, c := range changes {
		parts = append(parts, c.Name+" "+strings.Join(c.Actions, "+")+strings.Repeat("!", min(len(c.Breaking), 1)))
	}
	return strings.Join(parts, ", ")
}

func TestCompare(t *testing.T) {
	type S = *sceneconfig.Scene
	for name, c := range map[string]struct {
		edit func(S)
		want string
	}{
		"table order": {func(s S) {
			slices.Reverse(s.Shapes)
			s.Entities = []sceneconfig.Entity{entity(1, "A", 1, 0), entity(2, "B", 0)}
		}, ""},
		"collider order":  {func(s S) { slices.Reverse(s.Entities[0].Colliders) }, ""},
		"collider gone":   {func(s S) { s.Entities[0] = entity(1, "A", 1) }, "A changed"},
		"one vertex":      {func(s S) { s.Meshes[0].Vertices[0][1] = 5 }, "A changed"},
		"rename and move": {func(s S) { s.Entities[1] = entity(2, "C", 1); s.Entities[1].Position[0] = 1 }, "C renamed+moved"},
		"other group":     {func(s S) { s.Entities[1].Path = "Group/B" }, "Group/B reparented"},
		"other parent":    {func(s S) { s.Entities[1].Parent = 1 }, "B reparented"},
		"removed":         {func(s S) { s.Entities = s.Entities[1:] }, "A removed!"},
		"added":           {func(s S) { s.Entities = append(s.Entities, entity(3, "C")) }, "C added"},
		"swapped IDs":     {func(s S) { s.Entities = []sceneconfig.Entity{entity(1, "B", 0, 1), entity(2, "A", 1)} }, "B renamed!, A renamed!"},
		"joint":           {func(s S) { s.Joints[0].Collide = true }, "Hinge changed"},
		"gravity":         {func(s S) { s.Rooms[0].Gravity[1] = -1 }, "Match changed"},
		"room property":   {func(s S) { s.Rooms[0].Properties = nil }, "Match changed!"},
		"server only":     {func(s S) { s.Network, s.Entities[0].Network = []sceneconfig.Network{{Existence: "server"}}, 0 }, "A changed!"},
	} {
		after := scene()
		c.edit(after)
		if got := outline(Compare(scene(), after)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func BenchmarkCompare(b *testing.B) {
	for _, size := range []uint32{10_000, 100_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			before, after := scene(), scene()
			for id := uint32(3); id <= size; id++ {
				e := entity(id, fmt.Sprint("E", id), 1)
				before.Entities = append(before.Entities, e)
				if id%100 == 0 {
					e.Position[0] = 1
				}
				after.Entities = append(after.Entities, e)
			}
			for b.Loop() {
				Compare(before, after)
			}
		})
	}
}
