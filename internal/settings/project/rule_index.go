package project

import (
	"cmp"
	"slices"
	"strings"
)

// RuleIndex narrows many rules down to the few that may match a path. Each glob is
// filed under a run of plain text that all its matches contain. It is for one goroutine.
type RuleIndex struct {
	// The runs form a trie, whose root is state 0. The root's edges are an array,
	// since most bytes of a path start no run.
	roots [256]int32
	edges map[trieEdge]int32
	rules [][]int32 // by state: those filed under the run that ends there

	found []int32
}

type trieEdge struct {
	from int32
	next byte
}

// NewRuleIndex indexes rules.
func NewRuleIndex(rules []Rule) *RuleIndex {
	uses := map[string]int{}
	for _, rule := range rules {
		for _, g := range rule.globs {
			for _, run := range plainRuns(g.written) {
				uses[run]++
			}
		}
	}
	rarerThenLonger := func(a, b string) int { return cmp.Or(uses[a]-uses[b], len(b)-len(a)) }

	x := &RuleIndex{edges: map[trieEdge]int32{}, rules: make([][]int32, 1)}
	for i, rule := range rules {
		for _, g := range rule.globs {
			state := int32(0)
			if runs := plainRuns(g.written); len(runs) > 0 {
				state = x.add(slices.MinFunc(runs, rarerThenLonger))
			}
			x.rules[state] = append(x.rules[state], int32(i))
		}
	}
	return x
}

// plainRuns returns the stretches of a glob that stand for themselves, outside any
// brackets. None has a slash or a backslash, which a path may spell otherwise.
func plainRuns(glob string) (runs []string) {
	start, braces, inClass := 0, 0, false
	for i := 0; i <= len(glob); i++ {
		if i < len(glob) && !strings.ContainsRune(`*?[]{}\/`, rune(glob[i])) {
			continue
		}
		if i > start && braces == 0 && !inClass {
			runs = append(runs, glob[start:i])
		}
		switch {
		case i == len(glob):
		case glob[i] == '\\':
			i++
		case inClass:
			inClass = glob[i] != ']'
		case glob[i] == '[':
			inClass = true
		case glob[i] == '{':
			braces++
		case glob[i] == '}':
			braces--
		}
		start = i + 1
	}
	return runs
}

// add returns the state at the end of a run.
func (x *RuleIndex) add(run string) (state int32) {
	for i := range len(run) {
		edge := trieEdge{state, run[i]}
		if x.edges[edge] == 0 {
			x.edges[edge] = int32(len(x.rules))
			x.rules = append(x.rules, nil)
		}
		state = x.edges[edge]
		if i == 0 {
			x.roots[run[0]] = state
		}
	}
	return state
}

// Candidates returns, in order, the rules that may match a node with a path. The next call reuses the list.
func (x *RuleIndex) Candidates(path string) []int32 {
	x.found = append(x.found[:0], x.rules[0]...)
	for start := 0; start < len(path) && len(x.edges) > 0; start++ {
		for state, i := x.roots[path[start]], start+1; state != 0; i++ {
			x.found = append(x.found, x.rules[state]...)
			if i == len(path) {
				break
			}
			state = x.edges[trieEdge{state, path[i]}]
		}
	}
	slices.Sort(x.found)
	return slices.Compact(x.found)
}
