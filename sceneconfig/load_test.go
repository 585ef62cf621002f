package sceneconfig_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"ksbuild/internal/testkit/gltftest"
	"ksbuild/sceneconfig"
)

var geometry = gltftest.Bytes([]float32{0, 0, 0, 1, 0, 0, 0, 1, 0}, []uint32{0, 1, 2})

// sceneFor returns a version 1 file, which every later reader must load.
func sceneFor(geometry []byte) string {
	return fmt.Sprintf(`{"format": "ksbuild.scene", "version": 1, "name": "a", "coordinates": "gltf", "requires": [],
"geometry": {"file": "a.geom", "bytes": %d, "sha256": "%x"}, "unknown": [{"id": "x"}],
"filters": [{"name": "default", "group": 4294967295, "notify": 0, "collide": 4294967295}, {"name": "f", "group": 1}],
"materials": [{"name": "default"}], "physics": [{"sleepThreshold": 0}],
"rooms": [{"name": "R", "filter": 1, "material": 0, "physics": {"sleepThreshold": 2, "positionIterations": 6}}],
"meshes": [{"vertexOffset": 0, "vertexCount": 3, "indexOffset": 36, "indexCount": 3}],
"shapes": [{"type": "mesh", "mesh": 0}, {"type": "box", "size": [1, 2, 3]}],
"entities": [
{"id": 1, "path": "A", "unknown": {}, "colliders": [{"shape": 0}, {"shape": 1, "filter": 0, "query": false}]},
{"id": 5, "path": "A/B", "parent": 1, "physics": 0, "body": {"type": "dynamic", "mass": 2}}
]}`, len(geometry), sha256.Sum256(geometry))
}

func load(scene string, geometry []byte) (*sceneconfig.Scene, error) {
	return sceneconfig.LoadFS(fstest.MapFS{"d/a.scene.json": {Data: []byte(scene)}, "d/a.geom": {Data: geometry}}, "d/a.scene.json")
}

func TestLoadFillsWhatIsLeftOut(t *testing.T) {
	s, err := load(sceneFor(geometry), geometry)
	if err != nil {
		t.Fatal(err)
	}
	a, b, room := s.Entity(1), s.Entity(5), s.Room("R")
	c := &a.Colliders[0]
	for name, ok := range map[string]bool{
		"pose":             a.Rotation == [4]float32{0, 0, 0, 1} && a.Scale == [3]float32{1, 1, 1} && c.Scale == a.Scale && c.Rotation == a.Rotation,
		"flags":            c.Simulation && c.Query && !c.Trigger && !a.Colliders[1].Query,
		"bodies":           a.BodyType() == sceneconfig.Static && b.BodyType() == sceneconfig.Dynamic && b.Body.GravityFactor == 1,
		"room's filter":    s.FilterOf(c, room).Name == "f",
		"index 0":          s.FilterOf(&a.Colliders[1], room).Name == "default",
		"room's physics":   s.PhysicsOf(a, room).SleepThreshold == 2,
		"override of zero": s.PhysicsOf(b, room) == sceneconfig.Physics{PositionIterations: 6},
		"mesh":             s.Meshes[0].Vertices[2] == [3]float32{0, 1, 0} && s.Meshes[0].Triangles[0] == [3]uint32{0, 1, 2} && s.Shapes[1].Mesh == sceneconfig.None,
		"absent":           s.Entity(2) == nil && s.Room("S") == nil,
	} {
		if !ok {
			t.Errorf("wrong %s", name)
		}
	}
}

func TestFiltersNeedBothSides(t *testing.T) {
	a, b := sceneconfig.Filter{Group: 1, Collide: 2, Notify: 2}, sceneconfig.Filter{Group: 2, Collide: 2}
	if a.Collides(b) || b.Collides(a) || !b.Collides(b) || !a.Notifies(b) || b.Notifies(a) {
		t.Error("want only b to collide with b, and only a to be notified of b")
	}
}

func TestLoadRefusesCutFiles(t *testing.T) {
	scene := sceneFor(geometry)
	for n := range len(scene) {
		if _, err := load(scene[:n], geometry); !errors.Is(err, sceneconfig.ErrDamaged) {
			t.Fatalf("scene cut at %d: %v", n, err)
		}
	}
	for n := range geometry {
		for _, scene := range []string{scene, sceneFor(geometry[:n])} {
			if _, err := load(scene, geometry[:n]); !errors.Is(err, sceneconfig.ErrDamaged) {
				t.Fatalf("geometry cut at %d: %v", n, err)
			}
		}
	}
}

func TestLoadRefusesEdits(t *testing.T) {
	for want, edits := range map[error][][2]string{
		sceneconfig.ErrNewer: {
			{`"version": 1`, `"version": 2`}, {`"version": 1, "name": "a"`, `"version": 2, "name": {}`}, {`"requires": []`, `"requires": ["warp"]`},
		},
		fs.ErrNotExist: {{"a.geom", "b.geom"}},
		sceneconfig.ErrDamaged: {
			{"ksbuild.scene", "other"}, {`"version": 1,`, ""}, {"a.geom", "../d/a.geom"}, {`"sha256": "`, `"sha256": "0`},
			{`"rooms"`, `"other"`}, {`"filter": 1`, `"filter": 2`}, {`"filter": 0`, `"filter": -2`}, {`"physics": 0`, `"physics": 1`},
			{`{"shape": 0}`, `{}`}, {`"shape": 1`, `"shape": 2`}, {`, "mesh": 0`, ""}, {`"id": 5`, `"id": 1`}, {`"parent": 1`, `"parent": 2`},
			{`"parent": 1`, `"parent": 5`}, {`"id": 1,`, `"id": 1, "parent": 5,`},
			{`"vertexCount": 3`, `"vertexCount": 2`}, {`"vertexCount": 3`, `"vertexCount": 4611686018427387904`},
			{`"indexOffset": 36`, `"indexOffset": -4`}, {`"indexCount": 3`, `"indexCount": 2`},
		},
	} {
		for _, edit := range edits {
			_, err := load(strings.Replace(sceneFor(geometry), edit[0], edit[1], 1), geometry)
			if !errors.Is(err, want) || !strings.HasPrefix(err.Error(), "d/a.scene.json") {
				t.Errorf("%s -> %s: got %v, want %v", edit[0], edit[1], err, want)
			}
		}
	}
}

// FuzzLoad uses every index of a scene that loads, as a server would.
func FuzzLoad(f *testing.F) {
	f.Add(sceneFor(geometry))
	f.Fuzz(func(t *testing.T, text string) {
		s, err := load(text, geometry)
		if err != nil {
			return
		}
		room := &s.Rooms[0]
		for i := range s.Entities {
			e := &s.Entities[i]
			if s.Entity(e.ID) != e {
				t.Fatalf("entity %d is not found by its ID", e.ID)
			}
			s.PhysicsOf(e, room)
			s.PrecisionOf(e, room)
			for _, c := range e.Colliders {
				s.FilterOf(&c, room)
				s.MaterialOf(&c, room)
				if mesh := s.Shapes[c.Shape].Mesh; mesh != sceneconfig.None {
					m := s.Meshes[mesh]
					for _, tri := range m.Triangles {
						_, _, _ = m.Vertices[tri[0]], m.Vertices[tri[1]], m.Vertices[tri[2]]
					}
				}
			}
		}
	})
}
