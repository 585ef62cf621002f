// Package trips draws seeded pairs of points on a navigation mesh, to compare its routes with Detour's.
package trips

import (
	"math/rand/v2"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
)

// Trip is a start and an end.
type Trip [2][3]float32

// Across returns some trips on what the largest polygon leads to. Every tenth has one end elsewhere.
func Across(m *route.Mesh, count int) (trips []Trip) {
	var largest route.Position
	for i := range m.Polygons {
		if m.Polygons[i].Size() > m.Polygons[largest.Polygon].Size() {
			largest.Polygon = int32(i)
		}
	}
	q, random := m.NewQuery(), rand.New(rand.NewPCG(3, 3))
	var cutOff []vec.V3
	for i, isReached := range q.Reached(largest.Polygon) {
		if p := &m.Polygons[i]; !isReached {
			cutOff = append(cutOff, p.Nearest(p.Middle()))
		}
	}
	for i := range count {
		trip := Trip{q.Random(random, largest).Point.To32(), q.Random(random, largest).Point.To32()}
		if i%10 == 0 && cutOff != nil {
			trip[i/10%2] = cutOff[random.IntN(len(cutOff))].To32()
		}
		trips = append(trips, trip)
	}
	return trips
}

// Answer is a trip and its length, which is -1 if it does not arrive.
type Answer struct {
	Trip   Trip    `json:"trip"`
	Length float64 `json:"length"`
}

// Answers returns some trips with their lengths, for runtime/js/test/compare-routes.js.
func Answers(m *route.Mesh, count int) (answers []Answer) {
	q, reach := m.NewQuery(), route.Reach{Across: 0.5, Up: 0.5, Down: 0.5}
	for _, trip := range Across(m, count) {
		from, _ := m.Nearest(vec.From32(trip[0]), reach, nil)
		to, _ := m.Nearest(vec.From32(trip[1]), reach, nil)
		answer := Answer{trip, -1}
		if path, arrives := q.Path(nil, from, to); arrives {
			answer.Length = route.Length(path)
		}
		answers = append(answers, answer)
	}
	return answers
}
