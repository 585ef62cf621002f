package keys

import (
	"slices"
	"strings"

	"ksbuild/internal/settings/value"
)

// Translation leads from the words of Unity, Godot and Blender to one of our keys, or to one of its values.
// The words are never accepted in a file: they only give a fix, and find a setting.
type Translation struct {
	Key   *Key
	Value string // the word of Key that the others stand for; "" if they stand for Key itself
	// How, unless empty, says what to write, where changing the word is not enough. KEY in it stands for the key.
	How string

	words []string
}

// translations is the one table of other tools' words. Where a word has several meanings, the likeliest is first.
// It is filled in by init, when every key has been declared.
var translations []Translation

func init() {
	translations = slices.Concat(bodyWords(), colliderWords(), nodeWords(), projectWords())
}

func keyWords(k *Key, words string) Translation {
	return Translation{Key: k, words: strings.Fields(words)}
}

func valueWords(k *Key, ours, words string) Translation {
	return Translation{Key: k, Value: ours, words: strings.Fields(words)}
}

func (t Translation) how(text string) Translation {
	t.How = text
	return t
}

func bodyWords() []Translation {
	return []Translation{
		valueWords(BodyType, "dynamic", "rigidbody rigid rigidBody3D active simulated physicsBody"),
		valueWords(BodyType, "kinematic", "isKinematic animated animatable animatableBody3D kinematicBody"),
		valueWords(BodyType, "static", "isStatic passive fixed staticBody staticBody3D"),
		valueWords(BodyType, "character", "characterController characterBody characterBody3D controller"),
		keyWords(BodyType, "bodyType motionType"),
		keyWords(Mass, "weight"),
		keyWords(GravityFactor, "useGravity gravityScale").how("set `body.gravityFactor`: 1 is full gravity, 0 none"),
		keyWords(LinearDamping, "drag linearDrag linearDamp damping"),
		keyWords(AngularDamping, "angularDrag angularDamp"),
		keyWords(FreezeRotation, "constraints lockRotation axisLockAngular"),
		keyWords(FreezePosition, "constraints lockPosition lockLocation axisLockLinear"),
		keyWords(CollisionDetection, "collisionDetectionMode"),
		valueWords(CollisionDetection, "continuous", "ccd continuousCd bullet"),
		keyWords(LinearVelocity, "velocity"),
		keyWords(CenterOfMass, "centreOfMass"),
		keyWords(Inertia, "inertiaTensor"),
		keyWords(InertiaRotation, "inertiaTensorRotation"),
		keyWords(SlopeLimit, "floorMaxAngle maxSlope"),
		keyWords(StepOffset, "stepHeight"),
		keyWords(SkinWidth, "safeMargin"),
	}
}

func colliderWords() []Translation {
	return []Translation{
		valueWords(ColliderType, "box", "cube cuboid boxCollider boxShape boxShape3D"),
		valueWords(ColliderType, "sphere", "ball uvSphere icoSphere sphereCollider sphereShape sphereShape3D"),
		valueWords(ColliderType, "capsule", "capsuleCollider capsuleShape capsuleShape3D"),
		valueWords(ColliderType, "cylinder", "cylinderShape cylinderShape3D"),
		valueWords(ColliderType, "convex", "convexHull hull convexMesh convexPolygonShape convexPolygonShape3D"),
		valueWords(ColliderType, "mesh",
			"trimesh triangleMesh concave meshCollider concavePolygonShape concavePolygonShape3D"),
		valueWords(ColliderType, "decompose", "vhacd convexDecomposition multipleConvex"),
		valueWords(ColliderType, "heightfield", "terrain terrainCollider heightMap heightMapShape heightMapShape3D"),
		valueWords(ColliderType, "plane", "worldBoundary worldBoundaryShape3D halfSpace"),
		keyWords(ColliderType, "shape collision collisionShape collisionShape3D"),
		keyWords(Colliders, "compound"),
		keyWords(Trigger, "isTrigger sensor isSensor area3D ghost").how("write `KEY: true`"),
		keyWords(Size, "dimensions"),
		keyWords(Size, "extents halfExtents").how("set `KEY`, which is twice the half extents"),
		keyWords(Center, "centre offset"),
		keyWords(Axis, "direction"),
		keyWords(TwoSided, "doubleSided backfaceCollision"),
		keyWords(ContactOffset, "margin collisionMargin"),
		keyWords(Query, "raycast raycastTarget inputRayPickable"),
	}
}

// The words that lead to a filter or a material, which a node or one of its colliders names.
const (
	layerWords    = "layer layers collisionLayer collisionGroup collisionCollections"
	maskWords     = "mask collisionMask layerMask includeLayers excludeLayers"
	materialWords = "physicMaterial physicsMaterial physicsMaterialOverride sharedMaterial"
	frictionWords = "friction staticFriction dynamicFriction"
	bounceWords   = "bounciness bounce elasticity"
)

