package preview

import (
	"bytes"
	"fmt"
	"image/png"
	"math"
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/sceneconfig"
)

// Options say what a picture of a scene shows.
type Options struct {
	Width, Height int
	View          string // a key of Views
	Entity        string // a path, a unique name or an ID: only that entity and those below it
	By            Colouring
	Time          *float64    // seconds into the clips; nil for the scene at rest
	Clips         []string    // those that play; nil for all
	Cut           *Cut        // nil for none
	Navigation    *route.Mesh // nil for none
}

// PNG draws a scene's colliders, hitboxes, clips, curves and markers, with a legend and a scale.
func PNG(s *sceneconfig.Scene, opts Options) ([]byte, error) {
	moment, err := momentOf(s, opts)
	if err != nil {
		return nil, err
	}
	chosen, err := choose(s, moment, opts.Entity)
	if err != nil {
		return nil, err
	}
	all := collect(s, chosen, moment, opts)
	keys := all.keys()
	if opts.Navigation != nil {
		keys = all.addNavigation(opts.Navigation)
	}
	objects := all.objects
	if opts.Cut != nil {
		var note key
		objects, note = cutWithNote(objects, *opts.Cut)
		keys = slices.Insert(keys, 0, note)
	}
	if opts.Time != nil {
		keys = slices.Insert(keys, 0, key{label: fmt.Sprintf("at %.6g s", moment.Seconds)})
	}
	camera := looking(views[opts.View])
	if s.Coordinates == "unity" { // the same picture as in glTF's coordinates
		camera.Right.X, camera.Up.X, camera.Toward.X = -camera.Right.X, -camera.Up.X, -camera.Toward.X
	}
	w, h := opts.Width, opts.Height
	em := max(9, min(w/75, h/40))
	if n := camera.fit(slices.Concat(objects, all.lines), w-3*em, h-6*em); n > 0 {
		keys = append(keys, key{label: fmt.Sprintf("%d beyond the frame", n)})
	}
	camera.Centre = camera.Centre.Sub(camera.Up.Scale(1.5 * float64(em) / camera.Scale)) // clear of the legend
	for _, plane := range all.planes {
		// From behind, a plane would hide everything.
		if plane.Transform.M.Y.Dot(camera.Toward) > 0 {
			objects = append(objects, spread(plane, camera.Centre, float64(w+h)/camera.Scale))
		}
	}
	for _, line := range all.lines {
		line.widen(camera, float64(em)/5/camera.Scale)
		objects = append(objects, line)
	}
	img := render(objects, camera, w, h)
	if err := annotate(img, em, keys, all.labels, camera); err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = png.Encode(&out, img)
	return out.Bytes(), err
}

func cutWithNote(objects []object, cut Cut) ([]object, key) {
	rest, height, found := cut.apply(objects)
	if !found {
		return rest, key{label: "no roof to cut"}
	}
	return rest, key{label: fmt.Sprintf("cut at %.6g m", height)}
}

// spread makes a plane reach a distance each way from its nearest point to the centre.
func spread(plane object, centre vec.V3, reach float64) object {
	at := &plane.Transform
	at.T = centre.Sub(at.M.Y.Scale(centre.Sub(at.T).Dot(at.M.Y)))
	at.M = at.M.Scaled(vec.One.Scale(reach / vec.From32(plane.Vertices[0]).Abs().Largest()))
	return plane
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
