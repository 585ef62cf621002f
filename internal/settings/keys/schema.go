package keys

import (
	"math"

	"ksbuild/internal/settings/value"
)

// An enum.
var (
	enumDef    = root("Named values for script properties. Names are in the form ENUM_VALUE.")
	EnumFlags  = enumDef.add("flags", boolean, "false", "Values are bits that combine.")
	EnumValues = enumDef.short("values", raw, "",
		"A list of names, numbered from 0 (flags: 1, 2, 4); or a map from name to a number, or to {value, display}.")
)

// A property of a script or a struct.
var (
	propertyDef  = root("A property.")
	PropertyType = propertyDef.short("type", word, "",
		"A built-in type, an enum, a struct, or a script to refer to. Add [] for an array.")
	PropertyDefault = propertyDef.add("default", raw, "", "Without it, zero or the nearest value in range.")
	PropertyRange   = propertyDef.add("range", raw, "",
		"[min, max] of a number, or of each component. Either may be .inf.")
	PropertyResource = propertyDef.add("resourceRange", value.Type{Kind: value.Vector, Len: 4}.AtLeast(0), "",
		"[min, max, smallest step, steps before it doubles]. Values are rounded down to a step.")
	PropertyDisplay = propertyDef.add("displayName", word, "", "The name in the inspector.")
	PropertyTooltip = propertyDef.add("tooltip", word, "", "Help in the inspector and in editors.")
	PropertyWarning = propertyDef.add("warning", word, "",
		"Shown in the inspector, and reported wherever the property is set.")
	PropertyReadOnly = propertyDef.add("readOnly", boolean, "false", "Setting it is an error.")
	PropertyRequired = propertyDef.add("required", boolean, "false", "Not setting it is an error.")
	PropertyShared   = propertyDef.add("shared", boolean, "", "Clients get its value too. Without it, as the script.")
)

// A struct and a script.
var (
	structDef  = root("A group of properties, for use as a property's type.")
	Properties = structDef.section("properties", Named, propertyDef, "The properties, in order.")

	scriptDef  = root("A server script.")
	ScriptKind = scriptDef.add("kind", value.OneOf("entity", "room", "player", "asset", "controller"), "",
		"What it attaches to. Without it, as its base, else entity. A controller is used like an asset.")
	ScriptBase     = scriptDef.add("base", word, "", "The script that it inherits from.")
	ScriptAbstract = scriptDef.add("abstract", boolean, "false", "It can only be inherited from.")
	ScriptShared   = scriptDef.add("shared", boolean, "false",
		"Clients get the values of the properties that it declares.")
	ScriptRequires = scriptDef.add("requires", words, "", "Scripts that must be attached beside it.")
	ScriptHidden   = scriptDef.add("hideFromOwnership", boolean, "",
		"Ownership rules cannot name it. Without it, as its base.")
	_ = scriptDef.share(Properties)
)

// A script asset.
var (
	assetDef  = root("Values of an asset script, which properties can refer to.")
	AssetType = assetDef.short("type", word, "", "The script.")
	AssetID   = assetDef.add("id", integer.Between(1, math.MaxInt32), "", "A fixed ID. Without it, a hash of the name.")
	AssetSet  = assetDef.add("set", raw, "", "Its properties.")
	// AssetScripts stands above the keys of asset scripts.
	AssetScripts = root("").declared("assets", "")
)

// An input binding.
var (
	InputDef  = root("Controls that a client sends as one input.")
	InputType = InputDef.add("type", value.OneOf("button", "axis", "dpad"), "button", "What it sends.")
	InputID   = InputDef.add("id", uint32s, "", "Its ID on the wire. Required, and unique within its type.")
	_         = InputDef.add("context", word, "",
		"Bindings in different contexts may share a control. Without it, the binding is in all.")
	_ = InputDef.add("keys", words, "", "Button: the controls that press it.")
	_ = InputDef.add("positive", words, "", "Axis: the controls that give 1.")
	_ = InputDef.add("negative", words, "", "Axis: the controls that give -1.")
	_ = InputDef.add("analog", words, "", "Axis or d-pad: sticks and triggers.")
	_ = InputDef.add("up", words, "", "D-pad.")
	_ = InputDef.add("down", words, "", "D-pad.")
	_ = InputDef.add("left", words, "", "D-pad.")
	_ = InputDef.add("right", words, "", "D-pad.")
)

// InputControls lists the keys that each type of binding uses.
var InputControls = map[string][]string{
	"button": {"keys"},
	"axis":   {"positive", "negative", "analog"},
	"dpad":   {"up", "down", "left", "right", "analog"},
}

// The project's declarations.
var (
	Enums         = Project.section("enums", Named, enumDef, "Enums for script properties.")
	Structs       = Project.section("structs", Named, structDef, "Structs for script properties.")
	ScriptTypes   = Project.section("scripts", Named, scriptDef, "Server scripts.")
	ScriptSources = Project.add("scriptSources", words, "",
		"Globs of C# and Go files that declare more scripts, enums and structs.")
	Assets = Project.section("assets", Named, assetDef, "Script assets.")
	Inputs = Project.section("inputs", Named, InputDef, "Input bindings.")
)
