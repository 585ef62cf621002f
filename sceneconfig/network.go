package sceneconfig

// Network is how an entity is synced.
type Network struct {
	Existence                string     `json:"existence" words:"existence"` // "both" or "server"
	Permanent                bool       `json:"permanent"`
	SyncGroup                uint32     `json:"syncGroup"` // 0 is everyone
	DestroyWithServer        bool       `json:"destroyWithServer"`
	DestroyOnOwnerDisconnect bool       `json:"destroyOnOwnerDisconnect"`
	OwnerPermissions         Permission `json:"ownerPermissions"`
	Ownership                Ownership  `json:"ownership,omitzero"`
	// A predictor without a Type is the room's.
	Predictor           Predictor                 `json:"predictor,omitzero"`
	ControllerPredictor Predictor                 `json:"controllerPredictor,omitzero"`
	Properties          map[string]SyncedProperty `json:"properties,omitempty"`
	Animation           *Animation                `json:"animation,omitempty"`
}

// Permission is a set of things that an entity's owner may do.
type Permission uint32

// The permissions.
const (
	PermitTransform Permission = 1 << iota
	PermitProperties
	PermitDestroy
)

// Ownership says what a client does with parts of an entity: leaveUnchanged,
// disableWhenUnowned, disableWhenOwned, destroyWhenUnowned or destroyWhenOwned.
type Ownership struct {
	Components map[string]string `json:"components,omitempty" words:"ownership"`
	Children   map[string]string `json:"children,omitempty" words:"ownership"` // by path from the entity
}

// Predictor smooths synced values on clients. The settings of other types are zero.
type Predictor struct {
	Type string `json:"type" words:"predictor"` // none, linear, convergingInput or clientInput

	PositionRate float32 `json:"positionRate,omitempty" range:"0.."`
	RotationRate float32 `json:"rotationRate,omitempty" range:"0.."`
	ScaleRate    float32 `json:"scaleRate,omitempty" range:"0.."`

	ConvergeMultiplier float32 `json:"convergeMultiplier,omitempty" range:"0.."`
	LongestStep        float32 `json:"longestStep,omitempty" range:"0.."`    // seconds
	DefaultLatency     float32 `json:"defaultLatency,omitempty" range:"0.."` // seconds
	SlideIterations    int     `json:"slideIterations,omitempty" range:"0.."`
}

// Predictors is a room's default predictors.
type Predictors struct {
	Entity     Predictor `json:"entity"`
	Controller Predictor `json:"controller"`
	Room       Predictor `json:"room"`
	Player     Predictor `json:"player"`
}

// SyncedProperty is a value that the server sends to clients.
type SyncedProperty struct {
	ID         uint32  `json:"id"`
	Type       string  `json:"type" words:"synced"`
	Channel    string  `json:"channel" words:"channel"` // reliable, reliableUnordered, unreliable or sequenced
	Prediction string  `json:"prediction" words:"prediction"`
	Min        float32 `json:"min,omitempty"` // for wrapFloat
	Max        float32 `json:"max,omitempty"`
}

// Animation syncs an animator. Its properties have the IDs from StartID: one for
// each parameter, then with SyncLayers one for each layer.
type Animation struct {
	StartID    uint32   `json:"startId"`
	Parameters []string `json:"parameters,omitempty"`
	Layers     int      `json:"layers" range:"0.."`
	LayerNames []string `json:"layerNames,omitempty"` // the glTF animation of each layer, if they are named
	SyncLayers bool     `json:"syncLayers"`
	CrossFade  float32  `json:"crossFade" range:"0.."` // seconds
	Precision  float32  `json:"precision" range:"0.."`
}

// Input binds controls to a button, an axis or a d-pad.
type Input struct {
	Name     string   `json:"name"`
	Type     string   `json:"type" words:"input"`
	ID       uint32   `json:"id"`
	Context  string   `json:"context,omitempty"`
	Keys     []string `json:"keys,omitempty"`
	Positive []string `json:"positive,omitempty"`
	Negative []string `json:"negative,omitempty"`
	Analog   []string `json:"analog,omitempty"`
	Up       []string `json:"up,omitempty"`
	Down     []string `json:"down,omitempty"`
	Left     []string `json:"left,omitempty"`
	Right    []string `json:"right,omitempty"`
}

// NetworkOf returns an entity's network settings in a room.
func (s *Scene) NetworkOf(e *Entity, room *Room) Network {
	n := Network{Existence: "both", DestroyWithServer: true, DestroyOnOwnerDisconnect: true}
	if e.Network != None {
		n = s.Network[e.Network]
	}
	if n.Predictor.Type == "" {
		n.Predictor = room.Predictors.Entity
	}
	if n.ControllerPredictor.Type == "" {
		n.ControllerPredictor = room.Predictors.Controller
	}
	return n
}
