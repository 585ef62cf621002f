package gltf

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"ksbuild/internal/sys/parallel"
)

// decoys is a file whose extras, names and later arrays look like lists of nodes.
func decoys(gap string) string {
	var nodes []string
	for i := range 6 {
		nodes = append(nodes,
			fmt.Sprintf(`{"name":"a%d","translation":[%d,0.5,0],"children":[1,2]}`, i, i),
			`{"extras":[{"name":"x"},{"name":"y"},{"mesh":0}],"weights":[1]}`,
			`{"name":"},{},{\"mesh\":1},{"}`, `{}`,
			`{"matrix":[1,0,0,0,0,1,0,0,0,0,1,0,7,8,9,1],"skin":0}`,
			`{"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"SCALE":3}}}}`)
	}
	return `{"asset":{"version":"2.0"},"nodes":[` + strings.Join(nodes, gap) + `],"scenes":[{"name":"s"},{"name":"t"}]}`
}

func checkThreadedParse(t *testing.T, text string, stretch int) {
	t.Helper()
	parse := func(stretch int) []any {
		p := parser{f: newFile("a.gltf", nil), container: container{text: text}, stretch: stretch}
		p.f.workers = parallel.New(3)
		p.parse()
		return []any{fmt.Sprint(p.err()), p.errs, p.badTransforms, p.f.Nodes, p.f.Scenes, p.f.instanced, p.f.deforms}
	}
	if plain, threaded := parse(len(text)+1), parse(stretch); !reflect.DeepEqual(plain, threaded) {
		t.Fatalf("in stretches of %d bytes, %s\ngives %+v\nwant  %+v", stretch, text, threaded, plain)
	}
}

func TestThreadsParseWhatOneDoes(t *testing.T) {
	for _, gap := range []string{",", " ,\r\n\t"} {
		for stretch := 1; stretch < 400; stretch += 1 + stretch/20 {
			checkThreadedParse(t, decoys(gap), stretch)
		}
	}
}

func TestThreadsFindTheErrorsThatOneDoes(t *testing.T) {
	text := decoys(",")
	for at := range text {
		checkThreadedParse(t, text[:at], 40+at%90)
		checkThreadedParse(t, text[:at]+`"`+text[at+1:], 40+at%90)
	}
	checkThreadedParse(t, strings.ReplaceAll(text, `"skin":0`, `"skin":"a"`), 100)
}

func FuzzThreadedParse(f *testing.F) {
	f.Add(decoys(","), uint8(60))
	f.Fuzz(func(t *testing.T, text string, stretch uint8) { checkThreadedParse(t, text, 1+int(stretch)) })
}
