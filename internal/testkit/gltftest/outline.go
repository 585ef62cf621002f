package gltftest

import (
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Outline builds a scene from text with one node a line, children indented:
//
//	# a comment
//	@top {"extensionsUsed": ["KHR_lights_punctual"]}
//	Props t=0,1,0
//	  Crate mesh=cube r=0,0,0,1 s=2,1,1 extras={"ks.mass": 20}
//	  "Old crate" mesh=cube extensions={"EXT_x": {}}
//	    - mesh=ball
//
// A name is a word, a Go string in double quotes, or - for none. t, r and s are
// the translation, rotation and scale, and m is a column-major matrix. mesh names
// a Stock mesh; they are numbered in order of first use, and "@mesh NAME" adds
// one without a node. cube:TEXT is a separate cube, with all of that for its name.
// @top adds top-level members. Two more fields give a node lines and animation:
//
//	Path lines=0,0,0;4,0,0;4,0,3|4,0,0;9,0,0
//	Lift clip=Ride:translation:LINEAR:0=0,0,0;2=0,4,0
//
// lines has strips of points, which share a vertex where they share a position. clip is a
// channel, and may be repeated. A cubic key has the numbers of its slopes and its value in a row.
//
// limb makes a node a joint, with a box of skin that stands on it along Y, or - for none. skin
// gives a node a mesh of the limbs that have been listed, from the one that it names on:
//
//	Hips limb=0.4,0.2,0.3
//	  Head t=0,0.6,0 limb=0.2,0.3,0.2
//	Body skin=Hips
func Outline(text string) (*Builder, error) {
	o := outline{Builder: &Builder{Top: map[string]any{}}, meshes: map[string]Ref{}}
	for i, line := range strings.Split(text, "\n") {
		if err := o.line(strings.TrimRight(line, " \r")); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	return o.Builder, nil
}

type outline struct {
	*Builder
	meshes   map[string]Ref
	open     []ancestor
	channels []Channel // of the node being read
	skinFrom string    // likewise
	limbs    []Limb
}

type ancestor struct {
	indent int
	ref    Ref
}

func (o *outline) line(line string) error {
	rest := strings.TrimLeft(line, " \t")
	indent := len(line) - len(rest)
	if rest == "" || rest[0] == '#' {
		return nil
	}
	if members, ok := strings.CutPrefix(rest, "@top "); ok {
		return json.Unmarshal([]byte(members), &o.Top)
	}
	if name, ok := strings.CutPrefix(rest, "@mesh "); ok {
		_, err := o.mesh(name)
		return err
	}
	o.channels, o.skinFrom = nil, ""
	n, err := o.node(rest)
	if err != nil {
		return err
	}
	for len(o.open) > 0 && o.open[len(o.open)-1].indent >= indent {
		o.open = o.open[:len(o.open)-1]
	}
	if len(o.open) > 0 {
		n.Parent = o.open[len(o.open)-1].ref
	}
	added := o.Add(n)
	o.open = append(o.open, ancestor{indent, added})
	for _, c := range o.channels {
		o.Animate(added, c)
	}
	if o.skinFrom != "" {
		return o.skin(added, o.skinFrom)
	}
	return nil
}

func (o *outline) node(text string) (n Node, err error) {
	if quoted, err := strconv.QuotedPrefix(text); err == nil {
		n.Name, _ = strconv.Unquote(quoted)
		text = text[len(quoted):]
	} else if n.Name, text, _ = strings.Cut(text, " "); n.Name == "-" {
		n.Name = ""
	}
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		key, rest, _ := strings.Cut(text, "=")
		word, after, _ := strings.Cut(rest, " ")
		switch key {
		case "mesh":
			n.Mesh, err = o.mesh(word)
		case "lines":
			n.Mesh, err = o.lines(n.Name, word)
		case "clip":
			err = o.channel(word)
		case "limb":
			err = o.limb(word)
		case "skin":
			o.skinFrom = word
		case "t":
			err = numbers(word, n.Translation[:])
		case "r":
			err = numbers(word, n.Rotation[:])
		case "s":
			err = numbers(word, n.Scale[:])
			n.ZeroScale = n.Scale == [3]float64{}
		case "m":
			err = numbers(word, n.Matrix[:])
		case "extras":
			n.Extras, after, err = cutJSON(rest)
		case "extensions":
			n.Extensions, after, err = cutJSON(rest)
		default:
			err = errors.New("unknown field")
		}
		if err != nil {
			return n, fmt.Errorf("%s: %w", key, err)
		}
		text = after
	}
	return n, nil
}

func (o *outline) mesh(name string) (Ref, error) {
	if o.meshes[name] == 0 {
		stock, _, _ := strings.Cut(name, ":")
		p, ok := Stock(stock)
		if !ok {
			return 0, fmt.Errorf("no stock mesh %q", name)
		}
		o.meshes[name] = o.Mesh(name, p)
	}
	return o.meshes[name], nil
}

func cutJSON(text string) (value Raw, after string, err error) {
	var raw json.RawMessage
	d := json.NewDecoder(strings.NewReader(text))
	err = d.Decode(&raw)
	return Raw(raw), text[d.InputOffset():], err
}

func numbers(text string, into []float64) (err error) {
	words := strings.Split(text, ",")
	if len(words) != len(into) {
		return fmt.Errorf("want %d numbers, not %d", len(into), len(words))
	}
	for i, word := range words {
		if into[i], err = strconv.ParseFloat(word, 64); err != nil {
			return err
		}
	}
	return nil
}
