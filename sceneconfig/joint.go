package sceneconfig

// Joint limits how two entities move relative to each other. It follows
// KHR_physics_rigid_bodies: axes are those of the first frame, and 0, 1 and 2 are X, Y and Z.
type Joint struct {
	Path     string    `json:"path"`                       // of the node that has the joint
	Entities [2]uint32 `json:"entities" format:"required"` // 0 is the world
	Frames   [2]Frame  `json:"frames"`                     // each in its entity's unscaled space
	Collide  bool      `json:"collide,omitempty"`
	Limits   []Limit   `json:"limits,omitempty"`
	Drives   []Drive   `json:"drives,omitempty"`
}

// Frame is a pose.
type Frame struct {
	Position [3]float32 `json:"position" default:"[0,0,0]"`
	Rotation [4]float32 `json:"rotation" default:"[0,0,0,1]"`
}

// Limit bounds a distance in metres, or an angle in radians. With one axis the
// value is signed; with more it is the distance from a line or a point, or the
// angle of a cone or a turn.
type Limit struct {
	LinearAxes  []int    `json:"linearAxes,omitempty" range:"0..2"`
	AngularAxes []int    `json:"angularAxes,omitempty" range:"0..2"`
	Min         *float32 `json:"min,omitempty"`                   // nil for none
	Max         *float32 `json:"max,omitempty"`                   // nil for none
	Stiffness   *float32 `json:"stiffness,omitempty" range:"0.."` // nil for a hard limit
	Damping     float32  `json:"damping,omitempty" range:"0.."`
}

// Drive applies Stiffness * (PositionTarget - position) + Damping * (VelocityTarget - velocity) on one axis.
type Drive struct {
	Type           string   `json:"type" words:"drive" format:"required"` // "linear" or "angular"
	Mode           string   `json:"mode" words:"driveMode"`               // "force" or "acceleration"
	Axis           int      `json:"axis" range:"0..2"`
	MaxForce       *float32 `json:"maxForce,omitempty" range:"0.."` // nil for no limit
	PositionTarget float32  `json:"positionTarget"`
	VelocityTarget float32  `json:"velocityTarget"`
	Stiffness      float32  `json:"stiffness" range:"0.."`
	Damping        float32  `json:"damping" range:"0.."`
}

// GravityVolume is the gravity of bodies inside an entity's triggers. It follows
// OMI_physics_gravity. Its vectors are in the entity's unscaled space.
type GravityVolume struct {
	Type     string  `json:"type" words:"gravity" format:"required"` // directional, point, disc, torus, line or shaped
	Strength float32 `json:"strength"`                               // m/s2
	Priority int     `json:"priority,omitempty"`
	Replace  bool    `json:"replace,omitempty"`
	Stop     bool    `json:"stop,omitempty"`
	// UnitDistance, unless 0, is where Strength holds; it falls with the square of the distance.
	UnitDistance float32      `json:"unitDistance,omitempty" range:"0.."`
	Direction    [3]float32   `json:"direction,omitzero"`
	Radius       float32      `json:"radius,omitempty" range:"0.."`
	Points       [][3]float32 `json:"points,omitempty"`
	Collider     string       `json:"collider,omitempty"` // for shaped: the Name of one of the entity's colliders
}
