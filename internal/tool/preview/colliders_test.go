package preview

import (
	"fmt"
	"testing"

	"ksbuild/internal/tool/look"
	"ksbuild/internal/tool/look/looktest"
)

func TestCookedColliders(t *testing.T) {
	for want, opts := range map[string]Options{
		"4 from 0, 4 from -1, static 2, ":     {},
		"2 from 0, static 1, ":                {Entity: "West"},
		"2 from 1, static 1, ":                {Entity: "East"},
		"2 from -1, 2 from 0, default, mud, ": {Entity: "Hill", By: BySurface},
	} {
		s := looktest.Cooked()
		chosen, err := choose(s, look.Moment{}, opts.Entity)
		if err != nil {
			t.Fatal(err)
		}
		all := collect(s, chosen, look.Moment{}, opts)
		got := ""
		for _, o := range all.objects {
			got += fmt.Sprintf("%d from %g, ", len(o.Triangles), o.Vertices[0][0])
		}
		for _, k := range all.keys() {
			got += k.label + ", "
		}
		if got != want {
			t.Errorf("%+v: got %q, want %q", opts, got, want)
		}
	}
}
