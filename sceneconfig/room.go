package sceneconfig

// Room is one way to run a scene. A server picks one when it loads the scene.
type Room struct {
	Name                string     `json:"name"`
	Gravity             [3]float32 `json:"gravity"`
	Filter              Index      `json:"filter" index:"filters"`     // for colliders with none
	Material            Index      `json:"material" index:"materials"` // likewise
	Solver              string     `json:"solver" words:"solver"`
	BounceThreshold     float32    `json:"bounceThreshold" range:"0.."`
	BackFaceQueries     bool       `json:"backFaceQueries"`
	AdaptiveForce       bool       `json:"adaptiveForce"`
	EnhancedDeterminism bool       `json:"enhancedDeterminism"`
	Physics             Physics    `json:"physics"`
	Precision           Precision  `json:"precision"`

	Gravities           map[string][3]float32 `json:"gravities,omitempty"` // others to switch to
	FrameRate           int                   `json:"frameRate" range:"0.."`
	FramesPerSync       int                   `json:"framesPerSync" range:"0.."`
	ClientSendRate      int                   `json:"clientSendRate" range:"0.."`
	PlayersVisible      bool                  `json:"playersVisible"`
	AllowPlayerSpawning bool                  `json:"allowPlayerSpawning"`
	PlayerLimit         int                   `json:"playerLimit" range:"0.."` // 0 for none
	Cores               float32               `json:"cores" range:"0.."`
	Memory              float32               `json:"memory" range:"0.."` // GB
	Predictors          Predictors            `json:"predictors"`

	Properties       map[string]SyncedProperty `json:"properties,omitempty"`
	PlayerProperties map[string]SyncedProperty `json:"playerProperties,omitempty"`
	Scripts          []Script                  `json:"scripts,omitempty"`
	PlayerScripts    []Script                  `json:"playerScripts,omitempty"`
}

// Physics is a complete set of solver settings.
type Physics struct {
	ContactOffset         float32 `json:"contactOffset" range:"0.."`
	SleepThreshold        float32 `json:"sleepThreshold" range:"0.."`
	MaxLinearSpeed        float32 `json:"maxLinearSpeed" range:"0.."`
	MaxAngularSpeed       float32 `json:"maxAngularSpeed" range:"0.."` // degrees a second
	MaxDepenetrationSpeed float32 `json:"maxDepenetrationSpeed" range:"0.."`
	PositionIterations    int     `json:"positionIterations" range:"0.."`
	VelocityIterations    int     `json:"velocityIterations" range:"0.."`
	Mode                  string  `json:"mode" words:"mode"` // "3d" or "2d"
}

// PhysicsOverride is the solver settings that an entity sets itself. Nil inherits.
type PhysicsOverride struct {
	ContactOffset         *float32 `json:"contactOffset,omitempty" range:"0.."`
	SleepThreshold        *float32 `json:"sleepThreshold,omitempty" range:"0.."`
	MaxLinearSpeed        *float32 `json:"maxLinearSpeed,omitempty" range:"0.."`
	MaxAngularSpeed       *float32 `json:"maxAngularSpeed,omitempty" range:"0.."`
	MaxDepenetrationSpeed *float32 `json:"maxDepenetrationSpeed,omitempty" range:"0.."`
	PositionIterations    *int     `json:"positionIterations,omitempty" range:"0.."`
	VelocityIterations    *int     `json:"velocityIterations,omitempty" range:"0.."`
	Mode                  *string  `json:"mode,omitempty" words:"mode"`
}

// Precision is the step in which each part of a transform is synced. 0 is full float precision.
type Precision struct {
	Position float32 `json:"position" range:"0.."`
	Rotation float32 `json:"rotation" range:"0.."` // degrees
	Scale    float32 `json:"scale" range:"0.."`
}

// PrecisionOverride is the precision that an entity sets itself. Nil inherits.
type PrecisionOverride struct {
	Position *float32 `json:"position,omitempty" range:"0.."`
	Rotation *float32 `json:"rotation,omitempty" range:"0.."`
	Scale    *float32 `json:"scale,omitempty" range:"0.."`
}

// Filter decides which colliders meet. Each mask has a bit for each of Scene.Groups.
type Filter struct {
	Name    string `json:"name"`
	Group   uint32 `json:"group"`
	Notify  uint32 `json:"notify"`
	Collide uint32 `json:"collide"`
}

// Collides reports whether colliders with the two filters collide.
func (f Filter) Collides(other Filter) bool {
	return f.Group&other.Collide != 0 && other.Group&f.Collide != 0
}

// Notifies reports whether a collider with f is told of its contacts with other.
func (f Filter) Notifies(other Filter) bool { return f.Notify&other.Group != 0 }

// Material is how a surface grips and bounces. Where two materials' combine modes
// differ, the later of "average", "minimum", "multiply" and "maximum" wins.
type Material struct {
	Name               string  `json:"name"`
	StaticFriction     float32 `json:"staticFriction" range:"0.."`
	DynamicFriction    float32 `json:"dynamicFriction" range:"0.."`
	Restitution        float32 `json:"restitution" range:"0..1"`
	FrictionCombine    string  `json:"frictionCombine" words:"combine"`
	RestitutionCombine string  `json:"restitutionCombine" words:"combine"`
}

// Room returns the room with a name, or nil.
func (s *Scene) Room(name string) *Room {
	for i := range s.Rooms {
		if s.Rooms[i].Name == name {
			return &s.Rooms[i]
		}
	}
	return nil
}

// FilterOf returns a collider's filter in a room.
func (s *Scene) FilterOf(c *Collider, room *Room) Filter { return s.Filters[c.Filter.or(room.Filter)] }

// MaterialOf returns a collider's material in a room.
func (s *Scene) MaterialOf(c *Collider, room *Room) Material {
	return s.Materials[c.Material.or(room.Material)]
}

func (i Index) or(other Index) Index {
	if i == None {
		return other
	}
	return i
}

// PhysicsOf returns an entity's solver settings in a room.
func (s *Scene) PhysicsOf(e *Entity, room *Room) Physics {
	p := room.Physics
	if e.Physics != None {
		o := &s.Physics[e.Physics]
		override(&p.ContactOffset, o.ContactOffset)
		override(&p.SleepThreshold, o.SleepThreshold)
		override(&p.MaxLinearSpeed, o.MaxLinearSpeed)
		override(&p.MaxAngularSpeed, o.MaxAngularSpeed)
		override(&p.MaxDepenetrationSpeed, o.MaxDepenetrationSpeed)
		override(&p.PositionIterations, o.PositionIterations)
		override(&p.VelocityIterations, o.VelocityIterations)
		override(&p.Mode, o.Mode)
	}
	return p
}

// PrecisionOf returns an entity's transform precision in a room.
func (s *Scene) PrecisionOf(e *Entity, room *Room) Precision {
	p := room.Precision
	if e.Precision != None {
		o := &s.Precision[e.Precision]
		override(&p.Position, o.Position)
		override(&p.Rotation, o.Rotation)
		override(&p.Scale, o.Scale)
	}
	return p
}

func override[T any](value, with *T) {
	if with != nil {
		*value = *with
	}
}
