// Package polyline puts loose line segments in order.
package polyline

import (
	"errors"
	"slices"
)

// Why some segments are not one line.
var (
	ErrEmpty    = errors.New("the lines have no length")
	ErrBranches = errors.New("the lines branch")
	ErrApart    = errors.New("the lines are in separate pieces")
)

// Line is an ordered list of points. No two in a row are equal.
type Line struct {
	Points [][3]float32
	Closed bool // the last point is joined to the first
}

// Order joins segments into one line, which runs the way that most of them do. A closed
// one starts at its first vertex. With an error, it returns a point where the fault is.
//
// Segments meet where they share a vertex, and loose ends meet where they share a position.
// So a line may cross itself, as a figure of eight does.
func Order(vertices [][3]float32, segments [][2]uint32) (line Line, fault [3]float32, err error) {
	segments = joinLooseEnds(vertices, distinct(segments))
	if len(segments) == 0 {
		return line, fault, ErrEmpty
	}
	touching := make([][]int, len(vertices)) // the segments at each vertex
	for i, segment := range segments {
		for _, v := range segment {
			if touching[v] = append(touching[v], i); len(touching[v]) > 2 {
				return line, vertices[v], ErrBranches
			}
		}
	}
	start := slices.IndexFunc(touching, func(at []int) bool { return len(at) == 1 })
	if start < 0 {
		start = slices.IndexFunc(touching, func(at []int) bool { return len(at) == 2 })
	}

	path, forward, walked := walk(uint32(start), segments, touching)
	if missed := slices.Index(walked, false); missed >= 0 {
		return line, vertices[segments[missed][0]], ErrApart
	}
	if 2*forward < len(segments) {
		slices.Reverse(path)
	}
	for _, v := range path {
		line.Points = append(line.Points, vertices[v])
	}
	line.Points = slices.Compact(line.Points)
	last := len(line.Points) - 1
	if last == 0 {
		return Line{}, line.Points[0], ErrEmpty
	}
	if line.Closed = line.Points[0] == line.Points[last]; line.Closed {
		line.Points = line.Points[:last]
	}
	return line, fault, nil
}

// distinct returns the segments without repeats, and without those from a vertex to itself.
func distinct(segments [][2]uint32) (out [][2]uint32) {
	seen := make(map[[2]uint32]bool, len(segments))
	for _, s := range segments {
		key := [2]uint32{min(s[0], s[1]), max(s[0], s[1])}
		if s[0] != s[1] && !seen[key] {
			seen[key] = true
			out = append(out, s)
		}
	}
	return out
}

// joinLooseEnds changes segments so that loose ends at one position share a vertex.
func joinLooseEnds(vertices [][3]float32, segments [][2]uint32) [][2]uint32 {
	uses := make([]int, len(vertices))
	for _, s := range segments {
		uses[s[0]]++
		uses[s[1]]++
	}
	firstAt := map[[3]float32]uint32{}
	for v := len(vertices) - 1; v >= 0; v-- {
		if uses[v] == 1 {
			firstAt[vertices[v]] = uint32(v)
		}
	}
	for i := range segments {
		for end, v := range segments[i] {
			if uses[v] == 1 {
				segments[i][end] = firstAt[vertices[v]]
			}
		}
	}
	return slices.DeleteFunc(segments, func(s [2]uint32) bool { return s[0] == s[1] })
}

// walk follows segments from a vertex as far as they go. forward counts those that point that way.
func walk(start uint32, segments [][2]uint32, touching [][]int) (path []uint32, forward int, walked []bool) {
	path, walked = []uint32{start}, make([]bool, len(segments))
	for at := start; ; path = append(path, at) {
		next := slices.IndexFunc(touching[at], func(segment int) bool { return !walked[segment] })
		if next < 0 {
			return path, forward, walked
		}
		segment := touching[at][next]
		walked[segment] = true
		if ends := segments[segment]; ends[0] == at {
			forward++
			at = ends[1]
		} else {
			at = ends[0]
		}
	}
}
