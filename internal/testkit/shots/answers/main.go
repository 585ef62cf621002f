// Command answers prints seeded queries of a scene with the answers of package world, one
// JSON object a line, for runtime/js/test/compare-queries.js to hold them to an engine's.
//
//	go run ./internal/testkit/shots/answers NAME.scene.json COUNT
package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"log"
	"os"
	"strconv"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/testkit/shots"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

// answer is a ray, or with a radius a sweep. A distance is the limit where nothing is met.
type answer struct {
	From      [3]float64 `json:"from"`
	To        [3]float64 `json:"to"`
	Radius    float64    `json:"radius"`
	Direction [3]float64 `json:"direction"`
	Limit     float64    `json:"limit"`

	Distance float64 `json:"distance"`
	// Least and Most span the distances of the query when it is shifted by a millimetre. They are far apart if it grazes.
	Least float64 `json:"least"`
	Most  float64 `json:"most"`
}

func (a *answer) ask(w *world.World, shift vec.V3) float64 {
	from, to := vec.From64(a.From).Add(shift).To64(), vec.From64(a.To).Add(shift).To64()
	hit, isHit := w.Raycast(world.Ray{Origin: from, Direction: a.Direction, MaxDistance: a.Limit})
	if a.Radius > 0 {
		shape := world.Capsule{From: from, To: to, Radius: a.Radius}
		hit, isHit = w.Sweep(world.Sweep{Shape: shape, Direction: a.Direction, MaxDistance: a.Limit})
	}
	if !isHit {
		return a.Limit
	}
	return hit.Distance
}

func (a *answer) fill(w *world.World) {
	const millimetre = 0.001
	a.Distance = a.ask(w, vec.V3{})
	a.Least, a.Most = a.Distance, a.Distance
	side := vec.From64(a.Direction).Perpendicular().Scale(millimetre)
	up := vec.From64(a.Direction).Cross(side)
	for _, shift := range []vec.V3{side, side.Neg(), up, up.Neg()} {
		distance := a.ask(w, shift)
		a.Least, a.Most = min(a.Least, distance), max(a.Most, distance)
	}
}

func run(path, number string) error {
	count, countErr := strconv.Atoi(number)
	scene, loadErr := sceneconfig.Load(path)
	if err := errors.Join(countErr, loadErr); err != nil {
		return err
	}
	w, err := world.New(scene, world.Options{})
	if err != nil {
		return err
	}
	out, gun := bufio.NewWriter(os.Stdout), shots.New(scene)
	for range count / 2 {
		ray, sweep := gun.Ray(), gun.Sweep()
		for _, a := range []answer{
			{From: ray.Origin, To: ray.Origin, Direction: ray.Direction, Limit: ray.MaxDistance},
			{From: sweep.Shape.From, To: sweep.Shape.To, Radius: sweep.Shape.Radius, Direction: sweep.Direction, Limit: sweep.MaxDistance},
		} {
			a.fill(w)
			err = errors.Join(err, json.NewEncoder(out).Encode(a))
		}
	}
	return errors.Join(err, out.Flush())
}

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: answers NAME.scene.json COUNT")
	}
	if err := run(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}
