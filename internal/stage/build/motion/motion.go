// Package motion builds what moves: the clips of kinematic entities, curves, and skeletons with their hitboxes.
package motion

import (
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Scene is what moves in a level or a prefab.
type Scene struct {
	// Rig is nil if no clip moves an entity. Its pivots lack their entities' IDs.
	Rig *sceneconfig.Rig
	// PivotEntities has the entity of each pivot, or graph.None.
	PivotEntities []int32
	// Curves has the curve of each entity that has one.
	Curves map[int32]*sceneconfig.Curve
	// Skeletons has the skeleton of each entity that has one. Entities share them.
	Skeletons map[int32]*sceneconfig.Rig
}

// builder works on one level or prefab.
type builder struct {
	resolved *resolve.Scene
	nodes    []graph.Node
	keys     *KeyStore
	store    *Store
	workers  *parallel.Workers
	diags    *diag.List
}

// Run builds a scene's motion. store is shared by a level and its prefabs.
func Run(resolved *resolve.Scene, store *Store, workers *parallel.Workers, diags *diag.List) *Scene {
	b := &builder{
		resolved: resolved,
		nodes:    resolved.Graph.Nodes,
		keys:     &store.keys,
		store:    store,
		workers:  workers,
		diags:    diags,
	}
	var links []resolve.Link
	if resolved.MayBeAnimated() {
		links = resolved.Links()
	}
	scene := &Scene{Curves: b.curves(), Skeletons: b.skeletons(links)}
	if resolved.MayBeAnimated() {
		scene.Rig, scene.PivotEntities = b.entityRig(links, scene.Skeletons)
		b.checkDynamicBodies()
	}
	return scene
}

// entityScaleSlack is the share by which a clip may scale an entity unremarked: 1 mm in a metre.
const entityScaleSlack = 0.001

// entityRig returns the rig of the entities that clips move, and the entity of each pivot.
func (b *builder) entityRig(links []resolve.Link, skeletons map[int32]*sceneconfig.Rig) (*sceneconfig.Rig, []int32) {
	request := rigRequest{space: vec.Identity, scaleSlack: entityScaleSlack}
	for _, link := range links {
		m := member{node: link.Node, needed: link.Entity != graph.None, isAnchor: link.IsAnchor}
		if skeleton := skeletons[link.Entity]; skeleton != nil {
			m.reach, m.splitsBudget = reachOf(skeleton), true
		}
		request.members = append(request.members, m)
	}
	rig, pivotOf := b.rig(request)
	if len(rig.Clips) == 0 {
		return nil, nil
	}
	entities := slices.Repeat([]int32{graph.None}, len(rig.Pivots))
	for i, link := range links {
		if link.Entity != graph.None {
			entities[pivotOf[i]] = link.Entity
		}
	}
	return rig, entities
}

// checkDynamicBodies warns of those that an animation moves, or whose group it does.
// One under an entity that a clip moves is left to physics on purpose, like a crate on a lift.
func (b *builder) checkDynamicBodies() {
	for i := range b.resolved.Entities {
		e := &b.resolved.Entities[i]
		if e.Body != sceneconfig.Dynamic || e.Existence == resolve.ClientOnly || b.resolved.Flawed(e.Node) {
			continue
		}
		top := int32(graph.None)
		if e.Parent != graph.None {
			top = b.resolved.Entities[e.Parent].Node
		}
		for node := e.Node; node != top; node = b.nodes[node].Parent {
			if clip := b.clipThatMoves(node); clip != nil {
				b.resolved.ReportNode(b.diags, diag.AnimatedDynamic, e.Node,
					"the animation %q moves this node, and its body is dynamic", clip.Name)
				break
			}
		}
	}
}

// clipThatMoves returns a clip that takes a node from its pose, or nil. No clip is published for
// the node, so keys that cannot be read are no error.
func (b *builder) clipThatMoves(node int32) *graph.Clip {
	if !b.nodes[node].IsAnimated() {
		return nil
	}
	for _, driver := range b.resolved.Graph.Drivers(node) {
		for _, channel := range driver.Channels {
			if track, err := b.keys.track(channel); err == nil && leavesRest(&driver, channel, track, clearly) {
				return channel.Clip
			}
		}
	}
	return nil
}

// IsAffected reports whether the settings of a subtree can change a scene's motion.
func IsAffected(resolved *resolve.Scene, root int32, revision *resolve.Revision) bool {
	nodes := resolved.Graph.Nodes
	for node := nodes[root].Parent; node != graph.None; node = nodes[node].Parent {
		if nodes[node].IsAnimated() {
			return true
		}
	}
	for node := root; node < nodes[root].End; node++ {
		replaced, wasEntity := revision.Replaced[node]
		hadCurve := wasEntity && resolved.Entities[replaced].Spec.Curve
		if nodes[node].IsAnimated() || hadCurve || resolved.Spec(node).Curve || resolved.TouchesHitboxes(node) {
			return true
		}
	}
	return false
}
