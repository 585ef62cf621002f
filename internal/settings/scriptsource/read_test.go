package scriptsource

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

func flow(n *tree.Node) string {
	var items []string
	for i := range n.Items {
		if items = append(items, flow(&n.Items[i])); n.Kind == tree.Map {
			items[i] = n.Items[i].Key + ": " + items[i]
		}
	}
	switch n.Kind {
	case tree.Map:
		return "{" + strings.Join(items, ", ") + "}"
	case tree.List:
		return "[" + strings.Join(items, ", ") + "]"
	}
	return n.Text
}

func checkPlaces(t *testing.T, n *tree.Node) {
	t.Helper()
	if n.At.Line < 1 || n.At.Column < 1 || n.Key != "" && n.KeyAt.Line < 1 {
		t.Fatalf("%s: %s has no place", n.Key, flow(n))
	}
	for i := range n.Items {
		checkPlaces(t, &n.Items[i])
	}
}

// describe reads pairs of a name and a text. It gives a line for each declaration and each diagnostic.
func describe(t *testing.T, files ...string) string {
	t.Helper()
	var diags diag.List
	var sources []*source
	for i := 0; i < len(files); i += 2 {
		sources = append(sources, newSource(files[i], files[i+1], &diags))
	}
	var b strings.Builder
	for _, doc := range translate(sources) {
		checkPlaces(t, &doc.Root)
		for _, section := range doc.Root.Items {
			for _, n := range section.Items {
				fmt.Fprintf(&b, "\n%s %s", n.Key, flow(&n))
			}
		}
	}
	for _, d := range diags.Sorted() {
		if d.Line < 1 {
			t.Fatalf("%q has no line", d.Message)
		}
		fmt.Fprintf(&b, "\n%s %s", d.Place, d.Code.Name)
	}
	return b.String()
}

