package declared

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/tool/edit"
	"ksbuild/sceneconfig"
)

// Toggle is a way to flip one cell of the collision matrix.
type Toggle struct {
	Changes []edit.ProjectChange
	// Others are the further cells that flip with it. Masks name groups,
	// so filters that share a group cannot always be told apart.
	Others []Cell
}

// Cell is whether a relation holds between two filters, after a toggle.
type Cell struct {
	Row, Column string
	Holds       bool
}

// Relation is what a cell of the matrix says of two filters.
type Relation int

// The relations. Colliding is mutual, and being notified is not.
const (
	Collides Relation = iota
	Notifies
)

// Holds reports whether the relation holds from one filter to another.
func (r Relation) Holds(from, to sceneconfig.Filter) bool {
	if r == Notifies {
		return from.Notifies(to)
	}
	return from.Collides(to)
}

// Flip returns the Toggle for the cell of two of the project's filters that flips the fewest others.
// published are the filters of a scene, which may have brought its own.
func Flip(t *project.Tables, published []sceneconfig.Filter, r Relation, row, column int) (Toggle, error) {
	if len(t.Groups) == 0 {
		return Toggle{}, errors.New("filters are made of groups, and there are none; add some under Project")
	}
	var best []sceneconfig.Filter
	var fewest []Cell
	imported := slices.DeleteFunc(slices.Clone(published), func(f sceneconfig.Filter) bool {
		return t.Filter(f.Name) != sceneconfig.None
	})
	for _, after := range candidates(t, r, row, column) {
		if r.Holds(after[row], after[column]) == r.Holds(t.Filters[row], t.Filters[column]) {
			continue
		}
		others := flipped(slices.Concat(t.Filters, imported), slices.Concat(after, imported), r, row, column)
		if best == nil || len(others) < len(fewest) {
			best, fewest = after, others
		}
	}
	if best == nil {
		return Toggle{}, fmt.Errorf("%s or %s is in no group; give it one under Project",
			t.Filters[row].Name, t.Filters[column].Name)
	}
	return Toggle{changesTo(t, best), fewest}, nil
}

// maskChange is the groups that a mask gains and loses.
type maskChange struct{ gain, lose uint32 }

// apply leaves a mask that changes with named groups only: `all` has further bits, and a list of names cannot.
func (c maskChange) apply(mask *uint32, named uint32) {
	if changed := *mask&^c.lose | c.gain; changed != *mask {
		*mask = changed & named
	}
}

// candidates returns the filters as each way to flip a cell leaves them. Of equal ways the first is taken.
func candidates(t *project.Tables, r Relation, a, b int) (all [][]sceneconfig.Filter) {
	named := uint32(1)<<len(t.Groups) - 1
	mask := func(f *sceneconfig.Filter) *uint32 {
		if r == Notifies {
			return &f.Notify
		}
		return &f.Collide
	}
	// try adds the filters with a change to the mask of each of the two.
	try := func(ofA, ofB maskChange) {
		after := slices.Clone(t.Filters)
		ofA.apply(mask(&after[a]), named)
		ofB.apply(mask(&after[b]), named)
		all = append(all, after)
	}

	groupA, groupB := t.Filters[a].Group, t.Filters[b].Group
	if r.Holds(t.Filters[a], t.Filters[b]) {
		if r == Collides {
			try(maskChange{lose: groupB}, maskChange{lose: groupA})
			try(maskChange{}, maskChange{lose: groupA})
		}
		try(maskChange{lose: groupB}, maskChange{})
		return all
	}
	needsOfB := []uint32{0}
	if r == Collides {
		needsOfB = needs(t.Filters[b].Collide, groupA&named)
	}
	for _, gainA := range needs(*mask(&t.Filters[a]), groupB&named) {
		for _, gainB := range needsOfB {
			try(maskChange{gain: gainA}, maskChange{gain: gainB})
		}
	}
	return all
}

// needs returns each group that would make a mask meet some groups. If it does already, it needs none.
func needs(mask, groups uint32) (choices []uint32) {
	if mask&groups != 0 {
		return []uint32{0}
	}
	for rest := groups; rest != 0; rest &= rest - 1 {
		choices = append(choices, 1<<bits.TrailingZeros32(rest))
	}
	return choices
}

// flipped returns the cells that differ, but for one.
func flipped(before, after []sceneconfig.Filter, r Relation, row, column int) (cells []Cell) {
	for i := range before {
		for j := range before {
			isAsked := i == row && j == column || r == Collides && i == column && j == row
			isMirror := r == Collides && j < i
			holds := r.Holds(after[i], after[j])
			if !isAsked && !isMirror && holds != r.Holds(before[i], before[j]) {
				cells = append(cells, Cell{before[i].Name, before[j].Name, holds})
			}
		}
	}
	return cells
}

func changesTo(t *project.Tables, after []sceneconfig.Filter) (changes []edit.ProjectChange) {
	for i, f := range after {
		write := func(k *keys.Key, was, now uint32) {
			if now != was {
				c := edit.Change{Key: k.Name, Value: edit.Spell(t.MaskType(), int64(now))}
				changes = append(changes, edit.ProjectChange{At: edit.Address{}.In(keys.Filters, f.Name), Change: c})
			}
		}
		write(keys.FilterCollide, t.Filters[i].Collide, f.Collide)
		write(keys.FilterNotify, t.Filters[i].Notify, f.Notify)
	}
	return changes
}
