package collider

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
)

// plainClean is cleaned, written with maps.
func plainClean(m *Mesh) (out *Mesh) {
	out = new(Mesh)
	first, number, seen, edges := map[[3]float32]uint32{}, map[uint32]uint32{}, map[[3]uint32]bool{}, map[[2]uint32]int{}
	for v, p := range slices.Backward(m.Vertices) {
		first[p] = uint32(v)
	}
	for _, t := range m.Triangles {
		t = [3]uint32{first[m.Vertices[t[0]]], first[m.Vertices[t[1]]], first[m.Vertices[t[2]]]}
		k := slices.Index(t[:], slices.Min(t[:]))
		if t = [3]uint32{t[k], t[(k+1)%3], t[(k+2)%3]}; seen[t] {
			continue
		}
		seen[t] = true
		for i, v := range t {
			edges[[2]uint32{v, t[(i+1)%3]}]++
		}
		if m.point(t[1]).Sub(m.point(t[0])).Cross(m.point(t[2]).Sub(m.point(t[0]))).Len() == 0 {
			continue
		}
		for i, v := range t {
			if _, ok := number[v]; !ok {
				number[v], out.Vertices = uint32(len(out.Vertices)), append(out.Vertices, m.Vertices[v])
			}
			t[i] = number[v]
		}
		out.Triangles = append(out.Triangles, t)
	}
	out.sealed = true
	for e, n := range edges {
		out.sealed = out.sealed && edges[[2]uint32{e[1], e[0]}] == n
	}
	return out
}

func TestCleaningAgreesWithMaps(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{40, 41, 2 * manyTriangles, 2*manyTriangles + 1} {
		m, twoSided := new(Mesh), n%2 == 0
		for range n / 4 {
			m.Vertices = append(m.Vertices, [3]float32{float32(r.IntN(12)), float32(r.IntN(12)), float32(r.IntN(n / 8))})
		}
		for range n {
			a := r.Uint32N(uint32(len(m.Vertices) - 4))
			b, c := a+r.Uint32N(5), a+r.Uint32N(5)
			if m.Triangles = append(m.Triangles, [3]uint32{b, c, a}); twoSided {
				m.Triangles = append(m.Triangles, [3]uint32{a, c, b})
			}
		}
		got, err := m.cleaned()
		if want := plainClean(m); err != nil || !reflect.DeepEqual(got, want) || want.sealed != twoSided {
			t.Errorf("%d triangles: the results differ; error %v", n, err)
		}
	}
}

func TestCleaningAFanThatIsListedTwice(t *testing.T) {
	const blades = 50
	var m Mesh
	for range 2 {
		hub := uint32(len(m.Vertices))
		m.Vertices = append(m.Vertices, [3]float32{}, [3]float32{0, 1, 0})
		for i := range uint32(blades) {
			m.Vertices = append(m.Vertices, [3]float32{float32(i + 1), 1, 0})
			m.Triangles = append(m.Triangles, [3]uint32{hub, hub + i + 1, hub + i + 2})
		}
	}
	got, err := m.cleaned()
	if err != nil || !slices.Equal(got.Triangles, m.Triangles[:blades]) || !slices.Equal(got.Vertices, m.Vertices[:blades+2]) {
		t.Error(got, err)
	}
}
