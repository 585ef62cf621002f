// Package world answers the questions that an authoritative server has about a published scene: what a ray,
// a sweep or a shape meets, where a character can walk, and who is in a trigger. It plays clips, and it can
// rewind, so that a shot is judged as its shooter saw it. docs/world.md shows it in use.
//
// It has no rigid-body solver. A dynamic body stays where it is until your code moves it.
//
// Results are the same on every processor. Any number of goroutines may query a World at once,
// while none changes it. The methods that only read say so.
package world

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"ksbuild/internal/geom/collide"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Options are the choices for a World. The zero value is the scene's first room.
type Options struct {
	Room string
	// History is how many seconds Rewind can go back. 0 means 1.
	History float64
}

// World is a scene's bodies at one time.
type World struct {
	scene   *sceneconfig.Scene
	room    *sceneconfig.Room
	up      vec.V3
	history float64
	clock   clock
	shapes  []*collide.Shape // by the scene's index, once one is needed

	bodies map[uint32]*Body
	level  *family
	nextID uint32

	// The indexes are apart, since most queries skip the triggers, and the first is never built again.
	fixed, moving, triggers index
	indexes                 [3]*index // those three

	playbacks  []*Playback
	drifting   []*Body // those with a velocity
	characters []*Body
	aimed      []*Body // those that are to move in the next step
	changed    []*Body // since the last step
	removed    []*Body // those that Rewind may still see, the oldest first
	moved      []*Body // in the step under way
	events     []Event
}

// New builds the world of a scene, which it keeps and does not change.
func New(scene *sceneconfig.Scene, opts Options) (*World, error) {
	if scene == nil || len(scene.Rooms) == 0 {
		return nil, errors.New("world: there is no scene; load one with sceneconfig.Load")
	}
	w := &World{
		scene:   scene,
		room:    &scene.Rooms[0],
		history: opts.History,
		shapes:  make([]*collide.Shape, len(scene.Shapes)),
		bodies:  make(map[uint32]*Body, len(scene.Entities)),
		nextID:  firstSpawnedID,
	}
	if opts.Room != "" {
		if w.room = scene.Room(opts.Room); w.room == nil {
			return nil, fmt.Errorf("world: %s has no room %q", scene.Name, opts.Room)
		}
	}
	if !(w.history >= 0 && w.history < math.MaxFloat64) {
		return nil, fmt.Errorf("world: a history of %v seconds is not possible", w.history)
	}
	if w.history == 0 {
		w.history = 1
	}
	if err := checkGeometry(scene); err != nil {
		return nil, err
	}
	if w.up = vec.From32(w.room.Gravity).Neg().Unit(); w.up == (vec.V3{}) {
		w.up.Y = 1
	}
	w.indexes = [3]*index{&w.fixed, &w.moving, &w.triggers}
	w.level = w.newFamily(scene.Entities, scene.Rig, nil, still)
	for _, x := range w.indexes {
		x.rebuild()
	}
	return w, nil
}

// Room returns the room that the world runs in. It only reads.
func (w *World) Room() *sceneconfig.Room { return w.room }

// Time returns the seconds that the steps so far add up to. It only reads.
func (w *World) Time() float64 { return w.clock.now }

// Body returns the body with an ID, or nil. It only reads.
func (w *World) Body(id uint32) *Body { return w.bodies[id] }

// BodyAt returns the body of the level's entity with a path, or nil. It only reads.
func (w *World) BodyAt(path string) *Body {
	if e := w.scene.EntityByPath(path); e != nil {
		return w.bodies[e.ID]
	}
	return nil
}

// Groups returns the mask of some collision groups, for a Filter. It only reads.
func (w *World) Groups(names ...string) (mask uint32, err error) {
	for _, name := range names {
		bit := slices.Index(w.scene.Groups, name)
		if bit < 0 {
			return 0, fmt.Errorf("world: there is no group %q; the groups are %q", name, w.scene.Groups)
		}
		mask |= 1 << bit
	}
	return mask, nil
}

// clock adds up steps. Equal ones are counted and not summed, so that no rounding builds up.
type clock struct {
	now         float64
	start, step float64
	stepsInARow float64
}

func (c *clock) advance(step float64) {
	if step != c.step {
		*c = clock{start: c.now, step: step}
	}
	c.stepsInARow++
	c.now = c.start + float64(c.stepsInARow*step)
}
