package dialect

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/settings/keys"
)

// readGeometry writes the shape of a collider or a trigger, and reports whether it has one.
func (r *nodeReader) readGeometry(f *family, o object) bool {
	geometry := o.get("geometry")
	if !geometry.exists() {
		return r.readShape(f, o.get("shape"))
	}
	r.only(geometry, "shape", "node", "mesh", "convexHull")
	kind := "mesh"
	if r.flag(geometry.get("convexHull")) {
		kind = "convex"
	}
	if i, ok := r.index(geometry.get("node"), len(r.source.Nodes), "nodes"); ok {
		r.put(keys.ColliderType, kind, geometry)
		r.put(keys.SourceNode, i, geometry)
		return true
	}
	if geometry.get("mesh").exists() {
		return r.readMesh(kind, geometry)
	}
	if !geometry.get("node", "shape").exists() {
		r.diags.Add(diag.BadExtension, geometry.place(), "the geometry has neither a shape nor a node")
	}
	return r.readShape(f, geometry.get("shape"))
}

func (r *nodeReader) readMesh(kind string, o object) bool {
	i, ok := r.index(o.get("mesh"), len(r.source.Meshes), "meshes")
	if ok {
		r.put(keys.ColliderType, kind, o)
		r.put(keys.SourceMesh, i, o)
	} else if o.get("mesh").namesNothing() {
		r.diags.Add(diag.NotExpressible, o.place(), "the shape names no mesh, and was left out")
	}
	return ok
}

// readShape writes the top-level shape that an index names.
func (r *nodeReader) readShape(f *family, index object) bool {
	i, ok := r.index(index, len(f.shapes), "shapes")
	if !ok {
		return false
	}
	shape := f.shapes[i]
	kind := r.word(shape.get("type"))
	// The dimensions are in a member named after the type or, in OMI's first spelling, beside it.
	o := shape.get(kind)
	if !o.exists() {
		o = shape
	} else {
		r.only(shape, "type", kind, "isTrigger")
	}
	only := func(names ...string) { r.only(o, append(names, "type", "isTrigger")...) }
	switch kind {
	case "box":
		only("size")
		r.put(keys.ColliderType, kind, shape)
		r.put(keys.Size, floats(vec.One), shape)
		r.copy(keys.Size, o.get("size"))
	case "sphere":
		only("radius")
		r.put(keys.ColliderType, kind, shape)
		r.put(keys.Radius, r.number(keys.Radius.Type, o.get("radius"), 0.5), o)
	case "capsule", "cylinder":
		only("radius", "radiusTop", "radiusBottom", "height")
		r.readRound(f, kind, o, o.Node == shape.Node)
	case "plane":
		only("sizeX", "sizeZ", "doubleSided")
		r.readPlane(f, o)
	case "convex", "hull":
		only("mesh")
		ok = r.readMesh("convex", o)
	case "trimesh", "concave":
		only("mesh")
		ok = r.readMesh("mesh", o)
	default:
		r.diags.Add(diag.NotExpressible, shape.place(),
			"the shape's type %q is not known, so its collider was left out", kind)
		return false
	}
	if ok && r.flag(shape.get("isTrigger")) {
		r.makeTrigger(f, shape)
	}
	return ok
}

func (r *nodeReader) readRound(f *family, kind string, o object, flat bool) {
	radius, height := 0.25, 0.5
	// Before OMI had two radii, a capsule's height included its caps.
	onlyHeight := o.get("height").exists() && !o.get("radiusTop", "radiusBottom").exists()
	single := o.get("radius").exists() || flat && onlyHeight
	switch {
	case f == &r.omi && (kind == "cylinder" || single):
		radius, height = 0.5, 2
	case f == &r.omi:
		radius, height = 0.5, 1
	}
	radius = r.number(&anyLength, o.get("radius"), radius)
	height = r.number(&anyLength, o.get("height"), height)
	top := r.number(&anyLength, o.get("radiusTop"), radius)
	bottom := r.number(&anyLength, o.get("radiusBottom"), radius)
	if top+bottom == 0 || kind == "cylinder" && height == 0 {
		r.diags.Add(diag.BadExtension, o.place(), "the %s has no volume", kind)
		return
	}
	if f == &r.khronos && r.upsideDown() { // Khronos takes the absolute value of the scale
		top, bottom = bottom, top
	}
	if kind == "capsule" && !single {
		height += top + bottom
		if top != bottom {
			r.put(keys.Center, floats(vec.V3{Y: (top - bottom) / 2}), o)
		}
	}
	r.put(keys.ColliderType, kind, o)
	r.put(keys.Height, height, o)
	if top == bottom {
		r.put(keys.Radius, top, o)
	} else {
		r.put(keys.RadiusTop, top, o)
		r.put(keys.RadiusBottom, bottom, o)
	}
}

func (r *nodeReader) readPlane(f *family, o object) {
	x := r.number(keys.Radius.Type, o.get("sizeX"), 0)
	z := r.number(keys.Radius.Type, o.get("sizeZ"), 0)
	double := r.flag(o.get("doubleSided"))
	up := 1.0
	if f == &r.khronos && r.upsideDown() {
		up = -1
	}
	if x == 0 || z == 0 {
		r.put(keys.ColliderType, "plane", o)
		if up < 0 {
			r.put(keys.Rotation, []float64{1, 0, 0, 0}, o)
		}
		if x != z || double {
			r.diags.Add(diag.NotExpressible, o.place(), "the plane became an endless one that is solid below its surface")
		}
		return
	}
	thickness := max(0.01, x/500, z/500)
	r.put(keys.ColliderType, "box", o)
	r.put(keys.Size, floats(vec.V3{X: x, Y: thickness, Z: z}), o)
	if !double {
		r.put(keys.Center, floats(vec.V3{Y: -up * thickness / 2}), o)
	}
	r.diags.Add(diag.NotExpressible, o.place(), "the finite plane became a box %.3g thick", thickness)
}
