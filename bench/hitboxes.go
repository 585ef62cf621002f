package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

func init() { suites["hitboxes"] = hitboxesSuite }

var characters = flag.String("characters", "", "folder of skinned .glb files, for the suite hitboxes")

const (
	// A vertex is covered within coverDistance of a hitbox, on a character whose longest side is personSize.
	coverDistance, personSize = 0.03, 1.8
	walkRate                  = 30 // frames a second
	otherRate                 = 5
)

// hitboxesSuite publishes each character with default hitboxes, and compares them with its skin as
// three.js moves it. Cover alone would reward huge shapes, so it compares their outlines too.
func hitboxesSuite(e env) (rows []row, err error) {
	if *characters == "" {
		e.note("skipped without -characters DIR")
		return nil, nil
	}
	files, err := filepath.Glob(filepath.Join(*characters, "*.glb"))
	if err != nil || len(files) == 0 {
		return nil, fmt.Errorf("%s has no .glb file", *characters)
	}
	ksbuild, err := e.ksbuild()
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		more, err := characterRows(ksbuild, file, e.tmp)
		if err != nil {
			return rows, fmt.Errorf("%s: %w", file, err)
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

func characterRows(ksbuild, file, dir string) ([]row, error) {
	skeleton, at, err := publishCharacter(ksbuild, file, dir)
	if err != nil {
		return nil, err
	}
	var all, walks []string
	for _, clip := range skeleton.Clips {
		all = append(all, clip.Name)
		if strings.Contains(strings.ToLower(clip.Name), "walk") {
			walks = append(walks, clip.Name)
		}
	}
	if walks == nil {
		walks = all
	}
	walking, err := scoreClips(file, skeleton, at, walks, walkRate)
	if err != nil {
		return nil, err
	}
	others, err := scoreClips(file, skeleton, at, all, otherRate)
	if err != nil {
		return nil, err
	}
	name := "hitboxes, " + strings.TrimSuffix(filepath.Base(file), ".glb") + ", "
	count := fmt.Sprint(len(skeleton.Hitboxes), " shapes")
	return []row{
		{name: name + "cover in a walk's worst frame", ours: count, value: 100 * walking.cover, unit: "%"},
		{name: name + "outline against the skin's", ours: count, value: walking.outline, unit: "x"},
		{name: name + "cover within 3 cm at its own size", value: 100 * walking.coverUnscaled, unit: "%", isDetail: true},
		{name: name + "shots at the skin that hit", value: 100 * walking.hits, unit: "%", isDetail: true},
		{name: name + "shots at the skin that name its bone", value: 100 * walking.named, unit: "%", isDetail: true},
		{name: name + "cover in all clips' worst frame, 5 a second", value: 100 * others.cover, unit: "%", isDetail: true},
	}, nil
}

// publishCharacter returns a file's skeleton, and the pose of the entity that has it.
func publishCharacter(ksbuild, file, dir string) (*sceneconfig.Rig, sceneconfig.Pose, error) {
	var at sceneconfig.Pose
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, at, err
	}
	if dir, err = os.MkdirTemp(dir, ""); err != nil {
		return nil, at, err
	}
	const sidecar = `rules: [{match: "*", set: {hitboxes: true}}]`
	err = errors.Join(os.WriteFile(filepath.Join(dir, "level.glb"), data, 0o600),
		os.WriteFile(filepath.Join(dir, "level.ks.yaml"), []byte(sidecar), 0o600))
	if err != nil {
		return nil, at, err
	}
	publish := exec.Command(ksbuild, "publish", "level.glb", "-o", "out", "--no-cache")
	publish.Dir = dir
	if output, err := publish.CombinedOutput(); err != nil {
		return nil, at, fmt.Errorf("publishing: %w: %.2000s", err, output)
	}
	scene, err := sceneconfig.Load(filepath.Join(dir, "out", "level.scene.json"))
	if err != nil {
		return nil, at, err
	}
	i := slices.IndexFunc(scene.Entities, func(e sceneconfig.Entity) bool { return e.Skeleton != nil })
	if len(scene.Skeletons) != 1 {
		return nil, at, fmt.Errorf("the file has %d characters, and should have one", len(scene.Skeletons))
	}
	return &scene.Skeletons[0], scene.Entities[i].Pose(), nil
}

// skinFrames is what skin-frames.js writes.
type skinFrames struct {
	Vertices int
	Corners  []int
	Chains   [][]string // the names of each bone and of the nodes above it
	Bones    []int      // by vertex, the chain of the bone that moves it most
	Frames   []struct {
		Clip string
		Time float64
	}
	points [][3]float32
}

func readSkinFrames(file string, clips []string, rate int) (*skinFrames, error) {
	peer := exec.Command("node", append([]string{"bench/peers/skin-frames.js", file, fmt.Sprint(rate)}, clips...)...)
	peer.Stderr = os.Stderr
	output, err := peer.Output()
	if err != nil {
		return nil, err
	}
	header, data, _ := bytes.Cut(output, []byte("\n"))
	s := &skinFrames{}
	if err := json.Unmarshal(header, s); err != nil {
		return nil, err
	}
	s.points = make([][3]float32, s.Vertices*len(s.Frames))
	_, err = binary.Decode(data, binary.LittleEndian, s.points)
	return s, err
}

func (s *skinFrames) frame(i int) [][3]float32 { return s.points[i*s.Vertices : (i+1)*s.Vertices] }

// owners returns, by vertex, the hitbox of its bone or of the nearest one above that has one, or -1.
func (s *skinFrames) owners(hitboxes []sceneconfig.Hitbox) (owners []int) {
	for _, bone := range s.Bones {
		owner := -1
		for _, name := range s.Chains[bone] {
			if owner < 0 {
				owner = slices.IndexFunc(hitboxes, func(h sceneconfig.Hitbox) bool { return h.Name == name })
			}
		}
		owners = append(owners, owner)
	}
	return owners
}

// hitboxScore has the least cover of any frame, and means over frames and directions for the rest.
type hitboxScore struct {
	cover, coverUnscaled float64
	outline              float64 // the area of the hitboxes' outline, over that of the skin's
	hits                 float64 // the share of the skin's outline that is inside the hitboxes'
	named                float64 // the share of it where the first hitbox is that of the skin's bone
}

func scoreClips(
	file string, skeleton *sceneconfig.Rig, at sceneconfig.Pose, clips []string, rate int,
) (hitboxScore, error) {
	const framesPerOutline = 8
	score := hitboxScore{cover: 1, coverUnscaled: 1}
	skin, err := readSkinFrames(file, clips, rate)
	if err != nil {
		return score, err
	}
	if len(skin.Frames) < 2 {
		return score, errors.New("no clip moves the skin")
	}
	lo, hi := vec.Bounds(skin.frame(0))
	scaledDistance := coverDistance * hi.Sub(lo).Largest() / personSize
	var areas outlineAreas
	owners := skin.owners(skeleton.Hitboxes)
	poser := sceneconfig.NewPoser(skeleton)
	for i, frame := range skin.Frames[1:] {
		poser.Reset()
		poser.Sample(skeleton.Clip(frame.Clip), frame.Time)
		shapes, points := placeHitboxes(skeleton.Hitboxes, poser.Hitboxes(at)), skin.frame(i+1)
		score.cover = min(score.cover, shapes.shareWithin(scaledDistance, points))
		score.coverUnscaled = min(score.coverUnscaled, shapes.shareWithin(coverDistance, points))
		if rate == walkRate && i%framesPerOutline == 0 {
			areas.add(shapes, points, skin.Corners, owners)
		}
	}
	score.outline = areas.hitboxes / areas.skin
	score.hits = areas.both / areas.skin
	score.named = areas.named / areas.skin
	return score, nil
}
