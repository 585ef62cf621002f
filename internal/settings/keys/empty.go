package keys

import "ksbuild/internal/settings/value"

// What an editor draws for a node without a mesh.
var (
	Empty = Entity.group("empty",
		"How the editor draws an empty. It stands for the mesh that a primitive would be fitted to.").
		whenSet("the node is not drawn as a shape")
	EmptyShape = Empty.short("shape", value.OneOf("box", "sphere"), "",
		"The type of a trigger that has none. The Blender add-on sets it.")
	EmptyRadius = Empty.add("radius", float.Positive(), "1",
		"Half the width, in the node's space, for the dimensions that the collider leaves out.")
)
