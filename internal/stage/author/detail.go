package author

import (
	"cmp"
	"slices"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author/dialect"
)

// detailUse is what the settings of a level of detail say of it. The lowest is preferred.
type detailUse int

const (
	asksForCollider detailUse = iota
	saysNothing
	switchedOff
)

// dropCoarseDetails leaves out all but the finest of each object's levels of detail. Another
// stays too if the other layers have chosen it to collide: a designer may mark a coarse
// level as the collider, or switch the fine ones off.
func (l *layerer) dropCoarseDetails(objects [][]dialect.Detail) {
	if len(objects) == 0 {
		return
	}
	s := l.scene
	asking := s.countAskingNodes()
	use := func(d dialect.Detail) detailUse {
		settings := s.Settings(d.Node)
		switch {
		case settings.Bool(keys.Ignore):
			return switchedOff
		case asking[s.Graph.Nodes[d.Node].End] > asking[d.Node]:
			return asksForCollider
		case settings.Word(keys.ColliderType) == keys.NoShape:
			return switchedOff
		}
		return saysNothing
	}
	dropped := map[int32]int32{} // from a profile to the same with the hint beneath it
	for _, levels := range objects {
		kept := slices.MinFunc(levels, func(a, b dialect.Detail) int {
			return cmp.Or(cmp.Compare(use(a), use(b)), cmp.Compare(a.Level, b.Level))
		})
		finest := slices.MinFunc(levels, func(a, b dialect.Detail) int { return cmp.Compare(a.Level, b.Level) })
		for _, d := range levels {
			node := &s.Nodes[d.Node]
			node.inDetail = true
			if d.Level == finest.Level || d.Level == kept.Level {
				continue
			}
			if dropped[node.Profile] == 0 {
				dropped[node.Profile] = s.addProfile(concat(dialect.Dropped, s.Settings(d.Node)))
				l.stacks = append(l.stacks, l.stacks[node.Profile]) // for its problems
			}
			node.Profile = dropped[node.Profile]
		}
	}
	for i := range s.Nodes {
		if parent := s.Graph.Nodes[i].Parent; parent >= 0 && s.Nodes[parent].inDetail {
			s.Nodes[i].inDetail = true
		}
	}
}

// countAskingNodes returns, for each node and for the end, how many nodes before it ask for a collider.
func (s *Scene) countAskingNodes() []int32 {
	asks := make([]bool, len(s.Profiles))
	for p, settings := range s.Profiles {
		shape := settings.Word(keys.ColliderType)
		asks[p] = shape != "" && shape != keys.NoShape || settings.Bool(keys.HasStandIn)
	}
	counts := make([]int32, len(s.Nodes)+1)
	for i, node := range s.Nodes {
		counts[i+1] = counts[i]
		if asks[node.Profile] {
			counts[i+1]++
		}
	}
	return counts
}
