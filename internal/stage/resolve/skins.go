package resolve

import (
	"cmp"
	"slices"

	"ksbuild/internal/diag"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/sceneconfig"
)

// maxJoints limits the joints of the meshes with hitboxes.
// Meshes can share a skin, so a small file could list any number.
const maxJoints = 10_000_000

// skinRole is a set of the parts that a node plays for hitboxes.
type skinRole uint8

const (
	hasHitboxesKey skinRole = 1 << iota
	isBone                  // a joint of a skin with hitboxes, or a mesh that one carries
	isForShow               // its mesh follows bones, so an unmarked collider would stay behind
	holdsSkeleton           // it must be an entity
)

// character is the meshes with hitboxes that share joints.
type character struct {
	meshes []SkeletonMesh
	// asker is the node whose `hitboxes` the first mesh goes by, and top the nearest one above all such nodes.
	asker, top int32
	// entity is the nearest node at or above the first mesh that its settings make an entity, or graph.None.
	entity int32
}

// above is what a node inherits.
type above struct{ asker, entity int32 }

func (r *resolver) plays(node int32, role skinRole) bool {
	return r.skinRoles != nil && r.skinRoles[node]&role != 0
}

// findCharacters runs before entities are found, since it decides of some nodes whether they are one.
func (r *resolver) findCharacters() []*character {
	if !slices.ContainsFunc(r.specs, func(s Spec) bool { return s.Hitboxes }) {
		return nil
	}
	r.skinRoles = make([]skinRole, len(r.nodes))
	f := characterFinder{resolver: r, copies: r.Graph.Copies(), byBone: make([]*character, len(r.nodes))}
	inherited := make([]above, len(r.nodes))
	for i := int32(0); int(i) < len(r.nodes); i++ {
		n := &r.nodes[i]
		if r.Spec(i).Ignore {
			i = n.End - 1 // skip its subtree
			continue
		}
		inherited[i] = above{graph.None, graph.None}
		if n.Parent != graph.None {
			inherited[i] = inherited[n.Parent]
		}
		f.update(&inherited[i], i)
		// GPU instances of a skinned mesh are all drawn where its joints are.
		if inherited[i].asker != graph.None && isSkinned(n) && n.Instance <= 1 {
			f.addSkin(i, inherited[i])
		}
	}
	f.addCarriedMeshes()
	f.chooseEntities()
	return f.characters
}

func isSkinned(n *graph.Node) bool { return n.HasMesh && n.Source.Skinned(int(n.Index)) }

type characterFinder struct {
	*resolver
	copies     *graph.Copies
	characters []*character
	byBone     []*character // by node
	joints     int          // counts toward maxJoints
}

// update changes what node i has inherited to what it passes on.
func (f *characterFinder) update(a *above, i int32) {
	spec := f.Spec(i)
	if spec.Entity || f.IsPrefab && i == 0 || a.entity == graph.None && spec.marksCollider() {
		a.entity = i
	}
	if !spec.Hitboxes {
		return
	}
	f.skinRoles[i] |= hasHitboxesKey
	a.asker = graph.None
	if asksForHitboxes(spec.Settings) {
		a.asker = i
	}
}

func (f *characterFinder) addSkin(mesh int32, a above) {
	f.skinRoles[mesh] |= isForShow
	f.skinRoles[f.MeshHolder(mesh)] |= isForShow
	joints := f.jointsOf(mesh)
	if len(joints) == 0 {
		return
	}
	var c *character
	if shared := slices.IndexFunc(joints, func(j int32) bool { return f.byBone[j] != nil }); shared >= 0 {
		c = f.byBone[joints[shared]]
	} else {
		c = &character{asker: a.asker, top: a.asker, entity: a.entity}
		f.characters = append(f.characters, c)
	}
	c.meshes = append(c.meshes, SkeletonMesh{Node: mesh, Joints: joints})
	c.top = f.widened(c.top, a.asker)
	for _, joint := range joints {
		f.byBone[joint] = c
		f.skinRoles[joint] |= isBone
	}
}

