package project

import (
	"fmt"
	"math/rand"
	"slices"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/tree"
)

func ruleFor(pattern string) Rule {
	origin := &keys.Origin{Doc: &tree.Doc{}}
	rule := Rule{Match: &keys.Setting{Key: keys.RuleMatch, Value: []any{pattern}, Origin: origin, Node: &tree.Node{}}}
	rule.compile(new(diag.List))
	return rule
}

func TestTheIndexLosesNoMatch(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	some := func(most int, parts ...string) (text string) {
		for range 1 + random.Intn(most) {
			text += parts[random.Intn(len(parts))]
		}
		return text
	}
	var rules []Rule
	for range 2000 {
		rules = append(rules, ruleFor(some(5, "a", "b", "ab", "é", "*", "**", "/", "?", "[ab]", "[{]", `[\]a]`, "{a,b{a,}}", `\/`, `\\`, `\a`, "}", "]", ",")))
	}
	index, matches := NewRuleIndex(rules), 0
	for range 400 {
		name := some(3, "a", "b", "é", "/", `\`, "[ab]", "{", "]", ",")
		path := some(1, "", "a/", "ab/b/") + strings.NewReplacer(`\`, `\\`, "/", `\/`).Replace(name)
		candidates := index.Candidates(path)
		for i := range rules {
			if !rules[i].Matches(path, name) {
				continue
			}
			matches++
			if _, ok := slices.BinarySearch(candidates, int32(i)); !ok {
				t.Fatalf("%q matches %q, and is no candidate", rules[i].globs[0].written, path)
			}
		}
	}
	if matches < 1000 {
		t.Errorf("only %d matches were checked", matches)
	}
}

func TestTheIndexLeavesFewRulesToTry(t *testing.T) {
	for _, form := range []string{"Crate.%03d", "Environment/R%03d/*", "*_%03d_*", "**/%03d/Crate"} {
		var rules []Rule
		for i := range 1000 {
			rules = append(rules, ruleFor(fmt.Sprintf(form, i)))
		}
		if got := NewRuleIndex(rules).Candidates("Environment/R123/x_123_/Crate.123"); !slices.Equal(got, []int32{123}) {
			t.Errorf("%s: got %v", form, got)
		}
	}
}
