package author

import (
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/read/graph"
)

// UIDs returns the `uid` of each node, or nil if none has one.
func (s *Scene) UIDs() []string {
	if !slices.ContainsFunc(s.Profiles, func(settings keys.Set) bool { return settings.Get(keys.UID) != nil }) {
		return nil
	}
	uids := make([]string, len(s.Nodes))
	for i := range uids {
		uids[i] = s.Settings(int32(i)).Word(keys.UID)
	}
	return uids
}

// IDInExtras returns the fixed ID in a node's extras, or 0. Like a uid, it shows which object a node is.
func IDInExtras(n *graph.Node) uint32 {
	extras := n.Raw().Extras
	if extras == "" || n.Instance > 0 {
		return 0
	}
	if !strings.Contains(extras, "."+keys.ID.Name) && !strings.Contains(extras, `"`+keys.ID.Name) {
		return 0
	}
	reader := extrasReader{root: keys.Entity, declared: keys.Declared{}}
	var problems diag.List // they are reported when the extras are read for their settings
	return uint32(reader.read(extras, &problems).Int(keys.ID))
}

// uidsInExtras is UIDs before the nodes have their settings. The lock needs them to
// say which nodes the sidecar's entries are for.
func uidsInExtras(g *graph.Graph) (uids []string) {
	reader := extrasReader{root: keys.Entity, declared: keys.Declared{}}
	for i := range g.Nodes {
		n := &g.Nodes[i]
		if n.Instanced || !strings.Contains(n.Raw().Extras, keys.UID.Name) {
			continue
		}
		var problems diag.List // they are reported when the extras are read for their settings
		uid := reader.read(n.Raw().Extras, &problems).Word(keys.UID)
		if uid == "" {
			continue
		}
		if uids == nil {
			uids = make([]string, len(g.Nodes))
		}
		uids[i] = uid
	}
	return uids
}
