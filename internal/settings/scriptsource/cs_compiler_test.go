package scriptsource

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"ksbuild/internal/diag"
	"ksbuild/internal/settings/tree"
)

var compilerSeed = flag.Uint64("seed", 1, "of the expressions that are compared with the C# compiler")

// dotnet runs the compiler of a .NET SDK directly, which takes a fraction of the time of a project's build.
type dotnet struct {
	t                      *testing.T
	program, compiler, dir string
	references             []string
}

func findDotnet(t *testing.T) *dotnet {
	t.Helper()
	d := &dotnet{t: t, program: "dotnet", dir: t.TempDir()}
	sdks, _ := d.run("--list-sdks") // it lists none if it is missing
	sdk := regexp.MustCompile(`(?m)^(8\.\S+) \[(.*)\]`).FindStringSubmatch(sdks)
	if sdk == nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		t.Skip("the .NET 8 SDK is not installed")
	} else if sdk == nil {
		t.Fatalf("the .NET 8 SDK is not installed: %s", sdks)
	}
	d.compiler = filepath.Join(sdk[2], sdk[1], "Roslyn", "bincore", "csc.dll")
	pack := filepath.Join(sdk[2], "..", "packs", "Microsoft.NETCore.App.Ref")
	for _, name := range []string{"System.Runtime.dll", "System.Console.dll"} {
		found, _ := filepath.Glob(filepath.Join(pack, "8.*", "ref", "*", name))
		if found == nil {
			t.Fatalf("the SDK in %s has no %s", sdk[2], name)
		}
		d.references = append(d.references, "-reference:"+found[0])
	}
	d.write("cases.runtimeconfig.json",
		`{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "8.0.0"}}}`)
	return d
}

func (d *dotnet) write(name, text string) {
	if err := os.WriteFile(filepath.Join(d.dir, name), []byte(text), 0o600); err != nil {
		d.t.Fatal(err)
	}
}

func (d *dotnet) run(args ...string) (string, error) {
	cmd := exec.CommandContext(d.t.Context(), d.program, args...)
	cmd.Dir = d.dir
	cmd.Env = append(os.Environ(), "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_LTTNG=0")
	output, err := cmd.CombinedOutput()
	return string(output), err
}

// harness follows the cases, so that case i is on line i+2. Its ksColor has the overloads of Reactor's.
const harness = `static void Main() {
	foreach (var method in typeof(Program).GetMethods()) {
		if (!method.IsStatic) continue;
		object v;
		try { v = method.CreateDelegate<System.Func<object>>()(); } catch (System.ArithmeticException) { v = "throws"; }
		if (v is System.Enum e) v = e.ToString("D");
		if (v is bool b) v = b ? "true" : "false";
		System.Console.WriteLine($"{method.Name[1..]} {v}");
	}
} }
struct ksColor(float r, float g, float b) {
	public ksColor(byte r, byte g, byte b) : this(r / 255f, g / 255f, b / 255f) { }
	public override string ToString() => $"{r} {g} {b} 1";
}` + operandSource

var compilerError = regexp.MustCompile(`cases\.cs\((\d+),\d+\): error (CS\d+)`)

// evaluate gives what each field's initializer prints, or "throws", or else the compiler's error code.
func (d *dotnet) evaluate(fields [][2]string) []string {
	results := make([]string, len(fields))
	command := append([]string{d.compiler, "-nologo", "-warn:0", "-out:cases.dll", "cases.cs"}, d.references...)
	for attempt := 0; ; attempt++ {
		var source strings.Builder
		source.WriteString("static class Program {\n")
		for i, field := range fields {
			if results[i] == "" {
				fmt.Fprintf(&source, "public static object F%d() { %s x = %s; return x; }", i, field[0], field[1])
			}
			source.WriteString("\n")
		}
		d.write("cases.cs", source.String()+harness)
		output, err := d.run(command...)
		if err == nil {
			break
		}
		for _, match := range compilerError.FindAllStringSubmatch(output, -1) {
			if line, _ := strconv.Atoi(match[1]); line >= 2 && line-2 < len(fields) {
				results[line-2] += match[2]
			}
		}
		if attempt == 3 {
			d.t.Fatalf("the cases do not compile: %v\n%.2000s", err, output)
		}
	}
	output, err := d.run("cases.dll")
	if err != nil {
		d.t.Fatalf("%v\n%.2000s", err, output)
	}
	for line := range strings.Lines(output) {
		number, result, _ := strings.Cut(strings.TrimSpace(line), " ")
		i, _ := strconv.Atoi(number)
		results[i] = result
	}
	return results
}

