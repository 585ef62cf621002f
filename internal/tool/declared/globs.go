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

// mostGlobs bounds the paths that a rule is offered with. Every run tries each of them on each node.
const mostGlobs = 200

// GlobsFor returns globs that match some nodes, which are sorted, and no others. It prefers one
// that ends in a star where their paths or names differ, so that the next of their kind matches too.
// It returns nil if that would take too many.
func GlobsFor(level *author.Scene, nodes []int32) (globs []string) {
	var paths, names []string
	for _, node := range nodes {
		paths = append(paths, level.OwnPath(node))
		names = append(names, level.Graph.Nodes[node].Name())
	}
	for _, prefix := range []string{commonPrefix(paths), commonPrefix(names)} {
		stem := strings.TrimRight(prefix, "0123456789") // Crate.00* would miss Crate.010
		for _, start := range []string{stem, prefix} {
			glob := escapes.Replace(start) + "*"
			if len(nodes) > 1 && slices.Equal(Matching(level, glob), nodes) {
				return []string{glob}
			}
		}
	}
	if len(paths) > mostGlobs {
		return nil
	}
	for _, path := range paths {
		// Without a slash a glob is on the name, which a node further down may have too.
		if !strings.Contains(path, "/") && len(level.Named(path)) > 1 {
			path = "/" + path
		}
		globs = append(globs, escapes.Replace(path))
	}
	return globs
}

func commonPrefix(texts []string) string {
	prefix := texts[0]
	for _, text := range texts {
		for !strings.HasPrefix(text, prefix) {
			prefix = prefix[:len(prefix)-1]
		}
	}
	return strings.ToValidUTF8(prefix, "")
}

var escapes = strings.NewReplacer("*", `\*`, "?", `\?`, "[", `\[`, "{", `\{`)