func expect(t *testing.T, want string, files ...string) {
	t.Helper()
	if diff := cmp.Diff(want, describe(t, files...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCSharpDefaults(t *testing.T) {
	for member, want := range map[string]string{
		`float x = 1f / 3f`:                            "float, default: 0.33333334",
		`float x = 1 / 3`:                              "float, default: 0",
		`float x = -.98f`:                              "float, default: -0.98",
		`double x = 1e-3 * Half`:                       "double, default: 0.0005",
		`int x = (int)(7.9f) + 0x1_0 - 010 % 4`:        "int, default: 21",
		`int x = 1 << 31`:                              "int, default: -2147483648",
		`uint x = ~0u`:                                 "uint32, default: 4294967295",
		`byte x = 300`:                                 "uint8, default: 300",
		`int x = (Two) - 1`:                            "int, default: 1",
		`ulong x = ulong.MaxValue`:                     "uint64, default: 18446744073709551615",
		`short? x = short.MinValue`:                    "int16, default: -32768",
		`string x = "a\t\u00e9\uD83D\uDE00" + @"\""}"`: "string, default: a\té😀\\\"}",
		"string x = \"\"\"\n  \"a\"\n  \"\"\"":         `string, default: "a"`,
		`string x = null!`:                             "string",
		`ksVector3 x = -ksVector3.Up * 2`:              "vec3, default: [0, -2, 0]",
		`ksVector2 x = new(y: 1, x: Two)`:              "vec2, default: [2, 1]",
		`ksColor x = new ksColor(1, .5f, 0)`:           "color, default: [1, 0.5, 0, 1]",
		`List<ksColor> x = [ksColor.Red]`:              "color[], default: [[1, 0, 0, 1]]",
		`List<int> x = new List<int>(8) { 1, Two, }`:   "int[], default: [1, 2]",
		`int[][] x = { new[] { 1 }, new int[2] }`:      "int[][], default: [[1], [0, 0]]",
		`int[] x = System.Array.Empty<int>()`:          "int[], default: []",
		`ksMultiType x = true && !false`:               "multi, default: true",
		`[Min(0)] float x`:                             "float, range: [0, .inf]",
		`[Range(max: 5, min: 1)] int x`:                "int, range: [1, 5]",
		`[ksUnityTag("[Tooltip(\"a]\")] [ksReadOnly]"), ksResourceRange(.25f, 32, .25f, 8)] float x`: "float, resourceRange: [0.25, 32, 0.25, 8], tooltip: a], readOnly: true",
	} {
		expect(t, "\nA {kind: room, properties: {x: {type: "+want+"}}}",
			"a.cs", "class A : ksServerRoomScript { const float Half = 1f / Two; const int Two = 2; [ksEditable] "+member+"; }")
	}
}

const csDoor = `using System; using Kind = Game.Access;
namespace Game.Server;
[ksSharedData, ksRequireComponent(typeof(Lever), typeof(ksRigidBody))]
public partial class Door : Machine<Kind>, IThing {
	[Serializable] public struct Loot { public int Count; private int hidden; public int Twice => Count * 2; }
	static Dictionary<int, (int, string)> table = Make<int, string>(), other;
	string Say<T>(T t) where T : new() => $"{(t is null ? "}" : $@"{{""{t:0'#}")}" + '"' + '\'';
	public static bool operator ==(Door a, Door b) { /* } */ return true; }
	public int this[int i] { get { return i; } }
	public event Action Opened;
	public Door() : base() { }
#if UNITY_EDITOR
	it's not C# {
#elif !DEBUG && true
	[ksEditable] private int m_a = Limit, m_b;
#endif
	[field: ksEditable] public Loot[] Drops { get; private set; } = { new() { Count = 2 } };
}`

func TestCSharpAcrossFiles(t *testing.T) {
	expect(t, `
Loot {properties: {Count: {type: int}}}
Door {kind: entity, base: Machine, shared: true, requires: [Lever], properties: {m_a: {type: int, default: 3}, m_b: {type: int}, Drops: {type: Loot[], default: [{Count: 2}]}, Needs: {type: Access, default: 2147483648}, Mode: {type: Access, default: 0}}}
Access {flags: true, values: {NONE: 0, RED: 1, TOP: {value: 2147483648, display: Bit 31}, ALL: 2147483649}}
Machine {kind: entity, abstract: true, hideFromOwnership: false, properties: {Next: {type: Door}}}`,
		"door.cs", csDoor, "more.cs", `namespace Game {
	[Flags] enum Access { NONE, RED, [ksDisplayName("Bit 31")] TOP = 1 << 31, ALL = RED | TOP }
	enum Unused { A }
	[ksHideFromOwnership(false)] class Machine<T> : KS.Reactor.Server.ksServerEntityScript { [ksEditable] T Mode; [ksEditable] Server.Door Next; }
	namespace Server { partial class Door { const int Limit = 3; [ksEditable] Access Needs = Access.ALL & ~Access.RED; } }
}`)
}

func TestCSharpIsNeverSilent(t *testing.T) {
	expect(t, `
A {kind: entity, properties: {c: {type: int}, d: {type: int}, e: {type: int}, last: {type: bool}}}
a.cs:2:14 source-property
a.cs:3:25 source-property
a.cs:4:22 source-value
a.cs:5:22 source-value
a.cs:6:14 source-value
a.cs:7:2 source-attribute
a.cs:8:1 source-syntax
a.cs:10:1 source-condition
a.cs:12:7 source-value
a.cs:13:18 source-property
a.cs:16:7 source-base
a.cs:17:7 source-base`, "a.cs", `class A : ksServerEntityScript {
[ksEditable] Dictionary<int, int> a;
[ksEditable] static int b;
[ksEditable] int c = Roll(6);
[ksEditable] int d = Loop; const int Loop = Loop + 1;
[ksEditable, Range(0)] int e;
[ksEditible] int f;
[ksEditable] int 9g;
#if DEBUG
[ksEditable] int h;
#endif
A() { c = 2; }
[ksEditable] int i => 3;
[ksEditable] bool last;
}
class B : Missing { [ksEditable] int x; }
class C : C { [ksEditable] int x; }`)
}

// Whatever token is lost, each property is still there or there is a warning.
func TestCSharpWithATokenMissing(t *testing.T) {
	words := strings.Fields(`class A : ksServerEntityScript { int n = 1 ; [ksEditable] int a = 1 ; void F ( ) { } int G => 1 ; [ksEditable] int b { get ; set ; } [ksEditable] int c ; }`)
	for i, word := range words {
		if word == "[ksEditable]" || word == "a" || word == "b" || word == "c" {
			continue
		}
		text := strings.Join(words[:i], " ") + " " + strings.Join(words[i+1:], " ")
		if got := describe(t, "a.cs", text); strings.Count(got, "type: int") != 3 && !strings.Contains(got, "source-") {
			t.Errorf("%s\ngave %s", text, got)
		}
	}
}

const csOrdinary = `extern alias Old;
global using static System.Math;
using Pair = (int A, int B);
[assembly: InternalsVisibleTo("x")]
#region It's fine
namespace N {
	public delegate void Hit<in T>(T t);
	public record Point(int X, int Y) : Shape(X), IThing;
	public readonly record struct Id(int Value) { public int Next => Value switch { 0 => 1, _ => 2 }; }
	interface IThing<out T> where T : class, new() { T Get(); int N { get; } event Action E; }
	sealed class A(int n) : ksServerEntityScript(), IThing<A> {
		Func<int, int> f = x => { return x; }, g = delegate (int y) { return y; };
		Dictionary<string, List<int>> d = new Dictionary<string, List<int>> { ["a"] = new() { 1 } };
		(int a, int b)? pair = (1, 2);
		bool less = 1 < 2, more = 3 > 2;
		public event Action E { add { } remove { } }
		int IThing<A>.N => 1;
		A IThing<A>.Get() => this;
		~A() { }
		static A() { }
		public static implicit operator int(A a) => 0;
		public static bool operator <(A a, A b) => true;
		async Task<(int, string)> Run([In] int[] x = null) { var s = $$"""{"a": {{n}}}"""; var u = $"{x?[0]:N2} {(n > 0 ? 'a' : '}')} http://"; }
		ref readonly int At(int i) => ref all[i];
		private protected new unsafe int* @class;
		[ksEditable] global::System.Int32 @event = 1;
	};
}
#endregion`

func TestOrdinaryCSharpGivesNoWarning(t *testing.T) {
	expect(t, "\nA {kind: entity, properties: {event: {type: int, default: 1}}}", "a.cs", csOrdinary)
}

func TestDamagedSources(t *testing.T) {
	for _, file := range [][2]string{{"a.cs", csDoor}, {"a.cs", csOrdinary}, {"a.go", goDoor}} {
		for i := range len(file[1]) {
			describe(t, file[0], file[1][:i])
			describe(t, file[0], file[1][:i]+file[1][i+1:])
		}
	}
	for _, open := range []string{"(", "-", "[", "new A<", "$\"{", "1; class B { int y = "} {
		if got := describe(t, "a.cs", "class A : ksScriptAsset { [ksEditable] int[] x = "+strings.Repeat(open, 5000)); !strings.Contains(got, "source-") {
			t.Errorf("%s gave no warning", open)
		}
	}
}

const goDoor = "package server\n" + `
//ks:flags
type Access uint8
const (
	AccessRedKey Access = 1 << iota
	AccessRigidBody2D //ks:display Rigid Body 2D
	AccessHTTPVector3
	accessEnd
)
type Loot struct { Count int16 ` + "`ks:\"\"`" + ` }
type common struct { Name string ` + "`ks:\"name,default=007\"`" + ` }
//ks:script entity
//ks:requires Lever, Lamp
type Door struct {
	*base.Machine
	common
	Speed float32 ` + "`ks:\"speed,default=1,range=0:,tooltip='a, it''s',readOnly\"`" + `
	Needs Access ` + "`ks:\",default=RED_KEY\"`" + `
	Drops []Loot ` + "`ks:\"drops\"`" + `
	Up mgl.Vec3 ` + "`ks:\"up,default=[0, 1, 0],requird\"`" + `
	É, Bad map[int]int ` + "`ks:\"\"`" + `
	plain int
}`

func TestGo(t *testing.T) {
	expect(t, `
Access {flags: true, values: {RED_KEY: 1, RIGID_BODY_2D: {value: 2, display: Rigid Body 2D}, HTTP_VECTOR3: 4}}
Loot {properties: {Count: {type: int16}}}
Door {kind: entity, requires: [Lever, Lamp], base: Machine, properties: {name: {type: string, default: 007}, speed: {range: [0, .inf], tooltip: a, it's, readOnly: true, type: float, default: 1}, Needs: {type: Access, default: RED_KEY}, drops: {type: Loot[]}, up: {type: vec3, default: [0, 1, 0]}}}
Machine {kind: entity, abstract: true, properties: {}}
a.go:21:40 source-attribute
a.go:22:9 source-property
a.go:22:9 source-property
c.go:2:6 source-syntax`,
		"a.go", goDoor, "base/b.go", "package base\n//ks:script entity\n//ks:abstract\ntype Machine struct{}", "c.go", "package c\ntype {")
}

func TestReadUTF16(t *testing.T) {
	data, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("class É : ksScriptAsset {\r\n\t[ksEditable] int é = 2; }")
	file := filepath.Join(t.TempDir(), "a.cs")
	if err != nil || os.WriteFile(file, []byte(data), 0o666) != nil {
		t.Fatal("cannot write the file")
	}
	var diags diag.List
	docs := Read([]string{file, file}, nil, &diags)
	if len(docs) != 1 || len(diags) > 0 {
		t.Fatalf("%d docs, %v", len(docs), diags)
	}
	if n := docs[0].Root.Get("scripts").Get("É").Get("properties").Get("é").Get("default"); n.Text != "2" || n.At != (tree.Pos{Line: 2, Column: 23}) {
		t.Errorf("got %+v", n)
	}
}

func FuzzCSharp(f *testing.F) {
	f.Add(csDoor)
	f.Add(typeSource + `class A : ksScriptAsset { [ksEditable] Drop d = new("a", 1 < 2 ? (int)1.5m : ~2 >>> 1); }`)
	f.Add(`class A : ksScriptAsset { [ksEditable] ksBounds b = new(new(1, 2), default); }`)
	f.Add(`enum E { A = 1 << 3, B } class A : ksScriptAsset { [ksEditable, ksUnityTag("[Range(0, 1)]")] E[] x = [E.B, (E)2]; [ksEditable] ksColor c = new(1, 0, 0) * 2; }`)
	f.Fuzz(func(t *testing.T, text string) { describe(t, "a.cs", text) })
}

func FuzzGo(f *testing.F) {
	f.Add(goDoor)
	f.Fuzz(func(t *testing.T, text string) { describe(t, "a.go", text) })
}
