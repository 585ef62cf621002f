package gltf

import (
	"fmt"
	"strconv"
	"strings"
	"sync"

	"ksbuild/internal/sys/jsonscan"
)

// The parts of a node's transform that a Channel can change.
const (
	Translation = "translation"
	Rotation    = "rotation"
	Scale       = "scale"
)

// Animation is an animation's description. Keys reads its data.
type Animation struct {
	Name string
	// Channels has those that change a node's transform. Others, and malformed ones, are left out.
	Channels []Channel

	f        *File
	index    int
	samplers func() []sampler // parsed on first use, since most animations are only for show
}

// Channel is what an animation does to one part of a node's transform.
type Channel struct {
	Node int32
	Path string // Translation, Rotation or Scale

	index   int   // in the file's list
	sampler int32 // not yet checked; -1 if it is malformed
}

// sampler has accessors that are not yet checked.
type sampler struct {
	input, output int32
	interpolation string
}

// Animations returns the file's animations. Each call reads their JSON, and no buffer.
// Nothing in them is an error until Keys is asked for it.
func (f *File) Animations() (list []*Animation) {
	s := jsonscan.New(f.unread["animations"])
	eachItem(&s, func() { list = append(list, f.readAnimation(&s, len(list))) })
	return list
}

// Pointer returns the animation's place in its file, as a JSON pointer.
func (a *Animation) Pointer() string { return fmt.Sprint("/animations/", a.index) }

func (f *File) readAnimation(s *jsonscan.Scanner, index int) *Animation {
	a := &Animation{f: f, index: index}
	var samplers string
	a.samplers = sync.OnceValue(func() []sampler { return readSamplers(samplers) })
	eachMember(s, func(key string) {
		switch key {
		case "name":
			a.Name = stringOrEmpty(s)
		case "samplers":
			samplers = s.Skip()
		case "channels":
			a.Channels = f.readChannels(s)
		}
	})
	return a
}

func (f *File) readChannels(s *jsonscan.Scanner) (list []Channel) {
	count := 0
	eachItem(s, func() {
		c := Channel{Node: -1, index: count, sampler: -1}
		count++
		eachMember(s, func(key string) {
			switch key {
			case "sampler":
				c.sampler = indexOrNone(s.Skip())
			case "target":
				c.Node, c.Path = readTarget(s)
			}
		})
		movesNode := c.Path == Translation || c.Path == Rotation || c.Path == Scale
		if movesNode && c.Node >= 0 && int(c.Node) < len(f.Nodes) {
			list = append(list, c)
		}
	})
	return list
}

func readTarget(s *jsonscan.Scanner) (node int32, path string) {
	node, pointer := -1, ""
	eachMember(s, func(key string) {
		switch key {
		case "node":
			node = indexOrNone(s.Skip())
		case "path":
			path = stringOrEmpty(s)
		case "extensions":
			withMember(s, "KHR_animation_pointer", func() {
				withMember(s, "pointer", func() { pointer = stringOrEmpty(s) })
			})
		}
	})
	if rest, ok := strings.CutPrefix(pointer, "/nodes/"); ok {
		index, property, _ := strings.Cut(rest, "/")
		return indexOrNone(index), property
	}
	return node, path
}

func readSamplers(text string) (list []sampler) {
	s := jsonscan.New(text)
	eachItem(&s, func() {
		out := sampler{input: -1, output: -1, interpolation: Linear}
		eachMember(&s, func(key string) {
			switch key {
			case "input":
				out.input = indexOrNone(s.Skip())
			case "output":
				out.output = indexOrNone(s.Skip())
			case "interpolation":
				out.interpolation = stringOrEmpty(&s)
			}
		})
		list = append(list, out)
	})
	return list
}

// indexOrNone takes 2.0 for 2, as Open does. It returns -1 for anything but an index.
func indexOrNone(text string) int32 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !(x >= 0 && x < 1<<31) || x != float64(int32(x)) {
		return -1
	}
	return int32(x)
}
