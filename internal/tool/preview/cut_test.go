package preview

import (
	"math"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// slab returns a box between two corners.
func slab(lo, hi vec.V3) object {
	vertices, triangles := look.Primitive(&sceneconfig.Shape{Type: sceneconfig.Box, Size: hi.Sub(lo).To32()})
	return object{Vertices: vertices, Triangles: triangles, Transform: vec.TRS(mix(lo, hi, 0.5), vec.NoRotation, vec.One)}
}

func tops(objects []object) (heights []float64) {
	for i := range objects {
		top := math.Inf(-1)
		for _, p := range objects[i].inWorld() {
			top = max(top, p.Y)
		}
		heights = append(heights, math.Round(top*100)/100)
	}
	return heights
}

func TestCut(t *testing.T) {
	floor := slab(vec.V3{Y: -1}, vec.V3{X: 10, Z: 10})
	tower := slab(vec.V3{}, vec.V3{X: 5, Y: 20, Z: 5})
	lintel := slab(vec.V3{X: 5, Y: 2}, vec.V3{X: 6, Y: 3, Z: 0.2})
	roof := slab(vec.V3{Y: 3.05}, vec.V3{X: 10, Y: 3.3, Z: 10})
	upperRoof := slab(vec.V3{Y: 7}, vec.V3{X: 10, Y: 7.3, Z: 10})
	hill := object{Vertices: [][3]float32{{10, 0, 0}, {10, 0, 10}, {30, 9, 5}}, Triangles: [][3]uint32{{0, 1, 2}}}

	for name, c := range map[string]struct {
		objects []object
		cut     Cut
		want    []float64
	}{
		"a house of two storeys": {[]object{floor, tower, lintel, roof, upperRoof}, Cut{}, []float64{0, 2.8, 2.8}},
		"its upper storey":       {[]object{floor, tower, roof, upperRoof}, Cut{AtHeight: true, Height: 5}, []float64{0, 5, 3.3}},
		"a hill stays":           {[]object{floor, hill, roof}, Cut{}, []float64{0, 9}},
		"a solid has no ceiling": {[]object{floor, tower}, Cut{}, []float64{0, 20}},
		"nothing":                {},
	} {
		rest, _, _ := c.cut.apply(c.objects)
		if got := tops(rest); !slices.Equal(got, c.want) {
			t.Errorf("%s: the tops are at %v, want %v", name, got, c.want)
		}
	}
}
