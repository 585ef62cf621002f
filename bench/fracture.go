package main

import (
	"errors"
	"fmt"
	"math"
	"time"

	"ksbuild/collider/fracture"
	"ksbuild/gltf"
	"ksbuild/hull"
)

func init() { suites["fracture"] = fractureSuite }

// fractureSuite times a shatter into 50 pieces, in hull builds of the same mesh.
func fractureSuite(e env) ([]row, error) {
	first, err := fractureRow("a bumpy ring", bumpyRing())
	if err != nil {
		return nil, err
	}
	rows := []row{first}
	if e.outside.isMissing() {
		e.note("no outside files: artists' props are skipped")
		return rows, nil
	}
	for _, name := range []string{"spot", "fish", "keyring"} {
		f, err := gltf.Open(e.outside.path("meshes", name+".glb"), gltf.Options{})
		if err != nil {
			return nil, err
		}
		s, err := f.Surface(0)
		if err = errors.Join(err, f.Close()); err != nil {
			return nil, err
		}
		r, err := fractureRow(name, &fracture.Mesh{Vertices: s.Vertices, Triangles: s.Triangles, Normals: s.Normals, UVs: s.UVs})
		if err != nil {
			return nil, err
		}
		rows = append(rows, r)
	}
	return rows, nil
}

// fractureRow takes the best time of each side.
func fractureRow(name string, m *fracture.Mesh) (row, error) {
	ours, peer := time.Hour, time.Hour
	for i := range 600 {
		start := time.Now()
		_, err := hull.Build(m.Vertices, hull.Options{})
		if peer = min(peer, time.Since(start)); err == nil && i%10 == 0 {
			start = time.Now()
			_, err = fracture.Shatter(m, fracture.Options{Pieces: 50, Seed: 1})
			ours = min(ours, time.Since(start))
		}
		if err != nil {
			return row{}, fmt.Errorf("%s: %w", name, err)
		}
	}
	r := hullRow(fmt.Sprintf("fracture: %s, %d triangles, into 50 pieces, in hull builds", name, len(m.Triangles)), ours.Seconds(), peer.Seconds())
	r.value = 1 / r.value
	r.unit = theTime
	return r, nil
}

// bumpyRing is a concave prop with a hole, of 5,000 triangles, with normals and UVs.
func bumpyRing() *fracture.Mesh {
	const around, across = 100, 25
	m := &fracture.Mesh{}
	for i := range uint32(around) {
		for j := range uint32(across) {
			u, v := 2*math.Pi*float64(i)/around, 2*math.Pi*float64(j)/across
			r := 0.35 + 0.08*math.Sin(7*u)*math.Cos(3*v)
			x, y, z := math.Cos(u)*math.Cos(v), math.Sin(v), math.Sin(u)*math.Cos(v)
			m.Vertices = append(m.Vertices, [3]float32{float32(math.Cos(u) + r*x), float32(r * y), float32(math.Sin(u) + r*z)})
			m.Normals, m.UVs = append(m.Normals, [3]float32{float32(x), float32(y), float32(z)}), append(m.UVs, [2]float32{float32(u), float32(v)})
			at := func(di, dj uint32) uint32 { return (i+di)%around*across + (j+dj)%across }
			m.Triangles = append(m.Triangles, [3]uint32{at(0, 0), at(0, 1), at(1, 1)}, [3]uint32{at(0, 0), at(1, 1), at(1, 0)})
		}
	}
	return m
}
