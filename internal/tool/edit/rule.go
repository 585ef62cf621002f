package edit

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"ksbuild/internal/settings/keys"
)

// Shared returns the settings that the sidecar gives all of some nodes alike, and that a rule could give them.
func (s *Session) Shared(nodes []int32) (shared []Change) {
	isInSidecar := s.SidecarTest()
	for i, node := range nodes {
		var own []Change
		for _, setting := range s.Level.Authored.Settings(node) {
			if isInSidecar(setting) && suitsARule(setting.Key) && !slices.Contains(own, changeOf(&setting)) {
				own = append(own, changeOf(&setting))
			}
		}
		if i == 0 {
			shared = own
		}
		shared = slices.DeleteFunc(shared, func(c Change) bool { return !slices.Contains(own, c) })
	}
	return shared
}

// suitsARule is false for what names one node, and for a hitbox: only a node's own setting insists on one.
func suitsARule(k *keys.Key) bool { return k != keys.ID && k != keys.UID && !k.In(keys.Hitbox) }

// MakeRule moves the Shared settings of some nodes to a new last rule of the project, and returns its address.
// A node keeps a setting in the sidecar if the rule does not reach it, or would lose to its extras.
func (s *Session) MakeRule(ctx context.Context, what string, nodes []int32, globs []string) (Address, error) {
	if err := s.CheckEditable(nodes); err != nil {
		return nil, err
	}
	if _, err := s.Tidy(ctx); err != nil {
		return nil, err
	}
	shared := s.Shared(nodes)
	rule := s.NextIn(keys.Rules)
	changes := []ProjectChange{NewRule(keys.Rules, globs)}
	for _, c := range shared {
		c.Key = keys.RuleSet.Name + "." + c.Key
		changes = append(changes, ProjectChange{At: rule, Change: c})
	}
	var paths []string // the rule may change what a prefab puts there, and so the numbers of the nodes
	for _, node := range nodes {
		paths = append(paths, s.Level.Authored.Graph.Nodes[node].Path)
	}
	if err := s.Apply(ctx, Batch{What: what, Project: changes}); err != nil {
		return nil, err
	}

	ops := s.removalsOf(shared, paths)
	next, err := s.changed(ops, nil)
	if err != nil {
		s.Undo(ctx)
		s.redo = nil
		return nil, err
	}
	s.undo[len(s.undo)-1].ops = ops // one undo takes back both files
	s.switchTo(ctx, next, ops)
	return rule, nil
}

// NextIn returns the address of the record that comes after the last of the project's rules or surfaces.
func (s *Session) NextIn(section *keys.Key) Address {
	count := 0
	if list := s.Project.Settings.Get(section); list != nil {
		count = len(list.Node.Items)
	}
	return Address{}.In(section, strconv.Itoa(count))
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

// removalsOf returns the ops that take moved settings from the nodes that now inherit them. It remarks on the others.
func (s *Session) removalsOf(moved []Change, paths []string) (ops []operation) {
	level, isInSidecar := s.Level.Authored, s.SidecarTest()
	var keepers []string
	for _, path := range paths {
		node, ok := level.Find(path)
		if !ok {
			continue
		}
		needless := madeNeedless(level.Settings(node), isInSidecar, moved)
		for _, c := range needless {
			ops = append(ops, operation{keys.Entities, level.OwnPath(node), c}.unsetting())
		}
		if len(needless) < len(moved) {
			keepers = append(keepers, path)
		}
	}
	if keepers != nil {
		s.remarks = append(s.remarks, "Some stay in the sidecar for "+firstAndOthers(keepers[0], len(keepers))+
			", where the rule alone would give another result")
	}
	return ops
}

// madeNeedless returns those of the moved settings that a node has without the sidecar too.
func madeNeedless(settings keys.Set, isInSidecar func(keys.Setting) bool, moved []Change) []Change {
	var own []Change
	inherited := map[string]Change{}
	for _, setting := range settings {
		c := changeOf(&setting)
		if isInSidecar(setting) {
			own = append(own, c)
			continue
		}
		if setting.Key.Attaches && setting.Value == false { // it detaches what the weaker layers attach
			maps.DeleteFunc(inherited, func(key string, _ Change) bool { return strings.HasPrefix(key, c.Key+".") })
		}
		if setting.Key.Field != nil { // a property attaches its script again
			maps.DeleteFunc(inherited, func(key string, other Change) bool {
				return other.Value == "false" && strings.HasPrefix(c.Key, key+".")
			})
		}
		inherited[c.Key] = c
	}
	isNeedless := func(c Change) bool { return inherited[c.Key] == c && slices.Contains(moved, c) }
	return slices.DeleteFunc(slices.Clone(moved), func(c Change) bool {
		// Unsetting a script would take along its properties that stay.
		holdsOthers := slices.ContainsFunc(own, func(other Change) bool {
			return strings.HasPrefix(other.Key, c.Key+".") && !isNeedless(other)
		})
		return !isNeedless(c) || holdsOthers
	})
}
