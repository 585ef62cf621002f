package keys

import (
	"math"

	"ksbuild/internal/settings/value"
)

var (
	ownershipRule = value.OneOf("leaveUnchanged", "disableWhenUnowned", "disableWhenOwned", "destroyWhenUnowned",
		"destroyWhenOwned")
	permissions = value.Type{Kind: value.Flags, Enum: &value.EnumType{Members: []value.Member{
		{Name: "NONE", Display: "None"},
		{Name: "TRANSFORM", Display: "Transform", Value: 1},
		{Name: "PROPERTIES", Display: "Properties", Value: PermitProperties},
		{Name: "DESTROY", Display: "Destroy", Value: 4}, {Name: "ALL", Display: "All", Value: 7},
	}}}
	uint32s = integer.Between(0, math.MaxUint32)
)

// PermitProperties is the owner permission to set properties.
const PermitProperties = 2

// Scripts is the group of entity scripts, whose keys come from the project's declarations.
var Scripts = Entity.declared("scripts",
	"Server scripts: `scripts.TYPE` attaches one, `false` removes it, "+
		"and `scripts.TYPE.PROPERTY` sets a property and attaches it too.")

// Network settings.
var (
	Network = Entity.group("network",
		"How the entity is synced. Any of these makes the node an entity.").when(isEntity)
	Existence = Network.add("existence", existence, "both",
		"Where the entity, and those below it, exist. A client-only one is left out of the scene file.")
	Permanent = Network.add("permanent", boolean, "false", "Never moved, deleted or synced.")
	_         = Network.add("syncGroup", uint32s, "0", "Only players in this group see the entity; 0 is everyone.")
	_         = Network.add("destroyWithServer", boolean, "true", "Clients remove it when the server does.")
	_         = Network.add("destroyOnOwnerDisconnect", boolean, "true", "Removed when its owner leaves.")

	OwnerPermissions = Network.add("ownerPermissions", permissions, "NONE", "What the owning player may change.")
	ownership        = Network.group("ownership", "What a client does with parts of the entity, by whether it owns it.")
	OwnedComponents  = ownership.each("components",
		leaf(ownershipRule, "The rule for one of its scripts, a named collider, `collider` or `body`."),
		"Rules for components.")
	OwnedChildren = ownership.each("children",
		leaf(ownershipRule, "The rule for a node below it, by its path from the entity."), "Rules for children.")

	Predictor           = Network.predictor("predictor", "", "Smooths the entity on clients. Without it, the room's.")
	ControllerPredictor = Network.predictor("controllerPredictor", "",
		"Used while a player controls the entity. Without it, the room's.")
	Synced = Network.synced("properties", "Properties that are synced to clients.")

	Animation = Network.group("animation",
		"Animation sync. It needs the PROPERTIES permission.").whenSet("the node has no animation sync")
	AnimationStart      = Animation.add("startId", uint32s, "1000", "The first of its property IDs.")
	AnimationParameters = Animation.add("parameters", words, "",
		"The animator's parameters, in order. Each takes an ID.")
	AnimationLayers     = Animation.add("layers", integer.Between(1, 1024), "1", "How many layers the animator has.")
	AnimationLayerNames = Animation.add("layerNames", words, "",
		"The animation of the node's file that each layer plays. "+
			"The names are checked against the file, and give `layers`.")
	AnimationSyncLayers = Animation.add("syncLayers", boolean, "false",
		"Sync each layer's state too, with an ID after the parameters'.")
	_ = Animation.add("crossFade", amount.In("s"), "0.2", "The blend into a synced state.")
	_ = Animation.add("precision", amount, "0.001", "The step of a synced float.")
)

func (k *Key) predictor(name, byDefault, help string) *Key {
	p := k.group(name, help)
	p.short("type", value.OneOf("none", "linear", "convergingInput", "clientInput"), byDefault, help)
	p.add("positionRate", amount, "10", "Linear: how fast position is corrected.").forTypes("linear")
	p.add("rotationRate", amount, "360", "Linear: how fast rotation is corrected.").forTypes("linear")
	p.add("scaleRate", amount, "10", "Linear: how fast scale is corrected.").forTypes("linear")
	p.add("convergeMultiplier", amount, "0.05",
		"Converging input: how fast it converges on the server.").forTypes("convergingInput")
	p.add("longestStep", float.Positive().In("s"), "0.05",
		"Converging input: the longest step.").forTypes("convergingInput")
	p.add("defaultLatency", amount.In("s"), "0.08",
		"Converging input: the latency until one is measured.").forTypes("convergingInput")
	p.add("slideIterations", integer.Between(0, 255), "4",
		"Converging input: sweep-and-slide iterations.").forTypes("convergingInput")
	return p
}

// Predicts lists the type of property that each prediction suits. The others suit all.
var Predicts = map[string]string{
	"linearFloat": "float", "wrapFloat": "float", "linearVector2": "vec2", "sphericalVector2": "vec2",
	"linearVector3": "vec3", "sphericalVector3": "vec3", "linearColor": "color", "quaternion": "quaternion",
}

func (k *Key) synced(name, help string) *Key {
	p := root("A synced property.")
	p.short("id", uint32s, "", "Its ID on the wire. Required, and unique.")
	p.add("type",
		value.OneOf("bool", "int", "uint", "long", "ulong", "float", "double", "string", "vec2", "vec3", "quaternion",
			"color", "multi"), "multi", "What it holds.")
	p.add("channel", value.OneOf("reliable", "reliableUnordered", "unreliable", "sequenced"), "reliable",
		"Reliable: once, in order. Reliable unordered: once. Unreliable: may be lost, doubled or reordered. "+
			"Sequenced: may be lost, never late.")
	p.add("prediction",
		value.OneOf("none", "linearFloat", "linearVector2", "linearVector3", "linearColor", "wrapFloat",
			"sphericalVector2", "sphericalVector3", "quaternion", "client"), "none",
		"How the predictor treats it. It must suit the type.")
	p.add("min", float, "", "For wrapFloat.")
	p.add("max", float, "", "For wrapFloat.")
	return k.each(name, p, help)
}
