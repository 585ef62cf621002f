package scriptsource

import (
	"strings"
	"testing"
)

const typeSource = `
[Flags] enum Keys : uint { RED = 1, BLUE = 2, GOLD = 4 }
record struct Drop(string Item, int Count = 3, double Odds = 0.5f);
record Spot(float X, float Y) { public int Tag = 1; }
record Far(float X, float Y) : Spot(X * 2, Y);
record Twice(int N) { public int N { get; } = 2; }
class Loot { public int N; public Loot(int n = 4) { N = n; } }
struct Fixed { public int Raw; public static implicit operator Fixed(int n) => new() { Raw = n << 8 }; }
static class Late {
	public static readonly int Early = Next + 1, Next = 2, Set = 1;
	static Late() { Set += 4; }
}`

// defaultText gives the default of the field x, or "warning".
func defaultText(t *testing.T, field string) string {
	t.Helper()
	typeName, initializer, _ := strings.Cut(field, " x = ")
	n, warning := defaultOf([2]string{typeName, initializer}, operandSource+typeSource)
	switch {
	case warning != "":
		return "warning"
	case n == nil:
		return "none"
	}
	return flow(n)
}

func TestDefaultsFollowTheRulesOfCSharp(t *testing.T) {
	for field, want := range map[string]string{
		`long x = 1 << 31`:                      "-2147483648",
		`int x = 1 << 33`:                       "2",
		`long x = K.I64 << 33`:                  "42949672960",
		`uint x = ~0u >> 4`:                     "268435455",
		`int x = -16 >>> 28`:                    "15",
		`long x = -1u`:                          "-1",
		`long x = -2147483648 >> 32`:            "-2147483648",
		`int x = K.U8 + K.U8`:                   "400",
		`long x = 1u - V.I32`:                   "-6",
		`long x = unchecked(1u - K.I32)`:        "4294967290",
		`long x = V.U32 + V.U32`:                "3705032704",
		`int x = unchecked((sbyte)200)`:         "-56",
		`int x = -7 / 2 + -7 % 2`:               "-4",
		`int x = 'a' + 1`:                       "98",
		`int x = (int)-2.9`:                     "-2",
		`int x = (int)~Small.B`:                 "55",
		`Keys x = ~Keys.RED`:                    "6",
		`double x = 0.1f`:                       "0.10000000149011612",
		`double[] x = { 0.1f, 1 }`:              "[0.10000000149011612, 1]",
		`double x = (double)(0.1m + 0.2m)`:      "0.3",
		`long x = (long)(1m / 3m * 3m)`:         "0",
		`float x = 5.5f % 2`:                    "1.5",
		`float x = (1 < 2 ? 1 : 2f) / 2`:        "0.5",
		`long x = int.MaxValue + 1`:             "warning",
		`long x = checked(V.U32 + V.U32)`:       "warning",
		`byte x = (byte)300`:                    "warning",
		`int x = unchecked((int)1e10)`:          "warning",
		`double x = (double)(1m / 3m)`:          "warning",
		`int x = 1 / 0`:                         "warning",
		`char x = '\uD83D'`:                     "warning",
		`int x = Late.Early`:                    "warning",
		`int x = Late.Set`:                      "warning",
		`int x = Late.Next`:                     "2",
		`Fixed x = 3`:                           "warning",
		`ksColor x = Color.yellow`:              "warning",
		`ksColor x = new(1f, 0, 0)`:             "[1, 0, 0, 1]",
		`ksColor x = new(255, 0, 51)`:           "[1, 0, 0.2, 1]",
		`ksColor x = new(1, 0, 0, 255)`:         "[0.003921569, 0, 0, 1]",
		`Color x = new(1, 0, 0)`:                "[1, 0, 0, 1]",
		`ksColor x = new(0xFF003300)`:           "[1, 0, 0.2, 0]",
		`ksColor x = new("#FF0033")`:            "[1, 0, 0.2, 1]",
		`ksColor x = new("ff003300")`:           "[1, 0, 0.2, 0]",
		`ksColor x = new("red")`:                "warning",
		`ksColor x = new(ksVector3.Up)`:         "[0, 1, 0, 1]",
		`ksColor x = new(1f, 0, 0) { G = 1 }`:   "[1, 1, 0, 1]",
		`ksVector3 x = new(1, 2)`:               "[1, 2, 0]",
		`ksVector3 x = ksVector3Int.One`:        "warning",
		`ksVector2Int x = new(y: 1, x: 2)`:      "{Y: 1, X: 2}",
		`ksVector3Int x = ksVector3Int.Down`:    "{X: 0, Y: -1, Z: 0}",
		`ksRange x = ksRange.Degrees`:           "{Min: 0, Max: 360}",
		`ksBounds x = new(default, new(1, 2))`:  "{Min: [0, 0, 0], Max: [1, 2, 0]}",
		`ksBounds x = new(new(1, 2), default)`:  "warning",
		`ksCollisionFilter x = new(1, 2, 4)`:    "{Group: 1, Notify: 2, Collide: 4}",
		`ksCurve x = new(1)`:                    "warning",
		`Drop x = new("Gem", Odds: 0.25f)`:      "{Item: Gem, Odds: 0.25}",
		`Drop x = new()`:                        "{Count: 0, Odds: 0}",
		`Spot x = new(1, 2) { Tag = 5 }`:        "{X: 1, Y: 2, Tag: 5}",
		`Far x = new(1, 2)`:                     "warning",
		`Twice x = new(1)`:                      "warning",
		`Loot x = new()`:                        "warning",
		`Spot x = new Spot(1, 2) with { X = 3}`: "warning",
	} {
		if got := defaultText(t, field); got != want {
			t.Errorf("%s gives %s, want %s", field, got, want)
		}
	}
}

