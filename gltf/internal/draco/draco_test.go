package draco

import (
	"encoding/binary"
	"regexp"
	"slices"
	"testing"

	"ksbuild/gltf/internal/reference"
)

type testCase struct {
	Name          string
	Data, Indices []byte
	IDs           []int
	Values        [][]byte
}

func words[T uint32 | float32](t *testing.T, data []byte) []T {
	out := make([]T, len(data)/4)
	if _, err := binary.Decode(data, binary.LittleEndian, out); err != nil {
		t.Fatal(err)
	}
	return out
}

func corners(indices []uint32, positions []float32) (out []float32) {
	for _, i := range indices {
		out = append(out, positions[3*i:3*i+3]...)
	}
	return out
}

// storedNames picks every method on the small meshes, and the methods that Draco uses only on large ones.
var storedNames = regexp.MustCompile(
	`^((quad|torus|soup)( dressed)?, .* speed (0|5|10),|` +
		`sieve, method 1, speed [025], 14 bits|sheet dressed, method 1, speed 0,|sheet, method 0, speed 5)`)

func TestMatchesStoredReference(t *testing.T) {
	reference.Update(t, func(c testCase) bool { return storedNames.MatchString(c.Name) })
	checkCases(t, reference.Stored[testCase](t))
}

func TestMatchesReferenceAtEverySetting(t *testing.T) { checkCases(t, reference.Fresh[testCase](t)) }

func checkCases(t *testing.T, cases []testCase) {
	t.Log(len(cases), "cases")
	for _, c := range cases {
		indices := words[uint32](t, c.Indices)
		request := Request{Attributes: c.IDs, Ordered: true, MaxTriangles: len(indices) / 3, MaxPoints: len(c.Values[0]) / 12}
		got, err := Decode(c.Data, request)
		if err != nil || !slices.Equal(got.Indices, indices) {
			t.Errorf("%s: the indices differ; error %v", c.Name, err)
			continue
		}
		for i, want := range c.Values {
			if !slices.Equal(got.Attributes[i].Values, words[float32](t, want)) {
				t.Errorf("%s: attribute %d differs", c.Name, c.IDs[i])
			}
		}
		for n := 0; n < len(c.Data) && len(c.Data) < 600 && len(c.IDs) == 1; n++ {
			if _, err := Decode(c.Data[:n], request); err == nil {
				t.Errorf("%s: no error for %d bytes of %d", c.Name, n, len(c.Data))
			}
		}
		request.Attributes, request.Ordered = c.IDs[:1], false
		got, err = Decode(c.Data, request)
		if err != nil || !slices.Equal(corners(got.Indices, got.Attributes[0].Values), corners(indices, words[float32](t, c.Values[0]))) {
			t.Errorf("%s: positions alone differ; error %v", c.Name, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, c := range reference.Stored[testCase](f) {
		if len(c.Data) < 1500 {
			f.Add(c.Data, uint8(c.IDs[0]), uint8(c.IDs[len(c.IDs)-1]), false)
		}
	}
	f.Fuzz(func(t *testing.T, data []byte, first, second uint8, ordered bool) {
		ids := slices.Compact([]int{int(first), int(second)})
		mesh, err := Decode(data, Request{Attributes: ids, Ordered: ordered, MaxTriangles: 5000, MaxPoints: 5000})
		if err != nil {
			return
		}
		if len(mesh.Indices) > 0 && int(slices.Max(mesh.Indices)) >= mesh.Points {
			t.Fatalf("index %d of %d points", slices.Max(mesh.Indices), mesh.Points)
		}
		for _, a := range mesh.Attributes {
			if len(a.Values) != a.Width*mesh.Points {
				t.Fatalf("%d values of width %d for %d points", len(a.Values), a.Width, mesh.Points)
			}
		}
	})
}
