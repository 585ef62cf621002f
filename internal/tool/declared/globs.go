package declared

import (
	"slices"
	"strings"

	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
)

// Matching returns the nodes that a rule with some globs would match, in order.
func Matching(level *author.Scene, globs ...string) (nodes []int32) {
	var rules []*project.Rule
	isPath := map[string]bool{} // a list of thousands of paths must not cost their square
	for _, glob := range globs {
		if strings.Contains(glob, "/") && !strings.ContainsAny(glob, `*?[{\`) {
			isPath[strings.TrimPrefix(glob, "/")] = true
		} else if rule, isValid := project.RuleFor(glob); isValid {
			rules = append(rules, rule)
		}
	}
	for i := range int32(len(level.Graph.Nodes)) {
		path, name := level.OwnPath(i), level.Graph.Nodes[i].Name()
		matches := func(rule *project.Rule) bool { return rule.Matches(path, name) }
		if path != "" && (isPath[path] || slices.ContainsFunc(rules, matches)) {
			nodes = append(nodes, i)
		}
	}
	return nodes
}

// GlobsFor returns globs that match some nodes, which are sorted, and no others. It prefers one
// that ends in a star where their names differ, so that the next of their kind matches too.
func GlobsFor(level *author.Scene, nodes []int32) (globs []string) {
	for _, node := range nodes {
		globs = append(globs, level.OwnPath(node))
	}
	prefix := globs[0]
	for _, path := range globs {
		for !strings.HasPrefix(path, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	prefix = escapes.Replace(strings.ToValidUTF8(prefix, ""))
	stem := strings.TrimRight(prefix, "0123456789") // Crate.00* would miss Crate.010
	for _, glob := range []string{stem + "*", prefix + "*"} {
		if len(nodes) > 1 && slices.Equal(Matching(level, glob), nodes) {
			return []string{glob}
		}
	}
	for i, path := range globs {
		// Without a slash a glob is on the name, which a node further down may have too.
		if !strings.Contains(path, "/") && len(level.Named(path)) > 1 {
			path = "/" + path
		}
		globs[i] = escapes.Replace(path)
	}
	return globs
}

var escapes = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
