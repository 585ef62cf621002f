package keys

import (
	"ksbuild/internal/settings/value"
)

var resource = value.Type{Kind: value.Float, Steps: value.Steps{Smallest: 0.25, Count: 8}}.Between(0.25, 32)

// A room: one way to run a scene.
var (
	Room         = root("One way to run a scene, chosen when the server loads it.")
	Gravity      = Room.add("gravity", vector.In("m/s2"), "0, -9.81, 0", "In world space.")
	RoomFilter   = Room.add("filter", word, "default", "The filter of colliders that have none.")
	RoomMaterial = Room.add("material", word, "default", "The material of colliders that have none.")
	_            = Room.add("solver", value.OneOf("projectedGaussSeidel", "temporalGaussSeidel"),
		"projectedGaussSeidel", "The constraint solver.")
	_ = Room.add("bounceThreshold", amount.In("m/s"), "2", "Slower contacts do not bounce.")
	_ = Room.add("backFaceQueries", boolean, "false", "Queries hit the backs of triangles.")
	_ = Room.add("adaptiveForce", boolean, "false", "Steadies tall stacks.")
	_ = Room.add("enhancedDeterminism", boolean, "false",
		"Bodies that do not touch cannot affect each other's results.")
	_ = Room.each("gravities", leaf(vector.In("m/s2"), "Another gravity that the server can switch to."),
		"Named gravities.")
	_             = Room.add("frameRate", integer.Between(10, 120), "60", "Server frames a second.")
	_             = Room.add("framesPerSync", integer.Between(1, 120), "2", "Frames between syncs.")
	_             = Room.add("clientSendRate", integer.Between(1, 120), "60", "How often a second clients send input.")
	_             = Room.add("playersVisible", boolean, "true", "Players know of each other.")
	AllowSpawning = Room.add("allowPlayerSpawning", boolean, "false", "Players may spawn entities.")
	_             = Room.add("playerLimit", integer.Between(0, 1<<20), "0", "The most players; 0 is no limit.")
	_             = Room.add("cores", resource, "0.5", "The cores that the room needs.")
	_             = Room.add("memory", resource.In("GB"), "0.5", "The memory that the room needs.")
	_             = Room.share(Physics, Precision)

	Predictors    = Room.group("predictors", "Default predictors.")
	_             = Predictors.predictor("entity", "linear", "For entities.")
	_             = Predictors.predictor("controller", "convergingInput", "For entities that a player controls.")
	_             = Predictors.predictor("room", "none", "For the room's properties.")
	_             = Predictors.predictor("player", "none", "For players' properties.")
	RoomSynced    = Room.synced("properties", "The room's synced properties.")
	PlayerSynced  = Room.synced("playerProperties", "Each player's synced properties.")
	RoomScripts   = Room.declared("scripts", "Room scripts, written as a node's scripts are.")
	PlayerScripts = Room.declared("playerScripts", "Scripts that each player gets.")
)

// A collision filter.
var (
	filterDef   = root("Two colliders collide when each one's group meets the other's collide.")
	FilterGroup = filterDef.add("group", raw, "",
		"The groups that the collider is in: names, `all` or `none`. Without it, all.")
	FilterCollide = filterDef.add("collide", raw, "", "The groups that it collides with. Without it, all.")
	FilterNotify  = filterDef.add("notify", raw, "", "The groups whose contacts it reports. Without it, none.")
)

var combine = value.OneOf("average", "minimum", "multiply", "maximum")

// A physics material.
var (
	MaterialDef = root("How a surface grips and bounces.")
	_           = MaterialDef.add("staticFriction", amount, "0.6", "Friction at rest.")
	_           = MaterialDef.add("dynamicFriction", amount, "0.6", "Friction while sliding.")
	Restitution = MaterialDef.add("restitution", float.Between(0, 1), "0",
		"The share of speed kept in a bounce.")
	FrictionCombine = MaterialDef.add("frictionCombine", combine, "average",
		"Where two materials differ, the later mode in this list wins.")
	RestitutionCombine = MaterialDef.add("restitutionCombine", combine, "average", "As frictionCombine.")
)

