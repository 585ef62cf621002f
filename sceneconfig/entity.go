package sceneconfig

// Entity is one object of the world.
type Entity struct {
	ID       uint32     `json:"id" range:"1..2147483647" format:"required"`
	Name     string     `json:"name"`
	Path     string     `json:"path"`
	Parent   uint32     `json:"parent" default:"0"` // the ID of the entity above, or 0
	Position [3]float32 `json:"position" default:"[0,0,0]"`
	Rotation [4]float32 `json:"rotation" default:"[0,0,0,1]"`
	// Scale is for the client. The colliders already include it.
	Scale [3]float32 `json:"scale" default:"[1,1,1]"`
	Body  *Body      `json:"body" default:"null"` // nil for a static entity

	Physics   Index `json:"physics" default:"-1" index:"physics"`     // see Scene.PhysicsOf
	Precision Index `json:"precision" default:"-1" index:"precision"` // see Scene.PrecisionOf
	Network   Index `json:"network" default:"-1" index:"network"`     // see Scene.NetworkOf

	Prefab   uint32 `json:"prefab" default:"0"`   // the ID of the prefab that it is an instance of, or 0
	Fracture uint32 `json:"fracture" default:"0"` // the ID of the prefab of its fragments, or 0
	// Joined marks a piece of scenery that cooking has joined with others, so that it cannot be
	// moved or removed. One of them holds the collider, and its Faces say which triangles are whose.
	Joined bool `json:"joined" default:"false"`

	Colliders []Collider     `json:"colliders" default:"[]"`
	Scripts   []Script       `json:"scripts" default:"[]"` // by type
	Gravity   *GravityVolume `json:"gravity" default:"null" format:"std"`
	Curve     *Curve         `json:"curve" default:"null"`
	Skeleton  *Index         `json:"skeleton" default:"null" index:"skeletons"` // nil without hitboxes; see Scene.SkeletonOf
	Marker    Marker         `json:"marker" default:""`
}

// Marker says what the place of an entity is for. It is empty for most.
type Marker string

// The markers.
const (
	SpawnMarker Marker = "spawn" // players start here, facing +Z
	GoalMarker  Marker = "goal"  // players must be able to get here
)

// BodyType says how an entity moves.
type BodyType string

// The body types.
const (
	Static    BodyType = "static"
	Kinematic BodyType = "kinematic"
	Dynamic   BodyType = "dynamic"
	Character BodyType = "character"
)

// BodyType returns the type of the entity's body, or Static when it has none.
func (e *Entity) BodyType() BodyType {
	if e.Body == nil {
		return Static
	}
	return e.Body.Type
}

// Body is the motion of an entity. A mass or an inertia component of 0 is infinite.
type Body struct {
	Type BodyType `json:"type" words:"body" format:"required"`

	// The centre is in the entity's unscaled space, and Inertia is about the axes of InertiaRotation.
	Mass            float32    `json:"mass" range:"0.." when:"type=dynamic mass centerOfMass inertia"`
	CenterOfMass    [3]float32 `json:"centerOfMass" with:"mass"`
	Inertia         [3]float32 `json:"inertia" range:"0.." with:"mass"`
	InertiaRotation [4]float32 `json:"inertiaRotation" default:"[0,0,0,1]" with:"mass" format:"always"`

	LinearDamping      float32    `json:"linearDamping" default:"0" range:"0.."`
	AngularDamping     float32    `json:"angularDamping" default:"0" range:"0.."`
	GravityFactor      float32    `json:"gravityFactor" default:"1"`
	FreezePosition     [3]bool    `json:"freezePosition" default:"[false,false,false]"`
	FreezeRotation     [3]bool    `json:"freezeRotation" default:"[false,false,false]"`
	CollisionDetection string     `json:"collisionDetection" default:"discrete" words:"detection"`
	LinearVelocity     [3]float32 `json:"linearVelocity" default:"[0,0,0]"`  // in world space
	AngularVelocity    [3]float32 `json:"angularVelocity" default:"[0,0,0]"` // radians a second, likewise

	// For characters.
	SlopeLimit      float32 `json:"slopeLimit" range:"0..90" when:"type=character"` // degrees
	StepOffset      float32 `json:"stepOffset" range:"0.." when:"type=character"`
	SkinWidth       float32 `json:"skinWidth" range:"0.." when:"type=character"`
	MinMoveDistance float32 `json:"minMoveDistance" range:"0.." when:"type=character"`
}

// Collider places a shape on an entity. The shape's point v is at
//
//	entity.Position + entity.Rotation * (Position + Rotation * (Scale * v))
type Collider struct {
	Name     string     `json:"name" default:""`
	Shape    Index      `json:"shape" index:"shapes" format:"required"`
	Position [3]float32 `json:"position" default:"[0,0,0]"`
	Rotation [4]float32 `json:"rotation" default:"[0,0,0,1]"`
	// Scale is positive, and 1 but for convex and mesh shapes.
	Scale    [3]float32 `json:"scale" default:"[1,1,1]" range:"0.."`
	Filter   Index      `json:"filter" default:"-1" index:"filters"`     // see Scene.FilterOf
	Material Index      `json:"material" default:"-1" index:"materials"` // see Scene.MaterialOf
	// ContactOffset overrides the entity's, unless it is -1.
	ContactOffset float32 `json:"contactOffset" default:"-1" range:"0.."`
	Trigger       bool    `json:"trigger" default:"false"`
	Simulation    bool    `json:"simulation" default:"true"`
	Query         bool    `json:"query" default:"true"`
}
