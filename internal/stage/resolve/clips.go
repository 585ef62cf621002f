package resolve

import (
	"slices"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/value"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// Link is a node between clips and the entities that they move.
type Link struct {
	Node int32
	// Entity is the node's, or graph.None if it is no entity that moves.
	Entity int32
	// IsAnchor marks an entity that no clip moves, and that carries some which one does.
	IsAnchor bool
}

// MayBeAnimated is false if no file of the level has an animation that moves a node, as most have not.
func (s *Scene) MayBeAnimated() bool { return s.resolver.declared.AnyAnimated }

// Links returns, in node order, the kinematic entities that clips move, the
// animated groups above them, and the entities that carry those.
func (s *Scene) Links() (links []Link) {
	nodes := s.Graph.Nodes
	moved := make([]bool, len(nodes))
	for i := range int32(len(nodes)) {
		n, body := &nodes[i], s.bodyAt(i)
		followsClips := body == sceneconfig.Static || body == sceneconfig.Kinematic
		moved[i] = followsClips && (n.IsAnimated() || n.Parent != graph.None && moved[n.Parent])
	}

	carries := make([]bool, len(nodes)) // a moved entity is below the node, with no anchor in between
	for i := int32(len(nodes)) - 1; i >= 0; i-- {
		n, body := &nodes[i], s.bodyAt(i)
		isMovedEntity := moved[i] && body == sceneconfig.Kinematic
		switch {
		case isMovedEntity:
			links = append(links, Link{Node: i, Entity: s.EntityAt(i)})
		case !carries[i]:
			continue
		case body != sceneconfig.Static:
			links = append(links, Link{Node: i, Entity: s.EntityAt(i), IsAnchor: true})
			continue
		case n.IsAnimated():
			links = append(links, Link{Node: i, Entity: graph.None})
		}
		if n.Parent != graph.None {
			carries[n.Parent] = true
		}
	}
	slices.Reverse(links)
	return links
}

// bodyAt returns the body of the entity that a node is on the server. Any other node counts as static.
func (s *Scene) bodyAt(node int32) sceneconfig.BodyType {
	if e := s.EntityAt(node); e != graph.None && s.Entities[e].Existence != ClientOnly {
		return s.Entities[e].Body
	}
	return sceneconfig.Static
}

// Clips returns the names of the clips that the scene publishes, sorted. The list is shared; do not modify it.
func (s *Scene) Clips() []string { return s.resolver.clips() }

func (r *resolver) publishedClips() (names []string) {
	for _, link := range r.Links() {
		if !link.IsAnchor {
			names = append(names, r.clipsMoving(link.Node)...)
		}
	}
	for i := range r.Skeletons {
		names = append(names, r.Skeletons[i].Clips...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// clipsMoving returns the names of the clips that move or turn a node. One may be listed twice.
func (s *Scene) clipsMoving(node int32) (names []string) {
	for _, driver := range s.Graph.Drivers(node) {
		for _, channel := range driver.Channels {
			if channel.Path != gltf.Scale {
				names = append(names, channel.Clip.Name)
			}
		}
	}
	return names
}

func (r *resolver) checkClipRef(s *keys.Setting, ref value.Ref, diags *diag.List) {
	published := r.clips()
	if _, found := slices.BinarySearch(published, ref.Target); found || r.authored.HasBrokenSidecar() {
		return
	}
	if slices.Contains(r.authored.ClipNames(), ref.Target) {
		reportRef(diags, diag.BadReference, s, ref, "the animation %q moves no kinematic entity and no hitbox", ref.Target).
			Fix("set `body: kinematic` on what it moves, or `hitboxes` on its skin")
		return
	}
	candidates := published
	if len(published) == 0 {
		candidates = r.authored.ClipNames()
	}
	reportRef(diags, diag.UnknownName, s, ref, "there is no clip %q", ref.Target).
		Fix("%s", text.Suggest(ref.Target, candidates, "export the scene with its animations"))
}

// checkLayerNames checks the layers of animation sync against the entity's file.
func (r *resolver) checkLayerNames(e *Entity) {
	settings := e.Spec.Settings
	at, layers := settings.Get(keys.AnimationLayerNames), settings.Words(keys.AnimationLayerNames)
	if len(layers) == 0 {
		return
	}
	n := &r.nodes[e.Node]
	known := n.Source.ClipNames()
	if placedIn := n.Written().Source; placedIn != n.Source {
		known = append(known, placedIn.ClipNames()...)
	}
	for _, name := range layers {
		if !slices.Contains(known, name) {
			r.reportSetting(diag.UnknownName, e.Node, at, "%s: the file has no animation %q", at.Path(), name).
				Fix("%s", text.Suggest(name, known, "export the scene with its animations"))
		}
	}
	if count := settings.Get(keys.AnimationLayers); count != nil && settings.Int(count.Key) != int64(len(layers)) {
		r.reportSetting(diag.NetworkConflict, e.Node, count, "%s is %d, and %s has %s",
			count.Path(), settings.Int(count.Key), at.Path(), text.Count(len(layers), "name")).Fix("remove %s", count.Path())
	}
}

// AnimationLayers returns how many layers an entity's animation sync has.
func AnimationLayers(settings keys.Set) int64 {
	if names := settings.Words(keys.AnimationLayerNames); len(names) > 0 {
		return int64(len(names))
	}
	return settings.Int(keys.AnimationLayers)
}
