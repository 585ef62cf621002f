package write

import (
	"io"

	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/assemble"
	"ksbuild/internal/sys/parallel"
	"ksbuild/internal/sys/prefetch"
	"ksbuild/sceneconfig"
)

// writeClient writes NAME.client.json. Its meshes are inline,
// because the geometry file holds the server's.
func writeClient(w io.Writer, c *assemble.Client, workers *parallel.Workers) error {
	d := &document{w: w, workers: workers}
	d.header(struct {
		Format      string `json:"format"`
		Version     int    `json:"version"`
		Name        string `json:"name"`
		Coordinates string `json:"coordinates"`
	}{"ksbuild.client", 1, c.Name, c.Coordinates})
	if len(c.Meshes) > 0 {
		table(d, "meshes", c.Meshes, func(l *line, m *sceneconfig.Mesh) {
			l.Raw(`{"vertices":`).Value(m.Vertices)
			l.Raw(`,"triangles":`).Value(m.Triangles)
			l.Raw("}")
		})
	}
	if len(c.Shapes) > 0 {
		table(d, "shapes", c.Shapes, (*line).shape)
	}
	d.rows("entities", len(c.Links[0]), func(l *line, i int) { l.link(c.Links[0], i, c.Entities) })
	if len(c.Prefabs) > 0 {
		d.rows("prefabs", len(c.Prefabs), func(l *line, p int) {
			l.prefab(&c.Prefabs[p], len(c.Links[p+1]), func(i int) { l.link(c.Links[p+1], i, c.Prefabs[p].Entities) })
		})
	}
	return d.end()
}

func (l *line) link(links []assemble.Link, i int, details []sceneconfig.Entity) {
	if next := i + prefetch.Ahead; next < len(links) {
		prefetch.String(links[next].Path)
	}
	link := &links[i]
	l.Raw(`{"id":`).Int(int64(link.ID))
	l.Raw(`,"path":`).Text(link.Path)
	l.index("node", sceneconfig.Index(link.Node))
	l.index("instance", sceneconfig.Index(link.Instance))
	l.id("prefab", link.Prefab)
	l.id("fracture", link.Fracture)
	l.flag("clientOnly", link.ClientOnly, false)
	if link.Detail >= 0 {
		e := &details[link.Detail]
		if e.Colliders != nil {
			l.pose(&e.Position, &e.Rotation, &e.Scale)
		}
		list(l, "colliders", e.Colliders, (*line).collider)
		list(l, "scripts", e.Scripts, (*line).script)
	}
	l.Raw("}")
}

// encodePools returns the text of NAME.pools.json.
func encodePools(pools []project.Pool) []byte {
	var l line
	l.Raw(`{"Prefabs": `).Array(len(pools), func(i int) {
		l.Raw("\n  [").Text(pools[i].Prefab)
		l.Raw(", ").Int(int64(pools[i].Count))
		if l.Raw("]"); i == len(pools)-1 {
			l.Raw("\n")
		}
	})
	return *l.Raw("}\n")
}
