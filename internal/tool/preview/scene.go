package preview

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"strconv"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Options say what a picture of a scene shows.
type Options struct {
	Width, Height int
	View          string // a key of Views
	Entity        string // a path, a unique name or an ID: only that entity and those below it
	By            Colouring
}

// PNG draws a scene's colliders, with a legend and a scale.
func PNG(s *sceneconfig.Scene, opts Options) ([]byte, error) {
	entities, err := choose(s, opts.Entity)
	if err != nil {
		return nil, err
	}
	objects, planes, keys := colliders(s, entities, opts)
	camera := looking(views[opts.View])
	if s.Coordinates == "unity" { // the same picture as in glTF's coordinates
		camera.Right.X, camera.Up.X, camera.Toward.X = -camera.Right.X, -camera.Up.X, -camera.Toward.X
	}
	w, h := opts.Width, opts.Height
	em := max(9, min(w/75, h/40))
	if n := camera.fit(objects, w-3*em, h-6*em); n > 0 {
		keys = append(keys, key{label: fmt.Sprintf("%d beyond the frame", n)})
	}
	camera.Centre = camera.Centre.Sub(camera.Up.Scale(1.5 * float64(em) / camera.Scale)) // clear of the legend
	for _, plane := range planes {
		// From behind, a plane would hide everything.
		if plane.Transform.M.Y.Dot(camera.Toward) > 0 {
			objects = append(objects, spread(plane, camera.Centre, float64(w+h)/camera.Scale))
		}
	}
	img := render(objects, camera, w, h)
	if err := legend(img, em, keys, camera.Scale); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = png.Encode(&out, img)
	return out.Bytes(), err
}

// spread makes a plane reach a distance each way from its nearest point to the centre.
func spread(plane object, centre vec.V3, reach float64) object {
	at := &plane.Transform
	at.T = centre.Sub(at.M.Y.Scale(centre.Sub(at.T).Dot(at.M.Y)))
	at.M = at.M.Scaled(vec.One.Scale(reach / vec.From32(plane.Vertices[0]).Abs().Largest()))
	return plane
}

func choose(s *sceneconfig.Scene, name string) (chosen []*sceneconfig.Entity, err error) {
	path := ""
	if name != "" {
		if path, err = pathOf(s, name); err != nil {
			return nil, err
		}
	}
	for i := range s.Entities {
		if e := &s.Entities[i]; name == "" || within(e.Path, path) {
			chosen = append(chosen, e)
		}
	}
	return chosen, nil
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// pathOf returns the path of an entity, or of a group of them.
func pathOf(s *sceneconfig.Scene, name string) (string, error) {
	var named, all []string
	for i := range s.Entities {
		e := &s.Entities[i]
		if within(e.Path, name) {
			return name, nil
		}
		if all = append(all, e.Path); e.Name == name || strconv.FormatUint(uint64(e.ID), 10) == name {
			named = append(named, e.Path)
		}
	}
	switch len(named) {
	case 0:
		return "", fmt.Errorf("there is no entity %q; %s", name, text.Suggest(name, all, "give a path, a unique name or an ID"))
	case 1:
		return named[0], nil
	}
	return "", fmt.Errorf("%d entities are named %q; give a path, such as %q", len(named), name, named[0])
}

// partColour returns the colour of a part. Hues are a golden angle apart, so parts that are near in order differ most.
func partColour(i int) [3]uint8 {
	hue := float64(i%3571*1364%3571) * 6 / 3571
	channel := func(offset float64) float64 {
		k := math.Mod(hue+offset, 6)
		return max(0, min(k, 4-k, 1))
	}
	c := pixel(vec.One.Sub(vec.V3{X: channel(5), Y: channel(3), Z: channel(1)}.Scale([]float64{0.62, 0.45}[i%2])).Scale([]float64{225, 205, 180}[i%3]))
	return [3]uint8{c.R, c.G, c.B}
}
