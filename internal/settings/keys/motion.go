package keys

// Curve publishes a path.
var Curve = Entity.add("curve", boolean, "false",
	"Publishes the node's lines as an ordered list of points, and makes the node an entity.")