func nodeWords() []Translation {
	const (
		filter = "declare a filter under `filters` in ksbuild.yaml, " +
			"where `group` is its layers and `collide` its mask, " +
			"and name it with `KEY`"
		friction = "declare a material under `materials` in ksbuild.yaml, " +
			"with `staticFriction` and `dynamicFriction`, " +
			"and name it with `KEY`"
		bounce = "declare a material under `materials` in ksbuild.yaml, with `restitution`, and name it with `KEY`"
	)
	var list []Translation
	for _, k := range []*Key{Filter, ColliderFilter, RoomFilter} {
		list = append(list, keyWords(k, layerWords+" "+maskWords).how(filter))
	}
	for _, k := range []*Key{Material, ColliderMaterial, RoomMaterial, SurfaceMaterial} {
		list = append(list,
			keyWords(k, materialWords),
			keyWords(k, frictionWords).how(friction),
			keyWords(k, bounceWords+" restitution").how(bounce))
	}
	return append(list,
		keyWords(Scripts, "script component components monoBehaviour"),
		keyWords(Ignore, "editorOnly noimp"),
		keyWords(Prefab, "packedScene instance"),
		valueWords(Marker, "spawn", "spawnPoint playerStart"),
		valueWords(JointType, "hinge", "hingeJoint hingeJoint3D revolute"),
		valueWords(JointType, "slider", "sliderJoint sliderJoint3D prismatic"),
		valueWords(JointType, "ball", "point pin pinJoint3D spherical characterJoint"),
		valueWords(JointType, "fixed", "fixedJoint weld"),
		keyWords(JointTo, "connectedBody nodeB object2"),
		keyWords(JointFrom, "nodeA object1"),
		keyWords(JointCollide, "enableCollision"),
		keyWords(JointDrives, "motor spring"),
		keyWords(Link, "offMeshLink navMeshLink navigationLink navigationLink3D"),
		keyWords(LinkTwoWay, "bidirectional"),
		keyWords(NavigationDoor, "navMeshObstacle carve"),
		keyWords(Physics.Child("positionIterations"), "solverIterations"),
		keyWords(Physics.Child("velocityIterations"), "solverVelocityIterations"),
	)
}

func projectWords() []Translation {
	const friction = "set `staticFriction` and `dynamicFriction`"
	list := []Translation{
		keyWords(MaterialDef.Child("dynamicFriction"), "friction").how(friction),
		keyWords(MaterialDef.Child("staticFriction"), "friction").how(friction),
		keyWords(Restitution, bounceWords),
		keyWords(RestitutionCombine, "bounceCombine"),
		keyWords(FilterGroup, layerWords),
		keyWords(FilterCollide, "mask collisionMask layerMask includeLayers collidesWith"),
		keyWords(Groups, "layers layerNames collisionLayers"),
		keyWords(Filters, "collisionMatrix layerCollisionMatrix masks"),
		keyWords(Materials, "physicMaterials physicsMaterials"),
		keyWords(Scenes, "levels maps"),
		keyWords(Agents, "navMesh navMeshAgent navigationAgent3D navigationRegion3D"),
		keyWords(AgentRadius, "agentRadius"),
		keyWords(AgentHeight, "agentHeight"),
		keyWords(AgentStep, "stepHeight maxClimb agentMaxClimb stepOffset"),
		keyWords(AgentSlope, "maxSlope agentMaxSlope slopeLimit"),
		keyWords(AgentDrop, "dropHeight"),
		keyWords(AgentCell, "voxelSize"),
		keyWords(AreaCost, "travelCost"),
		keyWords(Gravity, "defaultGravity"),
		keyWords(Room.Child("frameRate"), "tickRate physicsTicksPerSecond fps"),
		keyWords(Room.Child("frameRate"), "fixedTimestep fixedDeltaTime").how("set `frameRate` to 1 over the step"),
		keyWords(Room.Child("backFaceQueries"), "queriesHitBackfaces"),
		keyWords(Room.Child("playerLimit"), "maxPlayers"),
		keyWords(ScriptBase, "extends inherits"),
		keyWords(Properties, "fields exports"),
	}
	for _, k := range []*Key{FrictionCombine, RestitutionCombine} {
		list = append(list, valueWords(k, "minimum", "min"), valueWords(k, "maximum", "max"))
	}
	return list
}

// Synonyms returns other tools' words for k and for its values.
func Synonyms(k *Key) []string {
	var words []string
	for _, t := range translations {
		if t.Key == k || t.Key == k.Short {
			words = append(words, t.words...)
		}
	}
	return words
}

// Translate returns what another tool's word may stand for, the likeliest first.
// Case, spaces and underscores do not count, so Godot's collision_layer is collisionLayer.
func Translate(word string) []Translation {
	var found []Translation
	for _, t := range translations {
		if slices.ContainsFunc(t.words, func(w string) bool { return value.SameWord(w, word) }) {
			found = append(found, t)
		}
	}
	return found
}
