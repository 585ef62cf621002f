package keys

import "ksbuild/internal/settings/value"

// Paths and places.
var (
	Curve = Entity.add("curve", boolean, "false",
		"Publishes the node's lines as an ordered list of points, and makes the node an entity.")
	Marker = Entity.add("marker", value.OneOf("spawn", "goal"), "",
		"Marks a place where players start, or one that they must reach. Makes the node an entity.")
)
