package scriptsource

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// operandSource declares the names that generated expressions use. Each number has a const and a static readonly
// form, since the compiler converts and checks only the first.
const operandSource = `
enum Small : byte { A, B = 200, C }
enum Plain { A = -2, B, C = 1 << 30, D = A | C }
enum Wide : ulong { A = 1, B = 1UL << 63, C = B >> 33 }
static class K {
	public const sbyte I8 = -100; public const byte U8 = 200; public const short I16 = -30000;
	public const ushort U16 = 60000; public const int I32 = 7; public const uint U32 = 4000000000;
	public const long I64 = 5; public const ulong U64 = 9; public const char Letter = 'é';
	public const float F32 = 0.1f; public const double F64 = 0.1f; public const decimal Money = 2.50m;
}
static class V {
	public static readonly sbyte I8 = -100; public static readonly byte U8 = 200;
	public static readonly short I16 = -30000; public static readonly ushort U16 = 60000;
	public static readonly int I32 = 7; public static readonly uint U32 = 4000000000;
	public static readonly long I64 = 5; public static readonly ulong U64 = 9;
	public static readonly char Letter = 'é';
	public static readonly float F32 = 0.1f; public static readonly double F64 = 0.1f;
	public static readonly decimal Money = 2.50m;
}
`

var (
	integerNames = strings.Fields("sbyte byte short ushort char int uint long ulong")
	enumNames    = strings.Fields("Small Plain Wide")

	integerOperands = strings.Fields(`0 1 2 3 7 31 32 33 63 64 100 255 256 65535 16777217 2147483647 2147483648
		4294967295 4294967296 9223372036854775807 9223372036854775808 -1 -2147483648 -9223372036854775808
		0x7F 0x80000000 -0x80000000 0xFFFF_FFFF 0b1011 1u 5U 1L 40L 1UL 3lu -9223372036854775808L 'a' '\n' '\uFFFF'
		int.MinValue int.MaxValue uint.MaxValue long.MinValue long.MaxValue ulong.MaxValue short.MinValue
		byte.MaxValue char.MaxValue default(uint) K.I8 K.U8 K.I16 K.U16 K.I32 K.U32 K.I64 K.U64 K.Letter
		V.I8 V.U8 V.I16 V.U16 V.I32 V.U32 V.I64 V.U64 V.Letter`)
	realOperands = strings.Fields(`0f .1f 1.5F 3f 1e10f 16777216f 0.1 2.5 1e-3 7d 1e19 300.99 float.MaxValue
		float.Epsilon double.MaxValue System.Math.PI System.MathF.PI K.F32 K.F64 V.F32 V.F64`)
	decimalOperands = strings.Fields(`1m 3m 0.1m 2.50m 1e3m 1.5e-3M 123456789.125m 7e27m K.Money V.Money`)
)

// generator makes C# expressions, most of which compile.
type generator struct{ *rand.Rand }

func (g generator) pick(choices []string) string { return choices[g.IntN(len(choices))] }

func (g generator) oneOf(choices string) string { return g.pick(strings.Fields(choices)) }

// group leaves some brackets out, to try the order of the operators.
func (g generator) group(format string, args ...any) string {
	return fmt.Sprintf(g.oneOf("(%s) (%s) unchecked(%s) unchecked(%s) checked(%s) %s"), fmt.Sprintf(format, args...))
}

func (g generator) integer(depth int) string {
	if depth <= 0 {
		return g.pick(integerOperands)
	}
	a, b := g.integer(depth-1), g.integer(g.IntN(depth))
	switch g.IntN(10) {
	case 0:
		return g.group("%s %s", g.oneOf("- ~ +"), a)
	case 1, 2:
		return g.group("(%s)%s", g.pick(integerNames), a)
	case 3:
		other := []string{g.real(depth - 1), g.decimal(depth - 1), g.enum(g.pick(enumNames), depth-1)}
		return g.group("(%s)(%s)", g.pick(integerNames), g.pick(other))
	case 4, 5:
		return g.group("%s %s %s", a, g.oneOf("<< >> >>>"), g.oneOf("0 1 4 31 32 33 63 64 -1 K.U8 V.I32"))
	case 6:
		return fmt.Sprintf("(%s ? %s : %s)", g.condition(depth-1), a, b)
	}
	return g.group("%s %s %s", a, g.oneOf("+ - * / % & | ^"), b)
}

func (g generator) real(depth int) string {
	if depth <= 0 {
		return g.pick(realOperands)
	}
	a, b := g.real(depth-1), g.pick([]string{g.real(g.IntN(depth)), g.integer(g.IntN(depth))})
	switch g.IntN(6) {
	case 0:
		return g.group("(%s)(%s)", g.oneOf("float double"), g.pick([]string{a, b, g.decimal(depth - 1)}))
	case 1:
		return fmt.Sprintf("(%s ? - %s : %s)", g.condition(depth-1), a, b)
	case 2:
		a, b = b, a
	}
	return g.group("%s %s %s", a, g.oneOf("+ - * / %"), b)
}

func (g generator) decimal(depth int) string {
	if depth <= 0 {
		return g.pick(decimalOperands)
	}
	if g.IntN(5) == 0 {
		return g.group("(decimal)(%s)", g.real(depth-1))
	}
	b := g.pick([]string{g.decimal(g.IntN(depth)), g.integer(0)})
	return g.group("%s %s %s", g.decimal(depth-1), g.oneOf("+ - * / %"), b)
}

func (g generator) enum(name string, depth int) string {
	if depth <= 0 {
		return name + "." + g.oneOf("A B C")
	}
	a := g.enum(name, depth-1)
	switch g.IntN(5) {
	case 0:
		return g.group("~%s", a)
	case 1:
		return g.group("(%s)(%s)", name, g.integer(depth-1))
	case 2:
		return g.group("%s %s %s", a, g.oneOf("+ -"), g.oneOf("1 100 K.U8 V.U8"))
	}
	return g.group("%s %s %s", a, g.oneOf("& | ^"), g.enum(name, 0))
}

func (g generator) condition(depth int) string {
	sides := []func(int) string{g.integer, g.integer, g.real, g.decimal}
	side := sides[g.IntN(len(sides))]
	comparison := fmt.Sprintf("(%s) %s (%s)", side(depth), g.oneOf("< <= == != >= >"), g.integer(0))
	if depth > 0 && g.IntN(3) == 0 {
		return fmt.Sprintf("%s %s !(%s)", comparison, g.oneOf("&& || ^"), g.condition(0))
	}
	return comparison
}

// field returns a type and an initializer for it.
func (g generator) field() (typeName, initializer string) {
	depth := 1 + g.IntN(3)
	switch g.IntN(10) {
	case 0, 1:
		return g.oneOf("float double"), g.real(depth)
	case 2:
		typeName = g.oneOf("float double long")
		return typeName, fmt.Sprintf("(%s)(%s)", typeName, g.decimal(depth))
	case 3:
		typeName = g.pick(enumNames)
		return typeName, g.enum(typeName, depth)
	case 4:
		return "bool", g.condition(depth)
	case 5:
		channel := func() string { return g.oneOf("0 1 255 256 .5f 1u K.U8 V.U8 K.I32 V.I32 (byte)9 'a' K.I16") }
		return "ksColor", fmt.Sprintf("new ksColor(%s, %s, %s)", channel(), channel(), g.oneOf("0 1 128"))
	}
	return g.oneOf("long long long int uint ulong double double float"), g.integer(depth)
}
