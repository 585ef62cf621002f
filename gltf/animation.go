package gltf

import (
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/sys/jsonscan"
)

// AnimatedNodes returns, in order, the nodes whose translation, rotation or scale an animation
// changes. Each call reads the animations' JSON, and no buffer. What is malformed is passed over.
func (f *File) AnimatedNodes() []int32 {
	var nodes []int32
	s := jsonscan.New(f.unread["animations"])
	readTarget := func() {
		if node := animatedNode(&s); node >= 0 && node < float64(len(f.Nodes)) {
			nodes = append(nodes, int32(node))
		}
	}
	readChannel := func() { withMember(&s, "target", readTarget) }
	eachItem(&s, func() {
		withMember(&s, "channels", func() { eachItem(&s, readChannel) })
	})
	slices.Sort(nodes)
	return slices.Compact(nodes)
}

// animatedNode reads a channel's target. It returns the node that it moves, or -1.
func animatedNode(s *jsonscan.Scanner) float64 {
	if s.Peek() != jsonscan.Object {
		return -1
	}
	node, property, pointer := -1.0, "", ""
	for s.Object(); s.NextKey(); {
		switch s.Key() {
		case "node":
			node = numberOrNone(s.Skip())
		case "path":
			property = stringOrEmpty(s)
		case "extensions":
			withMember(s, "KHR_animation_pointer", func() {
				withMember(s, "pointer", func() { pointer = stringOrEmpty(s) })
			})
		}
	}
	if rest, ok := strings.CutPrefix(pointer, "/nodes/"); ok {
		var index string
		index, property, _ = strings.Cut(rest, "/")
		node = numberOrNone(index)
	}
	if property != "translation" && property != "rotation" && property != "scale" {
		return -1
	}
	return node
}

func numberOrNone(text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return -1
	}
	return x
}
