package dialect

import (
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
)

func (r *nodeReader) readKhronos(o object) {
	r.only(o, "motion", "collider", "trigger", "joint")
	if motion := o.get("motion"); motion.exists() {
		r.readKhronosMotion(motion)
	}
	r.readContacts(&r.khronos, o)
	r.readJoint(&r.khronos, o.get("joint"))
}

func (r *nodeReader) readKhronosMotion(motion object) {
	r.only(motion, "isKinematic", "mass", "centerOfMass", "inertiaDiagonal", "inertiaOrientation",
		"linearVelocity", "angularVelocity", "gravityFactor")
	r.state.inBody = true
	if r.flag(motion.get("isKinematic")) {
		r.put(keys.BodyType, "kinematic", motion)
	} else {
		r.put(keys.BodyType, "dynamic", motion)
	}
	r.copy(keys.Mass, motion.get("mass"))
	r.copy(keys.CenterOfMass, motion.get("centerOfMass"))
	r.copy(keys.Inertia, motion.get("inertiaDiagonal"))
	r.copy(keys.InertiaRotation, motion.get("inertiaOrientation"))
	r.copy(keys.GravityFactor, motion.get("gravityFactor"))
	// Velocities are in the node's space. Under a mirror, a spin turns the other way.
	rotation, scale := r.node.World.M.Decompose()
	for _, k := range []*keys.Key{keys.LinearVelocity, keys.AngularVelocity} {
		member := motion.get(k.Name)
		local, ok := r.decode(k.Type, member).([]float64)
		if !ok {
			continue
		}
		v := vec.From64([3]float64(local))
		if scale.X < 0 {
			v.X = -v.X
			if k == keys.AngularVelocity {
				v = v.Neg()
			}
		}
		r.put(k, floats(rotation.Apply(v).Denoised()), member)
		r.placed = true
	}
}
