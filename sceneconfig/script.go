package sceneconfig

import "encoding/json"

// Script is a server script and its values.
type Script struct {
	Type string `json:"type" format:"required"`
	// Properties is a JSON object with every property, defaults included. Enums and
	// flags are integers, references are IDs or 0, and 64-bit integers are strings.
	Properties json.RawMessage `json:"properties"`
}

// ScriptType declares a script or a struct.
type ScriptType struct {
	Name       string     `json:"name"`
	Kind       string     `json:"kind" words:"script"` // entity, room, player, asset, controller or struct
	Base       string     `json:"base,omitempty"`
	Properties []Property `json:"properties,omitempty"` // inherited ones included
}

// Property is a property of a ScriptType.
type Property struct {
	Name string `json:"name"`
	// Type is a built-in type, or the name of an enum, a struct or a script to
	// refer to. An array's ends in [].
	Type   string `json:"type"`
	Shared bool   `json:"shared,omitempty"` // clients get its value too
}

// Enum declares the values of a script property.
type Enum struct {
	Name   string      `json:"name"`
	Flags  bool        `json:"flags,omitempty"`
	Values []EnumValue `json:"values"`
}

// EnumValue is one value of an Enum.
type EnumValue struct {
	Name    string `json:"name"`
	Value   int64  `json:"value"`
	Display string `json:"display"`
}

// Asset is a named set of values that script properties refer to by ID.
type Asset struct {
	ID   uint32 `json:"id"`
	Name string `json:"name"`
	Script
}
