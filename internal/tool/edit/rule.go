package edit

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/keys"
)

// Shared returns the settings that the sidecar gives all of some nodes alike. IDs are never among them.
func (s *Session) Shared(nodes []int32) (shared []Change) {
	for i, node := range nodes {
		own := s.entryOf(node)
		if i == 0 {
			shared = own
		}
		shared = slices.DeleteFunc(shared, func(c Change) bool { return !slices.Contains(own, c) })
	}
	return slices.DeleteFunc(shared, func(c Change) bool { return c.Key == keys.ID.Path || c.Key == keys.UID.Path })
}

func (s *Session) entryOf(node int32) (changes []Change) {
	for _, setting := range s.Level.Authored.Settings(node) {
		if setting.Origin.Layer == keys.FromSidecar && !slices.Contains(changes, changeOf(&setting)) {
			changes = append(changes, changeOf(&setting))
		}
	}
	return changes
}

// MakeRule moves the Shared settings of some nodes to a new last rule of the project, and returns its address.
// A node keeps a setting in the sidecar if the rule does not reach it, or would lose to its extras.
func (s *Session) MakeRule(ctx context.Context, what string, nodes []int32, globs []string) (Address, error) {
	if _, err := s.entryPaths(ForNodes(nodes, Change{})); err != nil {
		return nil, err
	}
	if _, err := s.Tidy(ctx); err != nil {
		return nil, err
	}
	shared := s.Shared(nodes)
	count := 0
	if rules := s.Project.Settings.Get(keys.Rules); rules != nil {
		count = len(rules.Node.Items)
	}
	rule := Address{}.In(keys.Rules, strconv.Itoa(count))
	changes := []ProjectChange{NewRule(keys.Rules, globs)}
	for _, c := range shared {
		c.Key = keys.RuleSet.Name + "." + c.Key
		changes = append(changes, ProjectChange{At: rule, Change: c})
	}
	var paths []string
	for _, node := range nodes {
		paths = append(paths, s.Level.Authored.Graph.Nodes[node].Path)
	}
	if err := s.Apply(ctx, Batch{What: what, Project: changes}); err != nil {
		return nil, err
	}

	var ops []operation
	for _, path := range paths {
		if node, ok := s.Level.Authored.Find(path); ok { // the rule may have changed what a prefab puts there
			ops = append(ops, s.madeNeedless(node, shared)...)
		}
	}
	next, err := s.changed(ops, nil)
	if err != nil {
		s.Undo(ctx)
		s.redo = nil
		return nil, err
	}
	s.undo[len(s.undo)-1].ops = ops
	s.switchTo(ctx, next, ops)
	return rule, nil
}

// NewRule returns the change that adds a record to the rules or the surfaces, with only its globs.
func NewRule(section *keys.Key, globs []string) ProjectChange {
	match := &yaml.Node{Kind: yaml.SequenceNode}
	for _, glob := range globs {
		match.Content = append(match.Content, quotable(glob))
	}
	if len(globs) == 1 {
		match = match.Content[0]
	}
	text := keys.RuleMatch.Name + ": " + oneLine(match)
	if section == keys.Rules {
		text += "\n" + keys.RuleSet.Name + ": {}"
	}
	return ProjectChange{At: Address{}.In(section, ""), Change: Change{Value: text}}
}

// madeNeedless returns the ops that remove those of some settings from a node's entry that it gets without it.
func (s *Session) madeNeedless(node int32, moved []Change) (ops []operation) {
	inherited := map[string]Change{}
	for _, setting := range s.Level.Authored.Settings(node) {
		if c := changeOf(&setting); setting.Origin.Layer != keys.FromSidecar {
			inherited[c.Key] = c
		}
	}
	isNeedless := func(c Change) bool { return inherited[c.Key] == c && slices.Contains(moved, c) }
	own := s.entryOf(node)
	for _, c := range own {
		// Unsetting a script would take along its properties that stay.
		holdsOthers := slices.ContainsFunc(own, func(other Change) bool {
			return strings.HasPrefix(other.Key, c.Key+".") && !isNeedless(other)
		})
		if isNeedless(c) && !holdsOthers {
			ops = append(ops, operation{keys.Entities, s.Level.Authored.OwnPath(node), c}.unsetting())
		}
	}
	return ops
}
