package explain

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
)

// Find returns the node with a path, a unique name or an entity ID. The file that the run was asked for goes first.
func Find(r *pipeline.Result, query string, diags *diag.List) (int32, bool) {
	g := r.Level.Resolved.Graph
	place := diag.Place{File: r.Path}
	switch nodes := Named(r, query); len(nodes) {
	case 1:
		return nodes[0], true
	case 0:
		diags.Add(diag.UnknownNode, place, "no node has the path, name or ID %q", query).
			Fix("%s", cmp.Or(g.Suggest(query), listEntities))
	default:
		diags.Add(diag.UnknownNode, place, "%d nodes are named %q", len(nodes), query).
			Fix("use a path: %s", text.Or(g.Paths(nodes)))
	}
	return 0, false
}

const listEntities = "`ksbuild inspect` lists the entities"

// Named returns the node that Find would, or the several that share a name.
func Named(r *pipeline.Result, query string) []int32 {
	own := r.Subject()
	if i, ok := own.Own.Find(query); ok {
		return []int32{own.First + i}
	}
	if named := own.Own.Graph.ByName(query); len(named) == 1 {
		return []int32{own.First + named[0]}
	}
	if i, ok := r.Level.Authored.Find(query); ok {
		return []int32{i}
	}
	named := r.Level.Authored.Named(query)
	if len(named) == 1 {
		return named
	}
	if id, err := strconv.ParseUint(query, 10, 32); err == nil {
		if e := slices.Index(r.Level.Identity.IDs, uint32(id)); e >= 0 {
			return []int32{r.Level.Resolved.Entities[e].Node}
		}
	}
	return named
}

// IsGlob reports whether Select takes a query for a glob. A node's own path or name, such as Prop[1], is none.
func IsGlob(r *pipeline.Result, query string) bool {
	isPattern := project.IsGlob(query) || strings.HasPrefix(query, "/") // as in a rule, /Floor is a top node
	return isPattern && len(Named(r, query)) == 0
}

// Select returns the node that Find gives or, for a glob, those that a rule with it would match.
// It reports why there are none.
func Select(r *pipeline.Result, query string, diags *diag.List) []int32 {
	if !IsGlob(r, query) {
		if node, ok := Find(r, query, diags); ok {
			return []int32{node}
		}
		return nil
	}
	place := diag.Place{File: r.Path}
	rule, ok := project.RuleFor(query)
	if !ok {
		diags.Add(diag.BadPattern, place, "%q is neither a node nor a valid glob", query)
		return nil
	}
	nodes := matching(r, rule)
	if nodes == nil {
		diags.Add(diag.UnknownNode, place, "no node matches %q", query).Fix("%s", suggestGlob(r, query))
	}
	return nodes
}

// matching looks in the part that the run was asked for, by its own paths, and else in the whole level.
func matching(r *pipeline.Result, rule *project.Rule) (nodes []int32) {
	if part := r.Subject(); part.Name != "" {
		for _, node := range matchingIn(part.Own.Graph, rule) {
			nodes = append(nodes, part.First+node)
		}
	}
	if nodes != nil {
		return nodes
	}
	level := r.Level.Authored
	standsForFile := func(node int32) bool { return level.OwnPath(node) == "" }
	nodes = slices.DeleteFunc(matchingIn(level.Graph, rule), standsForFile)
	if len(nodes) == 0 {
		return nil
	}
	return nodes
}

func matchingIn(g *graph.Graph, rule *project.Rule) (nodes []int32) {
	for i := range g.Nodes {
		if n := &g.Nodes[i]; rule.Matches(n.Path, n.Name()) {
			nodes = append(nodes, int32(i))
		}
	}
	return nodes
}

// suggestGlob returns the fix for a glob that matches nothing: one like it that does, if there is one.
func suggestGlob(r *pipeline.Result, glob string) string {
	candidates := []string{respell(r.Level.Authored.Graph, glob), "**/" + glob}
	if slash := strings.LastIndex(glob, "/"); slash >= 0 {
		candidates = append(candidates, glob[:slash]+"/**"+glob[slash:])
	}
	for _, candidate := range candidates {
		if rule, ok := project.RuleFor(candidate); ok && matching(r, rule) != nil {
			return "did you mean " + strconv.Quote(candidate) + "?"
		}
	}
	return "without a slash a glob matches names, and with one whole paths; " + listEntities
}

// respell replaces the plain start of a glob with the nearest start of a node's name or path.
func respell(g *graph.Graph, glob string) string {
	plain := glob[:strings.IndexAny(glob+"*", "*?[{")]
	starts := map[string]bool{}
	var ordered []string
	for i := range g.Nodes {
		subject := g.Nodes[i].Name()
		if strings.Contains(glob, "/") {
			subject = g.Nodes[i].Path
		}
		// The slip may have added a letter, or dropped one. Of equally near starts the first wins.
		for _, length := range []int{len(plain) + 1, len(plain), len(plain) - 1} {
			if length > 0 && length <= len(subject) && !starts[subject[:length]] {
				starts[subject[:length]] = true
				ordered = append(ordered, subject[:length])
			}
		}
	}
	near, ok := text.Nearest(plain, ordered)
	if !ok {
		return glob
	}
	return near + glob[len(plain):]
}
