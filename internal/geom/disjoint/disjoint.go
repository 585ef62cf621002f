// Package disjoint finds what is connected, with a union-find structure.
package disjoint

// Index is the type of the members.
type Index interface{ int32 | uint32 }

// Sets divides the numbers below its length into sets. The root of a set is its least
// member, so no result depends on the order of the unions.
type Sets[T Index] []T

// New returns n sets of one number each.
func New[T Index](n int) Sets[T] {
	s := make(Sets[T], n)
	for i := range s {
		s[i] = T(i)
	}
	return s
}

// OfTriangles returns the sets of vertices that triangles connect.
func OfTriangles[T Index](vertices int, triangles [][3]T) Sets[T] {
	s := New[T](vertices)
	for _, t := range triangles {
		s.Unite(t[0], t[1])
		s.Unite(t[0], t[2])
	}
	return s
}

// Root returns the least number in the set that holds i.
func (s Sets[T]) Root(i T) T {
	for s[i] != i {
		s[i] = s[s[i]]
		i = s[i]
	}
	return i
}

// Unite makes one set of those that hold two numbers.
func (s Sets[T]) Unite(a, b T) {
	a, b = s.Root(a), s.Root(b)
	s[max(a, b)] = min(a, b)
}

// Labels numbers the sets from 0, in the order of their roots, and returns the number of each member's.
func (s Sets[T]) Labels() (labels []T, count int) {
	labels = make([]T, len(s))
	for i, parent := range s {
		if int(parent) == i {
			labels[i] = T(count)
			count++
		} else {
			labels[i] = labels[parent] // a parent comes before its children
		}
	}
	return labels, count
}

// Groups returns each set that has two or more numbers, sorted.
func (s Sets[T]) Groups() (groups [][]T) {
	groupOf := make([]int32, len(s)) // by root, from 1
	for i := range s {
		root := s.Root(T(i))
		if root == T(i) {
			continue
		}
		if groupOf[root] == 0 {
			groups = append(groups, []T{root})
			groupOf[root] = int32(len(groups))
		}
		group := &groups[groupOf[root]-1]
		*group = append(*group, T(i))
	}
	return groups
}
