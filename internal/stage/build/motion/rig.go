package motion

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/keyframes"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// rigRequest lists the nodes that a rig is to place.
type rigRequest struct {
	// members is in node order. It has every animated node that is to move the needed ones.
	members []member
	// space is the pose in the world of the space that the rig is in.
	space vec.Affine
	// wanted picks clips by name. Nil picks all.
	wanted func(clip string) bool
	// scaleSlack is the share by which a clip may scale a member without a warning.
	scaleSlack float64
}

// member is a node of a rig.
type member struct {
	node int32
	// needed gives it a pivot even if no clip moves it.
	needed bool
	// isAnchor makes it a root that no clip moves.
	isAnchor bool
	// reach is how far from the node, in metres, there are points whose positions matter.
	reach float64
	// splitsBudget says that the errors of an entity's rig and of its skeleton add up here, so each has half.
	splitsBudget bool
}

// pivot is a frame of a rig that is being built.
type pivot struct {
	node   int32
	parent int32      // or graph.None
	frame  vec.Affine // in the world, at rest
	reach  float64
	// splitsBudget is that of a member at or below it.
	splitsBudget bool
	// tracks are in the parent's space. Of each property there are none, or one for every clip with that channel.
	tracks []clipTrack
}

// clipTrack is one channel's keys.
type clipTrack struct {
	channel graph.Channel
	*keyframes.Track
}

// frameOf returns a node's pose in the world, which is also that of its pivot and of its entity.
func frameOf(n *graph.Node) vec.Affine {
	turn, _ := n.World.M.Decompose()
	return vec.Affine{M: turn, T: n.World.T}
}

// rig returns a rig with the clips that have a channel on its members. pivotOf has
// the pivot of each member, or None for one that is not needed and never moves.
func (b *builder) rig(request rigRequest) (rig *sceneconfig.Rig, pivotOf []sceneconfig.Index) {
	r := &rigBuilder{builder: b, rigRequest: request, clips: map[*graph.Clip]bool{}}
	pivotOf = make([]sceneconfig.Index, len(request.members))
	for i, m := range request.members {
		pivotOf[i] = sceneconfig.Index(r.add(m))
	}
	reduce(r.pivots)

	order := r.pathOrder()
	place := make([]sceneconfig.Index, len(order))
	for position, p := range order {
		place[p] = sceneconfig.Index(position)
	}
	for i, p := range pivotOf {
		if p != sceneconfig.None {
			pivotOf[i] = place[p]
		}
	}
	return r.publish(order, place), pivotOf
}

type rigBuilder struct {
	*builder
	rigRequest
	pivots []pivot
	open   []int32 // the pivots at and above the last member
	clips  map[*graph.Clip]bool
}

// add returns a member's pivot, or graph.None.
func (r *rigBuilder) add(m member) int32 {
	for len(r.open) > 0 && m.node >= r.nodes[r.pivots[r.innermost()].node].End {
		r.open = r.open[:len(r.open)-1]
	}
	p := pivot{node: m.node, parent: graph.None, frame: frameOf(&r.nodes[m.node]), reach: m.reach}
	p.splitsBudget = m.splitsBudget
	if m.isAnchor {
		return r.push(p)
	}
	added := int32(graph.None)
	for _, driver := range r.resolved.Graph.Drivers(m.node) {
		p.parent = r.innermost()
		if p.tracks = r.tracksOf(&p, &driver); p.tracks != nil {
			added = r.push(p)
		}
	}
	if added == graph.None && m.needed {
		p.parent = r.innermost()
		return r.push(p)
	}
	return added
}

func (r *rigBuilder) innermost() int32 {
	if len(r.open) == 0 {
		return graph.None
	}
	return r.open[len(r.open)-1]
}

func (r *rigBuilder) push(p pivot) int32 {
	r.open = append(r.open, int32(len(r.pivots)))
	r.pivots = append(r.pivots, p)
	return r.innermost()
}

func (r *rigBuilder) parentFrame(p *pivot) vec.Affine {
	if p.parent == graph.None {
		return r.space
	}
	return r.pivots[p.parent].frame
}

