package main

import (
	"errors"
	"math"
	"slices"

	"ksbuild/sceneconfig"
	"ksbuild/world"
)

const (
	guardSpeed = 1.2 // metres a second
	// longestLag is how many seconds a shot can be rewound.
	longestLag = 0.5
)

// match has the rules. It knows no clock and no network, so a test can play it.
type match struct {
	world   *world.World
	scene   *sceneconfig.Scene
	guard   *world.Body
	patrol  *sceneconfig.Route
	players []*player
	shots   []shot
}

func newMatch(scene *sceneconfig.Scene) (*match, error) {
	w, err := world.New(scene, world.Options{Room: "Match", History: longestLag})
	if err != nil {
		return nil, err
	}
	guard, patrol := w.BodyAt("Gameplay/Guard"), w.BodyAt("Gameplay/Patrol")
	if guard == nil || patrol == nil || len(scene.PlayerSpawns) == 0 {
		return nil, errors.New("the scene lacks the arena's guard, its patrol or its spawn")
	}
	// Both loop from time 0, so a client knows from the time alone where they are.
	_, rideErr := w.Play("Ride", world.PlayOptions{Loop: true})
	_, walkErr := w.Play("Walk", world.PlayOptions{Loop: true})
	m := &match{world: w, scene: scene, guard: guard, patrol: patrol.Entity().Curve.Route(patrol.Pose())}
	return m, errors.Join(rideErr, walkErr)
}

func (m *match) join() (*player, error) {
	if len(m.players) >= m.world.Room().PlayerLimit {
		return nil, errors.New("the match is full")
	}
	spawn := m.scene.PlayerSpawns[0]
	// Side by side, since characters block each other.
	at := vector{float64(spawn.Position[0]), float64(spawn.Position[1]), float64(spawn.Position[2])}
	for slices.ContainsFunc(m.world.Overlap(nil, world.Sphere(at, 0.5), world.Filter{}), isAvatar) {
		at[0]--
	}
	avatar, err := m.world.Spawn(m.scene.PrefabByID(spawn.Prefab).Name, sceneconfig.Pose{Position: at})
	if err != nil {
		return nil, err
	}
	p := &player{body: avatar.Root()}
	p.body.Data = p
	m.players = append(m.players, p)
	return p, nil
}

func isAvatar(hit world.Hit) bool { return hit.Body.Data != nil }

// tick plays one frame.
func (m *match) tick() (err error) {
	for _, p := range m.players {
		if p.hasLeft {
			err = errors.Join(err, m.world.Remove(p.body))
			continue
		}
		in := p.nextInput()
		if in.Shot != nil {
			m.fire(p, *in.Shot)
		}
		err = errors.Join(err, p.walk(m.world, in))
	}
	m.players = slices.DeleteFunc(m.players, func(p *player) bool { return p.hasLeft })
	err = errors.Join(err, m.guard.MoveTo(m.guardPose()))
	m.world.Step(0)
	return err
}

func (m *match) guardPose() sceneconfig.Pose {
	position, forward := m.patrol.At(guardSpeed * m.world.Time())
	sin, cos := math.Sincos(math.Atan2(forward[0], forward[2]) / 2)
	return sceneconfig.Pose{Position: position, Rotation: [4]float64{0, sin, 0, cos}}
}

// fire judges a shot from where the shooter is now, against the others as the shooter saw them.
func (m *match) fire(p *player, a aim) {
	ray := world.Ray{Origin: p.eye(), Direction: a.Direction, Filter: world.Filter{Ignore: p.body}}
	hit, isHit := m.world.Rewind(a.Time).Raycast(ray)
	if !isHit {
		return
	}
	m.shots = append(m.shots, shot{Shooter: p.body.ID(), From: ray.Origin, To: hit.Point, Path: hit.Entity.Path, Bone: hit.Bone})
	switch {
	case hit.Hitbox != nil && hit.Hitbox.Group == "critical":
		p.score += 3
	case hit.Hitbox != nil || isAvatar(hit):
		p.score++
	}
}

func (m *match) takeSnapshot() snapshot {
	guard := m.guard.Pose()
	s := snapshot{Time: m.world.Time(), Guard: guardState{guard.Position, guard.Rotation}, Shots: m.shots}
	m.shots = nil
	for _, p := range m.players {
		s.Players = append(s.Players, playerState{p.body.ID(), p.body.Pose().Position, p.score, p.played})
	}
	return s
}
