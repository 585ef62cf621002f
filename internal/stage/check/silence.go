package check

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/read/graph"
)

// Silence returns diags without the warnings and notes that the project, the
// sidecar, or a node at or above their entity lists under `silence`.
func Silence(diags diag.List, scene *author.Scene) diag.List {
	everywhere := project.Silenced(scene.Sidecar.Settings, keys.SilenceAll)
	return slices.DeleteFunc(scene.Project.Silence(diags), func(d diag.Diagnostic) bool {
		if d.Code.Severity == diag.Error {
			return false
		}
		if i, ok := scene.Graph.ByPath(d.Entity); ok {
			for ; i != graph.None; i = scene.Graph.Nodes[i].Parent {
				if slices.Contains(project.Silenced(scene.Settings(i), keys.Silence), d.Code.Name) {
					return true
				}
			}
		}
		return slices.Contains(everywhere, d.Code.Name)
	})
}