// tracksOf returns a driver's tracks in the space of its pivot's parent. A clip that holds a
// node still keeps its track if another moves that node, since playing it must bring the node back.
func (r *rigBuilder) tracksOf(p *pivot, driver *graph.Driver) (tracks []clipTrack) {
	moves := map[string]bool{} // by path
	for _, channel := range driver.Channels {
		if r.wanted != nil && !r.wanted(channel.Clip.Name) {
			continue
		}
		track, err := r.keys.track(channel)
		switch {
		case channel.Path == gltf.Scale: // it is not published, so one that is malformed does no harm
			if err == nil {
				r.checkScale(p.node, driver, channel.Clip, track)
			}
		case err != nil:
			r.clips[channel.Clip] = true
			r.reportUnread(p.node, channel, err)
		default:
			r.clips[channel.Clip] = true
			moves[channel.Path] = moves[channel.Path] || leavesRest(driver, channel, track, atAll)
			tracks = append(tracks, clipTrack{channel, track})
		}
	}
	tracks = slices.DeleteFunc(tracks, func(t clipTrack) bool { return !moves[t.channel.Path] })
	if len(tracks) == 0 {
		return nil
	}
	change := newChangeOfSpace(driver, p.frame, r.parentFrame(p))
	for i, t := range tracks {
		if t.IsRotation && change.distortion(t.Track) > r.scaleSlack {
			r.resolved.ReportNode(r.diags, diag.AnimatedScale, p.node,
				"the animation %q turns this node inside a parent that is scaled unevenly, which bends it", t.channel.Clip.Name).
				Fix("apply the parent's scale, or give it the same scale on every axis")
		}
		tracks[i].Track = change.apply(t.Track)
	}
	return tracks
}

func (r *rigBuilder) checkScale(node int32, driver *graph.Driver, clip *graph.Clip, track *keyframes.Track) {
	_, _, scale := restOf(driver.Raw)
	if track.Spread(asValue(scale)) > r.scaleSlack*scale.Len() {
		r.resolved.ReportNode(r.diags, diag.AnimatedScale, node,
			"the animation %q scales this node, and what collides keeps its size", clip.Name)
	}
}

func (r *rigBuilder) reportUnread(node int32, channel graph.Channel, err error) {
	file := channel.Clip.Source.Path
	if !errors.Is(err, errTooManyKeys) {
		graph.Report(file, err, r.nodes[node].Path, r.diags)
		return
	}
	r.diags.Add(diag.TooLarge, diag.Place{File: file, Pointer: "/animations"},
		"the clips that are used have over %d keys, with those of each instance", MaxKeys).
		Fix("export fewer animations, or sample them less often")
}

// pathOrder returns the pivots in the order of their paths, which a new export does not change.
// A parent's path is the start of its child's, so it stays ahead.
func (r *rigBuilder) pathOrder() []int32 {
	order := make([]int32, len(r.pivots))
	for i := range order {
		order[i] = int32(i)
	}
	pathOf := func(p int32) string { return r.nodes[r.pivots[p].node].Path }
	slices.SortStableFunc(order, func(a, b int32) int { return strings.Compare(pathOf(a), pathOf(b)) })
	return order
}

// publish takes the pivots in an order, and the position of each in that order.
func (r *rigBuilder) publish(order []int32, place []sceneconfig.Index) *sceneconfig.Rig {
	// The files of a level and of its prefabs may each have a clip of one name. They play as one.
	clips := map[string]*sceneconfig.Clip{}
	for clip := range r.clips {
		if clips[clip.Name] == nil {
			clips[clip.Name] = &sceneconfig.Clip{Name: clip.Name}
		}
		clips[clip.Name].Duration = max(clips[clip.Name].Duration, clip.Duration())
	}

	rig := &sceneconfig.Rig{}
	for _, i := range order {
		p := &r.pivots[i]
		local := p.frame.Within(r.parentFrame(p))
		out := sceneconfig.Pivot{
			Name:     r.nodes[p.node].Name(),
			Parent:   sceneconfig.None,
			Position: withoutNoise(local.T).To32(),
			Rotation: local.M.Quat().To32(),
		}
		if p.parent != graph.None {
			out.Parent = place[p.parent]
		}
		rig.Pivots = append(rig.Pivots, out)
		slices.SortStableFunc(p.tracks, func(a, b clipTrack) int { return -cmp.Compare(a.channel.Path, b.channel.Path) })
		for _, t := range p.tracks {
			clip := clips[t.channel.Clip.Name]
			clip.Tracks = append(clip.Tracks, r.publishTrack(p.node, place[i], t))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(clips)) {
		rig.Clips = append(rig.Clips, *clips[name])
	}
	return rig
}