// A surface.
var (
	surfaceDef = root("What the faces with some glTF materials are made of. " +
		"In a material's extras, `ks.material` and `ks.collide` win over it.")
	SurfaceMatch    = surfaceDef.add("match", words, "", "A glob on the glTF material's name, or a list of globs.")
	SurfaceMaterial = surfaceDef.add("material", word, "",
		"The physics material. It beats the entity's, and collider.material beats it.")
	SurfaceCollide = surfaceDef.add("collide", boolean, "true",
		"False leaves the faces out, before any collider is fitted.")

	// GLTFMaterial is the root of the settings in a material's extras.
	GLTFMaterial = root("The settings of a glTF material.").share(SurfaceMaterial, SurfaceCollide)
)

// A rule.
var (
	ruleDef   = root("Settings for every node that matches.")
	RuleMatch = ruleDef.add("match", words, "",
		"A glob on the path or, without a slash, on the name; or a list of globs.")
	RuleSet = ruleDef.section("set", One, Entity, "The settings.")
)

// The project file.
var (
	Project = root("ksbuild.yaml: the settings that a project's scenes share.")
	Version = Project.add("version", integer.AtLeast(1), "1", "The version of this file's format.")
	Scenes  = Project.add("scenes", words, "", "Globs of the scenes to publish when none is named.")
	Output  = Project.add("output", word, "",
		"The folder to publish to. Without it, build in the working directory.")
	Unmarked = Project.add("unmarked", unmarkedType, "",
		"The collider of a mesh that has none. "+
			"Without it, mesh; or none in a file with a physics extension or Godot's collision hints.")
	Hints       = Project.add("hints", boolean, "true", "Read Godot's and Unreal's name hints.")
	Coordinates = Project.add("coordinates", value.OneOf("gltf", "unity"), "gltf",
		"The published coordinate system. unity negates X.")
	ClientScene = Project.add("clientScene", boolean, "false",
		"Also publish NAME.client-scene.json, which clients predict with.")
	SilenceAll = Project.add("silence", words, "", "Codes of warnings not to show.")
	Groups     = Project.add("groups", words, "",
		"The names of the filter bits, from bit 0; at most 32. Add new ones at the end.")
	Filters = Project.section("filters", Named, filterDef,
		"Collision filters. One named default replaces the built-in one.")
	Materials = Project.section("materials", Named, MaterialDef,
		"Physics materials. One named default replaces the built-in one.")
	Rooms    = Project.section("rooms", Named, Room, "Rooms. With none, there is one named Default.")
	Rules    = Project.section("rules", Listed, ruleDef, "Rules, applied in order.")
	Surfaces = Project.section("surfaces", Listed, surfaceDef, "Surfaces, by glTF material. Later entries win.")
)

// Cooking.
var (
	Cooking       = Project.group("cook", "Makes static geometry smaller and safe to play on.")
	CookEnabled   = Cooking.short("enabled", boolean, "", "Cook the scenes. Without it, true if cook.tolerance is set.")
	CookTolerance = Cooking.add("tolerance", float.Between(0.0001, 10).In("m"), "0.02",
		"How far a cooked surface may be from the authored one.")
)

// Budget is the limits on one collider, or on one scene.
type Budget struct{ HullVertices, Parts, Triangles *Key }

// Budgets.
var (
	Budgets        = Project.group("budgets", "Limits on the server's colliders. Going over one is an error.")
	ColliderBudget = budget(Budgets.group("collider", "For each collider, with all its parts."), "one collider")
	SceneBudget    = budget(Budgets.group("scene", "For each scene. Every instance counts."), "a scene")
)

func budget(group *Key, of string) Budget {
	count := integer.AtLeast(0)
	return Budget{
		group.add("hullVertices", count, "", "The most vertices in all the hulls, cylinders and cones of "+of+"."),
		group.add("parts", count, "", "The most shapes in "+of+"."),
		group.add("triangles", count, "", "The most triangles in the triangle meshes of "+of+"."),
	}
}

// The sidecar.
var (
	Sidecar = root("NAME.ks.yaml: the settings of one scene.").share(Version, SilenceAll)
	Scene   = Sidecar.add("scene", word, "",
		"The name or index of the glTF scene to publish. Without it, the file's default.")
	Include  = Sidecar.add("include", words, "", "The files that are parts of this scene, from the sidecar's folder.")
	Entities = Sidecar.section("entities", Named, Entity, "Settings by node path.")
	_        = Sidecar.share(Rooms)
	_        = Sidecar.share(Rules)
)