func TestRecordsAndLibraryTypesAreStructs(t *testing.T) {
	expect(t, `
Drop {properties: {Item: {type: string}, Count: {type: int, default: 3, range: [1, 9]}}}
Tuned {properties: {A: {type: int}}}
Deep {properties: {Item: {type: string}, Count: {type: int, default: 3, range: [1, 9]}, Depth: {type: float}}}
ksRange {properties: {Min: {type: float}, Max: {type: float}}}
ksKeyframe {properties: {Time: {type: float}, Value: {type: float}, InTangent: {type: float}, `+
		`OutTangent: {type: float}, InWeight: {type: float}, OutWeight: {type: float}}}
ksCurve {properties: {Keyframes: {type: ksKeyframe[]}}}
A {kind: asset, properties: {a: {type: Drop}, b: {type: Tuned}, c: {type: Deep}, d: {type: ksRange}, `+
		`e: {type: ksCurve}}}
a.cs:2:45 source-property`, "a.cs", `record Drop(string Item, [property: Range(1, 9)] int Count = 3);
record Tuned([property: ksEditable] int A, [ksEditable] int B);
record Deep(string Item, float Depth) : Drop(Item);
class A : ksScriptAsset {
	[ksEditable] Drop a; [ksEditable] Tuned b; [ksEditable] Deep c;
	[ksEditable] KS.Reactor.ksRange d; [ksEditable] ksCurve e;
}`)
}

func TestUnityTagAloneMakesAMemberEditable(t *testing.T) {
	expect(t, `
Stats {properties: {Hp: {type: int}, note: {type: string}}}
A {kind: entity, properties: {text: {type: string, default: hi}, S: {type: Stats, readOnly: true}}}
a.cs:6:2 source-condition`, "a.cs", `struct Stats { public int Hp; [ksUnityTag("[TextArea]")] string note; }
class A : ksServerEntityScript {
	[ksUnityTag("[TextArea]")] string text = "hi";
	[ksUnityTag("[ksReadOnly]")] Stats S { get; set; }
#if DEBUG
	[ksUnityTag("[TextArea]")] string hidden;
#endif
}`)
}

func TestSharedDataPassesToDerivedScripts(t *testing.T) {
	expect(t, `
Leaf {kind: entity, base: Middle, shared: true, properties: {}}
Middle {kind: entity, base: Open, shared: true, properties: {}}
Open {kind: entity, base: Root, shared: true, properties: {}}
Root {kind: entity, properties: {}}
Closed {kind: entity, base: Open, shared: false, properties: {}}
Below {kind: entity, base: Closed, properties: {}}`, "a.cs", `class Leaf : Middle { }
class Middle : Open { }
[ksSharedData] class Open : Root { }
class Root : ksServerEntityScript { }
[ksSharedData(false)] class Closed : Open { }
class Below : Closed { }`)
}
