package diag

// What an editor or an exporter makes easy to get wrong.
var (
	UncoveredMesh = code("uncovered-mesh", Warning,
		"An entity has a marked collider, so its unmarked meshes are only for show, and a quarter or more of one "+
			"is far from every collider. Far is 1 m, or 5 m for what is over 2.5 m above the colliders' base.",
		"give the mesh a collider, such as `collider: mesh`, or set `collider: none` on it if it is only for show")
	AnimatedStatic = code("animated-static", Warning,
		"An animation moves a node, and not the body of a solid collider at or below it, so the collider stays behind.",
		"set `body: kinematic` on what moves, or `collider: none` if it is only for show")
	DoubledMesh = code("doubled-mesh", Warning,
		"Two nodes have the same solid collider in the same place. That doubles contacts, and a body's mass.",
		"delete the copy, or move it; in Blender, a duplicate stays when its move is cancelled")
	BakedCopies = code("baked-copies", Warning,
		"A group is scaled unevenly, which shears the turned instances below it, so each needs a copy of its mesh. "+
			"It takes 20 needless copies, or several with 20,000 triangles together.",
		"give the group the same scale on every axis, and scale the instances themselves")
	SplitBody = code("split-body", Warning,
		"GPU instancing has made several entities of what was authored as one.",
		"export without Blender's GPU Instances; if each copy is meant to be an entity, "+
			"put them under a node of their own, and give it the settings by a rule")
	OrphanSidecar = code("orphan-sidecar", Warning,
		"A sidecar has no scene beside it, so its settings apply to nothing.",
		"if the scene was renamed, rename its sidecar too; else delete the sidecar")
	ParentedRoot = code("parented-root", Note,
		"A root of the scene has a parent, which glTF does not allow. "+
			"That parent is not in the scene, so its transform is not applied.",
		"if the transform is meant, export the parent too")
)
