package export

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/look"
	"ksbuild/internal/tool/look/looktest"
)

func TestEachSurfaceIsACollider(t *testing.T) {
	for _, visible := range []bool{false, true} {
		file := filepath.Join(t.TempDir(), "cooked.glb")
		data, err := GLB(looktest.Cooked(), visible)
		if err == nil {
			err = os.WriteFile(file, data, 0o666)
		}
		if err != nil {
			t.Fatal(err)
		}
		s := resolve(t, file)
		var got []string
		for i := range s.Entities {
			e := &s.Entities[i]
			for j := range e.Colliders {
				c := &e.Colliders[j]
				_, triangles := look.Triangles(s, c.Shape)
				material := s.MaterialOf(c, &s.Rooms[0])
				got = append(got, fmt.Sprintf("%s: %d, friction %g, to x = %g",
					e.Name, len(triangles), material.DynamicFriction, reach(s, e, j, vec.V3{X: 1})))
			}
		}
		want := []string{
			"West: 2, friction 0, to x = 1", "West: 4, friction 1, to x = 2",
			"Hill: 2, friction 0, to x = 4", "Hill: 2, friction 1, to x = 5",
		}
		if !slices.Equal(got, want) || len(s.Entities) != 3 {
			t.Errorf("got %q in %d entities, want %q", got, len(s.Entities), want)
		}
	}
}
