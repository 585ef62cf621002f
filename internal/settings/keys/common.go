package keys

import "ksbuild/internal/settings/value"

// Types that many keys use. Keys are listed in the order in which Go initialises
// them, which is the order of declaration as long as all that a key needs is
// declared before it: in this file, which sorts first, or higher in its own.
var (
	boolean    = value.Type{Kind: value.Bool}
	integer    = value.Type{Kind: value.Int}
	float      = value.Type{Kind: value.Float}
	word       = value.Type{Kind: value.String}
	raw        = value.Type{Kind: value.Raw}
	vector     = value.Type{Kind: value.Vector, Len: 3}
	quaternion = value.Type{Kind: value.Quaternion}
	axes       = value.Type{Kind: value.BoolVector, Len: 3}
	amount     = float.AtLeast(0)
	length     = float.Positive().In("m")
	nodePath   = value.Type{Kind: value.EntityRef}
	existence  = value.OneOf("both", "server", "client")
	words      = value.ListOf(word)
)
