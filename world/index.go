package world

import (
	"slices"

	"ksbuild/internal/geom/raytree"
	"ksbuild/internal/geom/vec"
)

// index finds parts by where they are, or have lately been. A move only grows the boxes of its
// tree, and a new part waits outside it. The tree is built again once that has made it slow.
type index struct {
	tree *raytree.Tree
	// parts has those of the tree in its order, and then the new ones. A forgotten one has no index.
	parts   []*part
	changes int
}

func (x *index) add(p *part) {
	p.index, p.place, p.bounds = x, -1, p.measure()
	x.parts = append(x.parts, p)
}

func (x *index) grow(p *part, more *raytree.Box) {
	p.bounds.Add(more)
	if p.place >= 0 {
		x.tree.Grow(p.place, more)
		x.changes++
	}
}

func (x *index) forget(p *part) {
	p.index = nil
	x.changes++
}

// tidy builds the tree again if that is worth its cost, which is spread over at least as many changes as it has parts.
func (x *index) tidy() {
	const fewParts = 16
	waiting := len(x.parts) - len(x.tree.Order)
	if x.changes > fewParts+8*len(x.parts) || waiting > fewParts+len(x.parts)/64 {
		x.rebuild()
	}
}

func (x *index) rebuild() {
	parts := slices.DeleteFunc(x.parts, func(p *part) bool { return p.index == nil })
	for _, p := range parts {
		p.bounds = p.measure()
	}
	x.tree = raytree.New(len(parts), 1, func(i int) raytree.Box { return parts[i].bounds })
	x.parts, x.changes = make([]*part, len(parts)), 0
	for place, i := range x.tree.Order {
		x.parts[place], parts[i].place = parts[i], place
	}
}

// search goes through the parts of some indexes that a moving box may meet.
type search struct {
	walk                    raytree.Walk
	middle, half, direction vec.V3
	indexes                 []*index
	current                 *index
	waiting                 []*part // of the current index
}

// next returns a part that may be met within a distance, or nil at the end.
func (s *search) next(within float64) *part {
	for {
		if len(s.waiting) > 0 {
			p := s.waiting[0]
			s.waiting = s.waiting[1:]
			return p
		}
		if place, end := s.walk.Next(within); place < end {
			return s.current.parts[place]
		}
		if len(s.indexes) == 0 {
			return nil
		}
		s.current, s.indexes = s.indexes[0], s.indexes[1:]
		s.waiting = s.current.parts[len(s.current.tree.Order):]
		s.walk.Start(s.current.tree, s.middle, s.half, s.direction)
	}
}
