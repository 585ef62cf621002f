package join

// Sets is a union-find structure over the numbers below some n.
type Sets struct{ parents []uint32 }

// NewSets returns n sets of one number each.
func NewSets(n int) Sets { return Sets{identity(n)} }

// lowest returns the lowest number in a set.
func (s Sets) lowest(i uint32) uint32 {
	for s.parents[i] != i {
		s.parents[i] = s.parents[s.parents[i]]
		i = s.parents[i]
	}
	return i
}

// Unite makes one set of those that hold two numbers.
func (s Sets) Unite(a, b uint32) {
	a, b = s.lowest(a), s.lowest(b)
	s.parents[max(a, b)] = min(a, b)
}

// Groups returns each set that has two or more numbers, sorted.
func (s Sets) Groups() (groups [][]uint32) {
	groupOf := make([]int32, len(s.parents)) // by lowest number, from 1
	for i := range uint32(len(s.parents)) {
		lowest := s.lowest(i)
		if lowest == i {
			continue
		}
		if groupOf[lowest] == 0 {
			groups = append(groups, []uint32{lowest})
			groupOf[lowest] = int32(len(groups))
		}
		group := &groups[groupOf[lowest]-1]
		*group = append(*group, i)
	}
	return groups
}