// defaultOf returns the default of a field, or nil and the warning about it.
func defaultOf(field [2]string, declarations string) (*tree.Node, string) {
	var diags diag.List
	text := fmt.Sprintf("class A : ksScriptAsset { [ksEditable] %s x = %s; }%s", field[0], field[1], declarations)
	root := translate([]*source{newSource("a.cs", text, &diags)})[0].Root
	if diags != nil {
		return nil, diags[0].Message
	}
	return root.Get("scripts").Get("A").Get("properties").Get("x").Get("default"), ""
}

// agree compares a default with what .NET printed.
func agree(typeName string, n *tree.Node, printed string) bool {
	bits := map[string]int{"float": 32, "ksColor": 32, "double": 64}[typeName]
	if bits == 0 {
		return n.Text == printed
	}
	plain := strings.NewReplacer("[", "", "]", "", ",", "", ".inf", "inf", ".nan", "nan")
	ours := strings.Fields(plain.Replace(flow(n)))
	theirs := strings.Fields(printed)
	for i := range ours {
		x, errX := strconv.ParseFloat(ours[i], bits)
		y, errY := strconv.ParseFloat(theirs[i], bits)
		if errX != nil || errY != nil || x != y && (!math.IsNaN(x) || !math.IsNaN(y)) {
			return false
		}
	}
	return len(ours) == len(theirs)
}

// Whatever the compiler accepts has its value or a warning, and what overflows has a warning.
func TestDefaultsAgreeWithTheCompiler(t *testing.T) {
	d := findDotnet(t)
	g := generator{rand.New(rand.NewPCG(*compilerSeed, 0))}
	fields := make([][2]string, 4000)
	for i := range fields {
		fields[i][0], fields[i][1] = g.field()
	}
	// Only arithmetic is at fault: a division by zero, or an overflow in an operator or a cast.
	overflows := regexp.MustCompile(`^(throws|(CS0020|CS0220|CS0221|CS0463)+)$`)
	// What may be left unknown. The last is a real number cast to an integer that cannot hold it.
	unsure := regexp.MustCompile("how it is rounded|no type in common|does not fit")
	compiled, exact, refused := 0, 0, 0
	for i, want := range d.evaluate(fields) {
		got, warning := defaultOf(fields[i], operandSource)
		switch {
		case overflows.MatchString(want):
			refused++
			if got != nil {
				t.Errorf("%s x = %s gives %s, and in C# %s", fields[i][0], fields[i][1], flow(got), want)
			}
		case strings.HasPrefix(want, "CS"):
		case got == nil:
			compiled++
			mayBeUntaken := strings.Contains(fields[i][1], "?") && strings.Contains(warning, errZero.Error())
			if !unsure.MatchString(warning) && !mayBeUntaken {
				t.Errorf("%s x = %s is %s, but: %s", fields[i][0], fields[i][1], want, warning)
			}
		default:
			compiled++
			exact++
			if !agree(fields[i][0], got, want) {
				t.Errorf("%s x = %s gives %s, want %s", fields[i][0], fields[i][1], flow(got), want)
			}
		}
	}
	t.Logf("%d of %d that compile are exact, and %d overflow", exact, compiled, refused)
	if compiled < len(fields)/2 || exact < compiled*9/10 {
		t.Error("too few cases were compared")
	}
}
