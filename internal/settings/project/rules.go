package project

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/keys"
)

// Rule gives settings to the nodes that match it.
type Rule struct {
	Settings keys.Set
	Match    *keys.Setting
	globs    []glob
}

type glob struct {
	written, pattern string
	prefix           string // what every match starts with
	onPath           bool
}

// inName stands for a slash inside a name, which a glob must not split at.
const inName = "\uE000"

var hideSlashes = strings.NewReplacer(`\\`, `\\`, `\/`, inName)
var plainPath = strings.NewReplacer(`\\`, `\`, `\/`, inName)

func readRules(file keys.Set, diags *diag.List) []Rule {
	var rules []Rule
	for _, record := range file.Records(keys.Rules, diags) {
		rule := Rule{Match: record.Settings.Get(keys.RuleMatch)}
		origin := &keys.Origin{Layer: keys.FromRule, Doc: record.Origin.Doc}
		for _, set := range record.Settings.Records(keys.RuleSet, diags) {
			rule.Settings = set.Settings
			for i := range rule.Settings {
				rule.Settings[i].Origin = origin
			}
		}
		for _, need := range []*keys.Key{keys.RuleMatch, keys.RuleSet} {
			if record.Node.Get(need.Name) == nil && !record.Failed {
				diags.Add(diag.MissingKey, record.Place(), "the rule has no %s", need.Name).
					Fix(`write it as {match: "Props/*", set: {body: dynamic}}`)
			}
		}
		rule.compile(diags)
		if len(rule.globs) > 0 {
			rules = append(rules, rule)
		}
	}
	return rules
}

// compile reads the globs of Match, which may be nil.
func (r *Rule) compile(diags *diag.List) {
	if r.Match == nil {
		return
	}
	for _, written := range (keys.Set{*r.Match}).Words(r.Match.Key) {
		if g, ok := parseGlob(written); ok {
			r.globs = append(r.globs, g)
		} else {
			diags.Add(diag.BadPattern, r.Match.Place(), "%q is not a valid glob", written)
		}
	}
}

// RuleFor returns a rule without settings that matches a glob, unless the glob is not valid.
func RuleFor(written string) (*Rule, bool) {
	g, ok := parseGlob(written)
	return &Rule{globs: []glob{g}}, ok
}

func parseGlob(written string) (glob, bool) {
	pattern := hideSlashes.Replace(written)
	if !doublestar.ValidatePattern(pattern) {
		return glob{}, false
	}
	g := glob{written: written, pattern: strings.TrimPrefix(pattern, "/"), onPath: strings.Contains(pattern, "/")}
	if strings.HasSuffix(g.pattern, "/**") {
		g.pattern += "/*" // or it would match the group itself
	}
	g.prefix = g.pattern[:strings.IndexAny(g.pattern+"*", `*?[{\`)]
	return g, true
}

// Matches reports whether the rule applies to a node. A glob always matches its
// own text, so that Prop[0] needs no escapes.
func (r *Rule) Matches(path, name string) bool {
	for i := range r.globs {
		g, subject := &r.globs[i], path
		switch {
		case g.written == path, g.written == name && !g.onPath:
			return true
		case !g.onPath:
			subject = strings.ReplaceAll(name, "/", inName)
		case strings.Contains(path, `\`):
			subject = plainPath.Replace(path)
		}
		if rest, ok := strings.CutPrefix(subject, g.prefix); ok && g.matchesAfterPrefix(subject, rest) {
			return true
		}
	}
	return false
}

func (g *glob) matchesAfterPrefix(subject, rest string) bool {
	if g.pattern[len(g.prefix):] == "*" {
		return !strings.Contains(rest, "/")
	}
	return doublestar.MatchUnvalidated(g.pattern, subject)
}
