package gltf

import (
	"fmt"
	"slices"
	"strings"
)

// understood lists the extensions that this package reads, or hands on as raw JSON.
var understood = []string{
	"KHR_mesh_quantization", extInstancing, extMeshopt, extMeshoptKHR, extDraco,
	"KHR_physics_rigid_bodies", "KHR_rigid_bodies", "KHR_implicit_shapes", "KHR_collision_shapes",
	"OMI_physics_body", "OMI_physics_shape", "OMI_physics_joint", "OMI_physics_gravity", "OMI_collider",
}

// cosmetic lists what follows the vendor's prefix in the names of extensions
// that cannot move a vertex. New ones keep appearing in these families.
var cosmetic = []string{
	"materials_", "texture_", "textures_", "image_", "lights_", "light_", "audio", "techniques_", "technique_",
	"animation_", "xmp", "packing_", "node_visibility", "node_hoverability", "node_selectability", "interactivity",
	"gaussian_splatting", "mesh_features", "instance_features", "structural_metadata", "primitive_outline",
}

func (p *parser) checkExtensions() {
	for i, name := range p.required {
		_, topic, _ := strings.Cut(name, "_")
		if slices.Contains(understood, name) ||
			slices.ContainsFunc(cosmetic, func(prefix string) bool { return strings.HasPrefix(topic, prefix) }) {
			continue
		}
		p.add(p.f.errorf(codeExtension, fmt.Sprintf("/extensionsRequired/%d", i), "export the scene without this extension",
			"the file requires the extension %s, which may affect geometry and is not supported", plain(name)))
	}
}
