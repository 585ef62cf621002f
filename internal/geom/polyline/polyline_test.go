package polyline_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"ksbuild/internal/geom/polyline"
)

// along returns points on the X axis.
func along(xs ...float32) (points [][3]float32) {
	for _, x := range xs {
		points = append(points, [3]float32{x})
	}
	return points
}

type segments = [][2]uint32

func TestOrder(t *testing.T) {
	for _, c := range []struct {
		name     string
		vertices [][3]float32
		segments segments
		want     [][3]float32
		closed   bool
	}{
		{"backward", along(0, 1, 2), segments{{2, 1}, {1, 0}}, along(2, 1, 0), false},
		{"a repeated segment", along(0, 1, 2), segments{{0, 1}, {1, 0}, {1, 2}}, along(0, 1, 2), false},
		{"unwelded", along(0, 1, 1, 2), segments{{0, 1}, {2, 3}}, along(0, 1, 2), false},
		{"a loop", along(0, 1, 2), segments{{1, 2}, {2, 0}, {0, 1}}, along(0, 1, 2), true},
		{"a loop with a seam", along(0, 1, 2, 0), segments{{0, 1}, {1, 2}, {2, 3}}, along(0, 1, 2), true},
		{"crossing itself", along(0, 1, 2, 1, 3), segments{{0, 1}, {1, 2}, {2, 3}, {3, 4}}, along(0, 1, 2, 1, 3), false},
	} {
		line, _, err := polyline.Order(c.vertices, c.segments)
		if err != nil || !slices.Equal(line.Points, c.want) || line.Closed != c.closed {
			t.Errorf("%s: got %v, %v", c.name, line, err)
		}
	}
}

func TestFaultsHaveAPlace(t *testing.T) {
	for _, c := range []struct {
		segments segments
		want     error
		x        float32
	}{
		{segments{{0, 1}, {1, 2}, {1, 3}}, polyline.ErrBranches, 1},
		{segments{{0, 1}, {2, 3}}, polyline.ErrApart, 2},
		{segments{{0, 0}}, polyline.ErrEmpty, 0},
	} {
		if _, fault, err := polyline.Order(along(0, 1, 2, 3), c.segments); !errors.Is(err, c.want) || fault[0] != c.x {
			t.Errorf("%v: got %v at %v, want %v at %v", c.segments, err, fault, c.want, c.x)
		}
	}
}

func TestTheOrderOfVerticesAndSegmentsDoesNotMatter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		place := random.Perm(2 + random.IntN(30))
		vertices, want := make([][3]float32, len(place)), make([][3]float32, len(place))
		var all segments
		for i := range place {
			want[i] = [3]float32{random.Float32(), random.Float32(), float32(i)}
			vertices[place[i]] = want[i]
			if i > 0 {
				all = append(all, [2]uint32{uint32(place[i-1]), uint32(place[i])})
			}
		}
		random.Shuffle(len(all), func(a, b int) { all[a], all[b] = all[b], all[a] })
		if line, _, err := polyline.Order(vertices, all); err != nil || !slices.Equal(line.Points, want) {
			t.Fatalf("got %v, %v; want %v", line, err, want)
		}
	}
}
