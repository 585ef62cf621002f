package author

import (
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/read/graph"
)

// ruleMatcher numbers the combinations of rules that nodes match, so that the
// settings of each combination are joined once.
type ruleMatcher struct {
	rules    []project.Rule
	index    *project.RuleIndex
	matched  []bool     // by rule
	settings []keys.Set // by combination; 0 is no rule
	next     map[ruleStep]int32
}

// ruleStep is a combination, and one more rule.
type ruleStep struct{ combination, rule int32 }

func newRuleMatcher(rules []project.Rule) *ruleMatcher {
	return &ruleMatcher{
		rules:    rules,
		index:    project.NewRuleIndex(rules),
		matched:  make([]bool, len(rules)),
		settings: []keys.Set{nil},
		next:     map[ruleStep]int32{},
	}
}

// match returns the combination of rules that apply to a node.
func (m *ruleMatcher) match(g *graph.Graph, node int32) (combination int32) {
	for _, r := range m.index.Candidates(g.Nodes[node].Path) {
		if !applies(&m.rules[r], g, node) {
			continue
		}
		step := ruleStep{combination, r}
		next, known := m.next[step]
		if !known {
			next = int32(len(m.settings))
			m.settings = append(m.settings, concat(m.settings[combination], m.rules[r].Settings))
			m.next[step] = next
			m.matched[r] = true
		}
		combination = next
	}
	return combination
}

// applies reports whether a rule matches a node. A GPU instance also goes by the path of the node that lists it.
func applies(rule *project.Rule, g *graph.Graph, node int32) bool {
	n := &g.Nodes[node]
	if rule.Matches(n.Path, n.Name()) {
		return true
	}
	return n.Instance > 0 && rule.Matches(g.Nodes[n.Parent].Path, n.Name())
}
