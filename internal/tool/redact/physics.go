package redact

import "slices"

var (
	bodyExtensions  = []string{"KHR_physics_rigid_bodies", "KHR_rigid_bodies", "OMI_physics_body"}
	shapeExtensions = []string{"OMI_physics_shape", "OMI_collider"} // older files have these on the node
)

// cutPhysics takes server-only colliders and joints out of a node's physics extensions.
func (d *document) cutPhysics(node object, own *nodeSecrets, all []nodeSecrets) {
	extensions := members(node["extensions"])
	isSecret := func(name string) bool { return slices.Contains(own.colliders, name) }
	isGone := func(index any) bool {
		i := whole(index)
		return i >= 0 && i < int64(len(all)) && all[i].whole
	}
	for _, name := range bodyExtensions {
		body := members(extensions[name])
		trigger := "" // beside a solid collider it has a name
		if at(body, "collider", "geometry") != nil || at(body, "collider", "shape") != nil {
			trigger = "trigger"
		}
		d.cutIf(isSecret(trigger), body, "trigger", name)
		d.cutIf(isSecret(""), body, "collider", name)
		d.cutIf(own.joint || isGone(at(body, "joint", "connectedNode")), body, "joint", name)
		deleteItems(members(body["trigger"]), "nodes", isGone)
	}
	for _, name := range shapeExtensions {
		d.cutIf(isSecret(""), extensions, name, name)
	}
	d.cutIf(own.joint, extensions, "OMI_physics_joint", "OMI_physics_joint")
	d.cutIf(isSecret("gravity"), extensions, "OMI_physics_gravity", "OMI_physics_gravity")
	if own.mesh {
		for _, key := range []string{"mesh", "skin", "weights"} {
			d.cutIf(true, node, key, "")
		}
	}
}

// cutIf removes a member of an object that lies in an extension, or in none.
func (d *document) cutIf(goes bool, o object, key, extension string) {
	if value, exists := o[key]; goes && exists {
		d.cut = appendReferences(d.cut, object{key: value}, extension)
		delete(o, key)
	}
}
