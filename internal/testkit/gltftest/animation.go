package gltftest

import (
	"errors"
	"slices"
	"strconv"
	"strings"
)

// Channel is what a clip does to one part of a node's transform.
type Channel struct {
	Clip          string
	Path          string // translation, rotation or scale
	Interpolation string // STEP, LINEAR or CUBICSPLINE; empty for the default
	Times         []float32
	Values        []float32 // the numbers of all keys in a row
}

type animation struct {
	Name     string   `json:"name,omitzero"`
	Channels []object `json:"channels"`
	Samplers []object `json:"samplers"`
}

// Animate adds a channel to the animation with its name.
func (b *Builder) Animate(node Ref, c Channel) {
	i := slices.IndexFunc(b.animations, func(a *animation) bool { return a.Name == c.Clip })
	if i < 0 {
		i = len(b.animations)
		b.animations = append(b.animations, &animation{Name: c.Clip})
	}
	shape, width := "VEC3", 3
	if c.Path == "rotation" {
		shape, width = "VEC4", 4
	}
	times := object{"type": "SCALAR", "componentType": float32Type, "count": len(c.Times)}
	if first, last := c.Times[0], c.Times[len(c.Times)-1]; first <= last { // JSON cannot hold a NaN
		times["min"], times["max"] = []float32{first}, []float32{last}
	}
	values := object{"type": shape, "componentType": float32Type, "count": len(c.Values) / width}
	sampler := object{"input": b.accessor(c.Times, noTarget, times), "output": b.accessor(c.Values, noTarget, values)}
	if c.Interpolation != "" {
		sampler["interpolation"] = c.Interpolation
	}
	a := b.animations[i]
	a.Channels = append(a.Channels, object{"sampler": len(a.Samplers), "target": object{"node": node, "path": c.Path}})
	a.Samplers = append(a.Samplers, sampler)
}

// channel reads CLIP:PATH:INTERPOLATION:TIME=NUMBERS;TIME=NUMBERS.
func (o *outline) channel(text string) error {
	parts := strings.Split(text, ":")
	if len(parts) != 4 {
		return errors.New("want CLIP:PATH:INTERPOLATION:KEYS")
	}
	c := Channel{Clip: parts[0], Path: parts[1], Interpolation: parts[2]}
	for key := range strings.SplitSeq(parts[3], ";") {
		row, err := floats(strings.Replace(key, "=", ",", 1))
		if err != nil {
			return err
		}
		c.Times = append(c.Times, row[0])
		c.Values = append(c.Values, row[1:]...)
	}
	o.channels = append(o.channels, c)
	return nil
}

// lines reads strips of points.
func (o *outline) lines(name, text string) (Ref, error) {
	var vertices [][3]float32
	var segments [][2]uint32
	for strip := range strings.SplitSeq(text, "|") {
		previous := -1
		for word := range strings.SplitSeq(strip, ";") {
			point, err := floats(word)
			if err != nil || len(point) != 3 {
				return 0, errors.New("a point is three numbers")
			}
			vertex := slices.Index(vertices, [3]float32(point))
			if vertex < 0 {
				vertex = len(vertices)
				vertices = append(vertices, [3]float32(point))
			}
			if previous >= 0 {
				segments = append(segments, [2]uint32{uint32(previous), uint32(vertex)})
			}
			previous = vertex
		}
	}
	return o.Lines(name, vertices, segments), nil
}

func floats(text string) (out []float32, err error) {
	for word := range strings.SplitSeq(text, ",") {
		x, err := strconv.ParseFloat(word, 32)
		if err != nil {
			return nil, err
		}
		out = append(out, float32(x))
	}
	return out, nil
}
