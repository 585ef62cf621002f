package diag

// Clips, curves and hitboxes.
var (
	AnimatedScale = code("animated-scale", Warning,
		"A clip would change the size or the shape of what it moves. Colliders and hitboxes only move and turn.",
		"remove the keys of the scale, or put the part that is only for show on a node of its own")
	AnimatedDynamic = code("animated-dynamic", Warning,
		"An animation moves a dynamic body. Physics moves such a body, so the clip is not published for it.",
		"set `body: kinematic` to have the clip move it, or remove the animation")
	BadCurve = code("bad-curve", Error,
		"A node has `curve`, and its lines are missing, branch, or are in several pieces.",
		"give each path an object of its own, and export with Loose Edges")
	BadSkin = code("bad-skin", Error,
		"A mesh has `hitboxes`, and the bones of its skin are missing from its scene or its prefab.",
		"export the armature with its mesh, and make a prefab of a node that is above both")
)
