package scenediff

import (
	"strings"
	"testing"

	"ksbuild/internal/tool/look/looktest"
	"ksbuild/sceneconfig"
)

func TestCompareCooked(t *testing.T) {
	type S = *sceneconfig.Scene
	for name, c := range map[string]struct {
		edit func(S)
		want string
	}{
		"nothing":           {func(S) {}, ""},
		"one height":        {func(s S) { s.Heightfields[0].Samples[4]++ }, "Hill changed"},
		"terrain's surface": {func(s S) { s.Heightfields[0].Faces[1].Material = 0 }, "Hill changed"},
		"surfaces swapped": {func(s S) {
			faces := s.Heightfields[0].Faces
			faces[0], faces[1] = faces[1], faces[0]
		}, "Hill changed"},
		"material order": {func(s S) {
			s.Materials[0], s.Materials[1], s.Rooms[0].Material = s.Materials[1], s.Materials[0], 1
			s.Heightfields[0].Faces[1].Material, s.Meshes[0].Faces[1].Material = 0, 0
		}, ""},
		"a piece's corner":  {func(s S) { s.Meshes[0].Vertices[5][1] = 0.01 }, "East changed"},
		"the holder's":      {func(s S) { s.Meshes[0].Vertices[0][1] = 0.01 }, "West changed"},
		"a piece's sides":   {func(s S) { s.Meshes[0].Faces[1].TwoSided = false }, "East changed"},
		"a piece's surface": {func(s S) { s.Meshes[0].Faces[1].Material = sceneconfig.None }, "East changed"},
		"a face gone": {func(s S) {
			s.Meshes[0].Triangles, s.Meshes[0].Faces[1].Count = s.Meshes[0].Triangles[:3], 1
		}, "East changed"},
		"turned over":    {func(s S) { copy(s.Meshes[0].Triangles, [][3]uint32{{0, 3, 1}, {0, 2, 3}}) }, "West changed"},
		"the filter":     {func(s S) { s.Entities[0].Colliders[0].Filter = 0 }, "West changed, East changed"},
		"other diagonal": {func(s S) { copy(s.Meshes[0].Triangles, [][3]uint32{{0, 1, 2}, {2, 1, 3}}) }, ""},
		"other holder": {func(s S) {
			s.Entities[0].Colliders, s.Entities[1].Colliders = nil, s.Entities[0].Colliders
			s.Meshes[0].Faces[0].Entity, s.Meshes[0].Faces[1].Entity = 1, 0
			for v := range s.Meshes[0].Vertices {
				s.Meshes[0].Vertices[v][0]--
			}
		}, ""},
	} {
		after := looktest.Cooked()
		c.edit(after)
		if got := outline(Compare(looktest.Cooked(), after)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestCookedChangesSayWhatDiffers(t *testing.T) {
	after := looktest.Cooked()
	after.Meshes[0].Vertices[5][0] = 3
	after.Heightfields[0].Faces[0].Material = looktest.Mud
	changes := Compare(looktest.Cooked(), after)
	if len(changes) != 2 {
		t.Fatalf("got %+v", changes)
	}
	piece, hill := changes[0].Values[0], changes[1].Values[0]
	if piece.Key != "scenery (two-sided mud)" || !strings.HasPrefix(piece.New, "2 triangles, 1.5 square metres") {
		t.Errorf("got %+v", piece)
	}
	if !strings.Contains(hill.Old, "3 by 2 heights") || !strings.Contains(hill.New, "surfaces (mud 4)") {
		t.Errorf("got %+v", hill)
	}
}
