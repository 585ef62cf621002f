package graph

import (
	"cmp"
	"strconv"
	"sync"

	"ksbuild/gltf"
	"ksbuild/internal/geom/vec"
)

// Clip is an animation with a name that no other of its file has.
type Clip struct {
	*gltf.Animation
	Name   string
	Source *Source
}

// Channel is what a clip does to one part of a node's transform.
type Channel struct {
	gltf.Channel
	Clip *Clip
}

// animations is what a Source knows of its file's animations. It is read on first use.
type animations struct {
	once   sync.Once
	clips  []*Clip
	byNode map[int32][]Channel
}

func (s *Source) readAnimations() *animations {
	a := &s.animations
	a.once.Do(func() {
		taken := map[string]int{} // by name, the number that its last repeat was given
		a.byNode = map[int32][]Channel{}
		for i, animation := range s.Animations() {
			// The names are made as the paths of nodes are.
			name := cmp.Or(animation.Name, "#"+strconv.Itoa(i))
			clip := &Clip{Animation: animation, Name: name, Source: s}
			for taken[clip.Name] > 0 {
				taken[name]++
				clip.Name = name + "#" + strconv.Itoa(taken[name])
			}
			taken[clip.Name] = 1
			a.clips = append(a.clips, clip)
			for _, channel := range animation.Channels {
				a.byNode[channel.Node] = append(a.byNode[channel.Node], Channel{channel, clip})
			}
		}
	})
	return a
}

// IsAnimated reports whether an animation changes the transform of any node of the file.
func (s *Source) IsAnimated() bool { return len(s.readAnimations().byNode) > 0 }

// ClipNames returns the names of the file's animations.
func (s *Source) ClipNames() (names []string) {
	for _, clip := range s.readAnimations().clips {
		names = append(names, clip.Name)
	}
	return names
}

// Driver is a glTF node whose animations move a node of a graph.
type Driver struct {
	Raw      *gltf.Node
	Channels []Channel // shared; do not modify it
	// Outer takes directions from the space that the channels' values are in to the world, at rest.
	Outer vec.M3
}

func (n *Node) ownChannels() []Channel {
	if n.Instance > 0 { // the node that lists it moves it
		return nil
	}
	return n.Source.readAnimations().byNode[n.Index]
}

// IsAnimated reports whether an animation changes the node's own transform.
func (n *Node) IsAnimated() bool {
	return n.ownChannels() != nil || n.outer != nil && n.outer.ownChannels() != nil
}

// Drivers returns what animates a node. An instance of a prefab can have two: the node
// that places it, and within that the prefab's root.
func (g *Graph) Drivers(node int32) (drivers []Driver) {
	n := &g.Nodes[node]
	// add takes the transform that a glTF node has come to have in the world.
	add := func(written *Node, world vec.M3) {
		d := Driver{Raw: written.Raw(), Channels: written.ownChannels(), Outer: vec.Identity.M}
		if d.Channels == nil {
			return
		}
		undo, canUndo := Local(d.Raw).Inverse()
		if n.local != nil && canUndo {
			d.Outer = world.Mul(undo.M)
		} else if n.Parent != None {
			d.Outer = g.Nodes[n.Parent].World.M
		}
		drivers = append(drivers, d)
	}
	if n.outer != nil {
		unscale, _ := n.outer.prefabScale.Inverse()
		add(n.outer.Node, n.World.M.Mul(unscale.M))
	}
	add(n, n.World.M)
	return drivers
}