// jointsOf returns the nodes of the graph that are a mesh's joints, or nil after an error.
func (f *characterFinder) jointsOf(mesh int32) []int32 {
	n := &f.nodes[mesh]
	if f.joints > maxJoints { // it has been reported
		return nil
	}
	inFile, err := n.Source.Joints(int(n.Index))
	if err != nil {
		graph.Report(n.Source.Path, err, n.Path, f.diags)
		return nil
	}
	if f.joints += len(inFile); f.joints > maxJoints {
		f.ReportNode(f.diags, diag.TooLarge, mesh, "the meshes with hitboxes have over %d joints together", maxJoints).
			Fix("join the meshes of each character")
		return nil
	}
	if len(inFile) == 0 {
		f.reportNode(diag.BadSkin, mesh, "the mesh's skin has no joints")
	}
	joints := make([]int32, len(inFile))
	for i, index := range inFile {
		joints[i] = f.copies.Nearest(mesh, index)
		if joints[i] == graph.None {
			f.ReportNode(f.diags, diag.BadSkin, mesh, "the bone %q is not in the same scene or prefab as its mesh",
				n.Source.Nodes[index].Name)
			return nil
		}
	}
	return joints
}

// addCarriedMeshes deals with the meshes without a skin that bones carry, such as a sword.
// One is only for show, unless it is given a hitbox.
func (f *characterFinder) addCarriedMeshes() {
	carrier := f.byBone
	for i := range int32(len(f.nodes)) {
		n := &f.nodes[i]
		if carrier[i] == nil && n.Parent != graph.None && !f.Spec(i).Entity {
			carrier[i] = carrier[n.Parent]
		}
		holder := f.MeshHolder(i)
		if carrier[i] == nil || !n.HasMesh || isSkinned(n) || f.Spec(holder).Entity {
			continue
		}
		f.skinRoles[holder] |= isForShow | isBone
		if f.Spec(holder).wantsHitbox() {
			carrier[i].meshes = append(carrier[i].meshes, SkeletonMesh{Node: i, Joints: []int32{holder}, IsRigid: true})
		}
	}
}

// chooseEntities makes an entity of each character that is under none, or that would share one with another.
// It is the node with `hitboxes` or, if that is a group of characters, the one above the meshes and the bones.
func (f *characterFinder) chooseEntities() {
	byEntity, byTop := map[int32]int{}, map[int32]int{}
	for _, c := range f.characters {
		byEntity[c.entity]++
		byTop[c.top]++
	}
	for _, c := range f.characters {
		if c.entity != graph.None {
			// A body that moves and asks for hitboxes is one thing, however many skins it has.
			isWhole := c.entity == c.top && cmp.Or(f.Spec(c.entity).Body, sceneconfig.Static) != sceneconfig.Static
			if byEntity[c.entity] == 1 || isWhole {
				continue
			}
		}
		holder := c.top
		if byTop[c.top] > 1 || c.top <= c.entity {
			holder = f.armatureOf(c)
		}
		f.skinRoles[max(holder, c.top, c.entity)] |= holdsSkeleton
	}
}

// armatureOf returns the nearest node at or above a character's meshes and bones.
func (f *characterFinder) armatureOf(c *character) int32 {
	top := c.meshes[0].Node
	for _, mesh := range c.meshes {
		top = f.widened(top, mesh.Node)
		for _, joint := range mesh.Joints {
			top = f.widened(top, joint)
		}
	}
	return top
}

// widened returns the nearest node at or above top that has another at or below it, or top if none has.
func (f *characterFinder) widened(top, other int32) int32 {
	for node := top; node != graph.None; node = f.nodes[node].Parent {
		if f.Graph.Contains(node, other) {
			return node
		}
	}
	return top
}

// hasSkinBelow reports whether there is a skinned mesh at or below a node.
func (s *Scene) hasSkinBelow(node int32) bool {
	skins := s.resolver.skins()
	at, _ := slices.BinarySearch(skins, node)
	return at < len(skins) && s.Graph.Contains(node, skins[at])
}

func (r *resolver) listSkins() (skins []int32) {
	for i := range r.nodes {
		if isSkinned(&r.nodes[i]) {
			skins = append(skins, int32(i))
		}
	}
	return skins
}

// TouchesHitboxes reports whether a node has a part in hitboxes, or had one before Revise.
func (s *Scene) TouchesHitboxes(node int32) bool {
	return s.Spec(node).Hitboxes || s.resolver.plays(node, ^skinRole(0))
}
