package scriptsource

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/settings/tree"
)

// libraryTypes declares those of Reactor's value types that are published as structs. Their members and
// constructors are as in its API reference, which does not say how a curve wraps unless it is told.
const libraryTypes = `namespace KS.Reactor;
record struct ksVector2Int(int X, int Y) {
	static ksVector2Int Zero => new(0, 0);
	static ksVector2Int One => new(1, 1);
	static ksVector2Int Up => new(0, 1);
	static ksVector2Int Down => new(0, -1);
	static ksVector2Int Right => new(1, 0);
	static ksVector2Int Left => new(-1, 0);
}
record struct ksVector3Int(int X, int Y, int Z = 0) {
	static ksVector3Int Zero => new(0, 0, 0);
	static ksVector3Int One => new(1, 1, 1);
	static ksVector3Int Up => new(0, 1, 0);
	static ksVector3Int Down => new(0, -1, 0);
	static ksVector3Int Right => new(1, 0, 0);
	static ksVector3Int Left => new(-1, 0, 0);
	static ksVector3Int Forward => new(0, 0, 1);
	static ksVector3Int Backwards => new(0, 0, -1);
}
record struct ksRange(float Min, float Max) {
	static ksRange Degrees => new(0, 360);
	static ksRange Radians => new(0, MathF.Tau);
}
record struct ksBounds(ksVector3 Min, ksVector3 Max);
record ksCollisionFilter(uint Group = ~0u, uint Notify = 0, uint Collide = ~0u);
record struct ksKeyframe(float Time, float Value, float InTangent, float OutTangent, float InWeight, float OutWeight);
class ksCurve { public ksKeyframe[] Keyframes; }`

// libraryValues are keyed by the published type, or Math, and the member in lower case.
var libraryValues = map[string]csValue{
	"vec2.zero": vector(0, 0), "vec2.one": vector(1, 1), "vec2.unitx": vector(1, 0), "vec2.unity": vector(0, 1),
	"vec2.up": vector(0, 1), "vec2.down": vector(0, -1), "vec2.right": vector(1, 0), "vec2.left": vector(-1, 0),

	"vec3.zero": vector(0, 0, 0), "vec3.one": vector(1, 1, 1),
	"vec3.up": vector(0, 1, 0), "vec3.down": vector(0, -1, 0),
	"vec3.right": vector(1, 0, 0), "vec3.left": vector(-1, 0, 0), "vec3.forward": vector(0, 0, 1),
	"vec3.back": vector(0, 0, -1), "vec3.backward": vector(0, 0, -1), "vec3.backwards": vector(0, 0, -1),
	"vec3.unitx": vector(1, 0, 0), "vec3.unity": vector(0, 1, 0), "vec3.unitz": vector(0, 0, 1),

	"color.red": vector(1, 0, 0, 1), "color.green": vector(0, 1, 0, 1), "color.blue": vector(0, 0, 1, 1),
	"color.white": vector(1, 1, 1, 1), "color.black": vector(0, 0, 0, 1), "color.cyan": vector(0, 1, 1, 1),
	"color.magenta": vector(1, 0, 1, 1), "color.yellow": vector(1, 1, 0, 1), "color.clear": vector(0, 0, 0, 0),
	"color.gray": vector(.5, .5, .5, 1), "color.grey": vector(.5, .5, .5, 1), "color.zero": vector(0, 0, 0, 0),

	"quaternion.identity": vector(0, 0, 0, 1), "string.empty": textValue(""), "multi.null": {},

	"float.maxvalue":          realOf(math.MaxFloat32, floatType),
	"float.minvalue":          realOf(-math.MaxFloat32, floatType),
	"float.epsilon":           realOf(math.SmallestNonzeroFloat32, floatType),
	"float.positiveinfinity":  realOf(math.Inf(1), floatType),
	"float.negativeinfinity":  realOf(math.Inf(-1), floatType),
	"double.maxvalue":         realOf(math.MaxFloat64, doubleType),
	"double.minvalue":         realOf(-math.MaxFloat64, doubleType),
	"double.epsilon":          realOf(math.SmallestNonzeroFloat64, doubleType),
	"double.positiveinfinity": realOf(math.Inf(1), doubleType),
	"double.negativeinfinity": realOf(math.Inf(-1), doubleType),

	"Math.pi": realOf(math.Pi, doubleType), "MathF.pi": realOf(math.Pi, floatType),
	"Math.e": realOf(math.E, doubleType), "MathF.e": realOf(math.E, floatType),
	"Math.tau": realOf(2*math.Pi, doubleType), "MathF.tau": realOf(2*math.Pi, floatType),
	"Mathf.pi": realOf(math.Pi, floatType), "Mathf.infinity": realOf(math.Inf(1), floatType),
}

func libraryValue(name string) (csValue, bool) {
	parts := strings.Split("."+name, ".")
	owner, field := parts[len(parts)-2], parts[len(parts)-1]
	if kind := numberTypes[owner]; kind != nil && kind.integer {
		least, greatest := kind.limits()
		if field == "MinValue" {
			return csValue{kind: kind, integer: least}, true
		}
		return csValue{kind: kind, integer: greatest}, field == "MaxValue"
	}
	if owner == "Color" && field == "yellow" { // Unity's is not pure
		return csValue{}, false
	}
	if builtin := builtinTypes[owner]; builtin != "" {
		owner = builtin
	}
	v, ok := libraryValues[owner+"."+strings.ToLower(field)]
	return v, ok
}

// isPlainBounds reports whether a ksBounds surely holds the corners that it was given. It keeps
// them in order, and its setters move one corner to make room for the other.
func isPlainBounds(bounds *tree.Node, setters int) bool {
	low, high := bounds.Get("Min"), bounds.Get("Max")
	if low == nil || high == nil {
		return len(bounds.Items) == 0
	}
	return setters == 0 && slices.EqualFunc(low.Items, high.Items, func(a, b tree.Node) bool {
		x, errX := strconv.ParseFloat(a.Text, 64)
		y, errY := strconv.ParseFloat(b.Text, 64)
		return errX == nil && errY == nil && x <= y
	})
}
