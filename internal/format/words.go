package format

import "ksbuild/internal/geom/shapes"

// Words holds the lists that `words` tags name. Loaders refuse any other word, so
// a file that has a word from a later release must say so in `requires`.
var Words = map[string][]string{
	"body":          {"static", "kinematic", "dynamic", "character"},
	"channel":       {"reliable", "reliableUnordered", "unreliable", "sequenced"},
	"combine":       {"average", "minimum", "multiply", "maximum"},
	"coordinates":   {"gltf", "unity"},
	"detection":     {"discrete", "continuous", "continuousDynamic", "continuousSpeculative"},
	"drive":         {"linear", "angular"},
	"driveMode":     {"force", "acceleration"},
	"existence":     {"both", "server"},
	"gravity":       {"directional", "point", "disc", "torus", "line", "shaped"},
	"hitbox":        {"capsule", "box", "sphere"},
	"input":         {"button", "axis", "dpad"},
	"interpolation": {"step", "linear", "cubic"},
	"mode":          {"3d", "2d"},
	"ownership":     {"leaveUnchanged", "disableWhenUnowned", "disableWhenOwned", "destroyWhenUnowned", "destroyWhenOwned"},
	"prediction": {
		"none", "linearFloat", "linearVector2", "linearVector3", "linearColor", "wrapFloat",
		"sphericalVector2", "sphericalVector3", "quaternion", "client",
	},
	"predictor": {"none", "linear", "convergingInput", "clientInput"},
	"script":    {"entity", "room", "player", "asset", "controller", "struct"},
	"shape":     shapes.Names((*shapes.Type).Published),
	"solver":    {"projectedGaussSeidel", "temporalGaussSeidel"},
	"synced": {
		"bool", "int", "uint", "long", "ulong", "float", "double", "string",
		"vec2", "vec3", "quaternion", "color", "multi",
	},
	"track": {"position", "rotation"},
}

// The entries of `requires` besides those of shape types.
const (
	Joined   = "joined"   // faces name the entities that they belong to
	TwoSided = "twoSided" // some faces block from behind
)

// Features returns the entries of `requires` that this release's loaders understand.
func Features() []string {
	features := []string{Joined, TwoSided}
	for _, t := range shapes.Table {
		if t.Requires != "" {
			features = append(features, t.Requires)
		}
	}
	return features
}
