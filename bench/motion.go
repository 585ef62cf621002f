package main

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"time"

	"ksbuild/sceneconfig"
)

func init() { suites["motion"] = motionSuite }

const (
	poseRounds = 9
	// poseFrames is how many frames a round poses, each a sixtieth of a second after the last.
	poseFrames = 100_000
)

func motionSuite(e env) ([]row, error) {
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	unused, err := e.againstRelease(ksbuild, &publishCase{name: "unused", scene: unusedAnimationsScene()})
	if err != nil {
		return nil, err
	}
	unused.name = "publish a level whose animations nothing uses, against the release"
	rows := []row{unused}
	for _, hasFingers := range []bool{true, false} {
		posing, err := e.posingRow(ksbuild, hasFingers)
		if err != nil {
			return nil, err
		}
		rows = append(rows, posing)
	}
	return rows, nil
}

// posingRow publishes a walking figure, and races Go on the result against three.js on the source.
func (e env) posingRow(ksbuild string, hasFingers bool) (row, error) {
	figure := &publishCase{name: "figure", scene: figureScene(hasFingers)}
	if err := writeScenes(e.tmp, figure); err != nil {
		return row{}, err
	}
	if err := figure.run(e.tmp, ksbuild, "publish", "figure.glb", "--no-cache", "-o", "posed"); err != nil {
		return row{}, fmt.Errorf("publishing the figure: %w", err)
	}
	scene, err := sceneconfig.Load(filepath.Join(e.tmp, "posed", "figure.scene.json"))
	if err != nil {
		return row{}, err
	}
	if len(scene.Skeletons) != 1 || scene.Skeletons[0].Clip(walkClip) == nil {
		return row{}, fmt.Errorf("the figure was published without its clip %s", walkClip)
	}
	rig := &scene.Skeletons[0]

	var ours, theirs, ratios []float64
	var peer peerPosing
	for round := range poseRounds {
		seconds, poser := timePosing(rig)
		three := exec.Command("node", "bench/peers/pose-skeleton.js", filepath.Join(e.tmp, "figure.glb"))
		if err := runJSON(three, poseFrames, &peer); err != nil {
			return row{}, fmt.Errorf("running three.js (it needs `npm ci`): %w", err)
		}
		if err := peer.check(rig, poser); err != nil {
			return row{}, err
		}
		ours, theirs = append(ours, seconds), append(theirs, peer.Seconds)
		ratios = append(ratios, theirs[round]/ours[round])
	}
	return row{
		name:  fmt.Sprintf("pose %d hitboxes, against three.js on their %d bones", len(rig.Hitboxes), len(peer.Bones)),
		ours:  fmt.Sprintf("%.2f µs", middle(ours)*1e6),
		peer:  fmt.Sprintf("%.2f µs", middle(theirs)*1e6),
		value: middle(ratios),
		unit:  asFast,
	}, nil
}

// timePosing returns the seconds that a frame takes, and the poser at the last one.
func timePosing(rig *sceneconfig.Rig) (float64, *sceneconfig.Poser) {
	poser, clip, at := sceneconfig.NewPoser(rig), rig.Clip(walkClip), sceneconfig.Origin()
	start := time.Now()
	for frame := range poseFrames {
		poser.Sample(clip, clip.Loop(float64(frame+1)/60))
		poser.Hitboxes(at)
	}
	return time.Since(start).Seconds() / poseFrames, poser
}

// peerPosing is what three.js took for a frame, and where the last one left each bone.
type peerPosing struct {
	Seconds float64               `json:"seconds"`
	Bones   map[string][3]float64 `json:"bones"`
}

// check makes sure that both sides did the same work.
func (p *peerPosing) check(rig *sceneconfig.Rig, poser *sceneconfig.Poser) error {
	for i, pose := range poser.Pivots(sceneconfig.Origin()) {
		name := rig.Pivots[i].Name
		got, want := pose.Position, p.Bones[name]
		if math.Hypot(math.Hypot(got[0]-want[0], got[1]-want[1]), got[2]-want[2]) > 0.001 {
			return fmt.Errorf("the bone %s is at %v, and in three.js at %v", name, got, want)
		}
	}
	return nil
}
