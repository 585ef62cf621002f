package write

import (
	"io"

	"ksbuild/internal/format"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/sys/jsonline"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// writeScene writes NAME.scene.json.
func writeScene(w io.Writer, s *sceneconfig.Scene, workers *parallel.Workers) error {
	return format.Write(w, s, workers)
}

// encodePools returns the text of NAME.pools.json.
func encodePools(pools []project.Pool) []byte {
	var l jsonline.Line
	l.Raw(`{"Prefabs": `).Array(len(pools), func(i int) {
		l.Raw("\n  [").Text(pools[i].Prefab)
		l.Raw(", ").Int(int64(pools[i].Count))
		l.Raw("]")
		if i == len(pools)-1 {
			l.Raw("\n")
		}
	})
	return *l.Raw("}\n")
}
