package gltftest

import (
	"strings"
	"testing"
)

func TestOutline(t *testing.T) {
	b, err := Outline("# note\nA t=1,2,3\n  \"B C\" extras={\"k\": [1, 2]} mesh=cube\n    - s=0,0,0\n  D mesh=cube\nE")
	if err != nil {
		t.Fatal(err)
	}
	want := `"nodes":[{"name":"A","translation":[1,2,3],"children":[1,3]},{"name":"B C","mesh":0,"extras":{"k":[1,2]},"children":[2]},` +
		`{"scale":[0,0,0]},{"name":"D","mesh":0},{"name":"E"}],"scene":0,"scenes":[{"name":"Scene","nodes":[0,4]}]`
	if got := string(b.Embedded()); !strings.Contains(got, want) {
		t.Errorf("got %s\nwant it to hold %s", got, want)
	}
}

func TestOutlineRefusesMistakes(t *testing.T) {
	for _, line := range []string{"A mesh=teapot", "A t=1,2", "A q=1", "A extras={", "@top 1"} {
		if _, err := Outline("\n" + line); err == nil || !strings.HasPrefix(err.Error(), "line 2: ") {
			t.Errorf("%s: %v", line, err)
		}
	}
}
