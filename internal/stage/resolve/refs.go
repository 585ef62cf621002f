package resolve

import (
	"cmp"
	"fmt"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
)

// lookup returns the node that a reference names: by path, by former path, or
// by a unique name. It reports a reference that dangles or depends on order.
// from is the node that has the setting, or graph.None.
func (s *Scene) lookup(from int32, setting *keys.Setting, ref value.Ref, diags *diag.List) (int32, bool) {
	report := func(code *diag.Code, format string, args ...any) *diag.Diagnostic {
		d := diags.Add(code, setting.Origin.Doc.Place(ref.Node), "%s: %s", setting.Path(), fmt.Sprintf(format, args...))
		if from != graph.None {
			d.Place, d.Entity = s.Graph.Nodes[from].Locate(d.Place), s.Graph.Nodes[from].Path
		}
		return d
	}
	i, ok := s.Graph.ByPath(ref.Target)
	if !ok {
		switch named := s.Graph.ByName(ref.Target); {
		case len(named) == 1:
			return named[0], true
		case len(named) > 1:
			report(diag.UnknownNode, "%d nodes are named %q", len(named), ref.Target).Fix("use a path: %s", text.Or(s.Graph.Paths(named[:min(len(named), 5)])))
			return graph.None, false
		}
		i, ok = s.Find(ref.Target)
	}
	if !ok {
		report(diag.UnknownNode, "no node has the path or the name %q", ref.Target).Fix("%s", cmp.Or(s.Graph.Suggest(ref.Target), "use a node's path, or its name if that is unique"))
		return graph.None, false
	}
	if s.Graph.Nodes[i].Positional && !ref.Exact {
		report(diag.UnstablePath, "%q depends on the order of nodes in the file", ref.Target)
	}
	return i, true
}
