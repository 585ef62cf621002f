package preview

import (
	"fmt"
	"testing"

	"ksbuild/internal/tool/look/looktest"
)

func TestCookedColliders(t *testing.T) {
	for opts, want := range map[Options]string{
		{}:                              "4 from 0, 4 from -1, static 2, ",
		{Entity: "West"}:                "2 from 0, static 1, ",
		{Entity: "East"}:                "2 from 1, static 1, ",
		{Entity: "Hill", By: BySurface}: "2 from -1, 2 from 0, default, mud, ",
	} {
		s := looktest.Cooked()
		entities, err := choose(s, opts.Entity)
		if err != nil {
			t.Fatal(err)
		}
		objects, _, keys := colliders(s, entities, opts)
		got := ""
		for _, o := range objects {
			got += fmt.Sprintf("%d from %g, ", len(o.Triangles), o.Vertices[0][0])
		}
		for _, k := range keys {
			got += k.label + ", "
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", opts, got, want)
		}
	}
}
