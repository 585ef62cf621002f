package generate

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"ksbuild/internal/testkit/dotnet"
)

// server is a program from testdata, with the code that is generated for the arena and for the odd project.
type server struct {
	*testing.T
	dir      string
	language Language
	// file names the generated file for a package or a namespace.
	file func(scope string) string
	// build compiles the program, and run starts it.
	build func() *exec.Cmd
	run   func(arena, odd string) *exec.Cmd
}

func (s *server) write(name string, data []byte) {
	file := filepath.Join(s.dir, name)
	must(s.T, os.MkdirAll(filepath.Dir(file), 0o777))
	must(s.T, os.WriteFile(file, data, 0o666))
}

func (s *server) copyProgram(name string) {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	must(s.T, err)
	s.write(name, data)
}

func (s *server) command(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Env = s.dir, append(os.Environ(), "GOWORK=off")
	return cmd
}

// report is what each program prints.
type report struct {
	// Values come from the arena, and from the script Every.
	Arena, Every string
	// Names has the values of the script Names, and Prefabs the constants of that topic.
	Names   []int
	Prefabs []string
}

// check builds and runs the program, and then renames a property that it uses.
func (s *server) check() report {
	arena, odd := copyOfArena(s.T), level(oddProject(s.T).Write(s.T))
	s.write(s.file("arena"), arena.source(s.T, s.language, "arena"))
	s.write(s.file("odd"), odd.source(s.T, s.language, "odd"))
	_, err := dotnet.Output(s.build())
	must(s.T, err)
	output, err := dotnet.Output(s.run(arena.publish(s.T), odd.publish(s.T)))
	must(s.T, err)
	var got report
	must(s.T, json.Unmarshal([]byte(output), &got))
	if want := "2 3 true 2.75 40 true true 25 true 25 true 1"; got.Arena != want {
		s.Errorf("the arena has %s, want %s", got.Arena, want)
	}
	const every = `true -128 -300 -70000 -9223372036854775808 255 65535 4294967295 18446744073709551615 ` +
		`0.5 0.1 2 3 4 1 1 true true false vec2 0 true true a"b 2 true 7`
	if got.Every != every {
		s.Errorf("the script Every has\n%s, want\n%s", got.Every, every)
	}
	slices.Sort(got.Names)
	if len(slices.Compact(got.Names)) != len(oddNames) || got.Names[0] != 1 {
		s.Errorf("the %d properties with odd names have %v", len(oddNames), got.Names)
	}

	for _, name := range []string{"ksbuild.yaml", "arena.ks.yaml"} {
		file := filepath.Join(filepath.Dir(string(arena)), name)
		text, err := os.ReadFile(file)
		must(s.T, err)
		must(s.T, os.WriteFile(file, []byte(strings.ReplaceAll(string(text), "immuneTo", "resists")), 0o666))
	}
	s.write(s.file("arena"), arena.source(s.T, s.language, "arena"))
	if output, err := dotnet.Output(s.build()); err == nil || !strings.Contains(strings.ToLower(output), "immuneto") {
		s.Errorf("a renamed property did not break the build: %v\n%s", err, output)
	}
	return got
}

func checkPrefabs(t *testing.T, got []string) {
	t.Helper()
	slices.Sort(got)
	if want := slices.Sorted(slices.Values(oddNames)); !slices.Equal(got, want) {
		t.Errorf("the prefabs are %q, want %q", got, want)
	}
}

func checkout(t *testing.T) string {
	dir, err := filepath.Abs(root)
	must(t, err)
	return dir
}

func TestGo(t *testing.T) {
	s := &server{T: t, dir: t.TempDir(), language: Go}
	s.file = func(scope string) string { return filepath.Join(scope, "level.go") }
	s.build = func() *exec.Cmd { return s.command("go", "vet", "./...") }
	s.run = func(arena, odd string) *exec.Cmd { return s.command("go", "run", ".", arena, odd) }
	s.copyProgram("server.go")
	const module = "module server\ngo 1.26.0\nrequire ksbuild v0.0.0\nreplace ksbuild => "
	s.write("go.mod", []byte(module+strconv.Quote(checkout(t))))
	s.check()

	// A program cannot list its constants.
	file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(s.dir, s.file("odd")), nil, 0)
	must(t, err)
	var prefabs []string
	for node := range ast.Preorder(file) {
		spec, ok := node.(*ast.ValueSpec)
		if ok && spec.Type == nil && strings.HasPrefix(spec.Names[0].Name, "Prefab") {
			name, err := strconv.Unquote(spec.Values[0].(*ast.BasicLit).Value)
			must(t, err)
			prefabs = append(prefabs, name)
		}
	}
	checkPrefabs(t, prefabs)
}

func TestCSharp(t *testing.T) {
	dotnet.Require(t)
	sources := t.TempDir()
	must(t, dotnet.CopySources(root, sources)) // its settings make warnings errors
	s := &server{T: t, dir: filepath.Join(sources, "Server"), language: CSharp}
	s.file = func(scope string) string { return scope + ".g.cs" }
	s.build = func() *exec.Cmd { return dotnet.Command(s.dir, "build", "-m:1", "-o", "bin/out") }
	s.run = func(arena, odd string) *exec.Cmd { return dotnet.Command(s.dir, "bin/out/Server.dll", arena, odd) }
	s.copyProgram("Server.cs")
	s.copyProgram("Server.csproj")
	checkPrefabs(t, s.check().Prefabs)
}

func TestTypeScript(t *testing.T) {
	compiler := filepath.Join(checkout(t), "node_modules", "typescript", "bin", "tsc")
	if _, err := os.Stat(compiler); err != nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		t.Skip("TypeScript is not installed; run npm ci")
	}
	s := &server{T: t, dir: t.TempDir(), language: TypeScript}
	s.file = func(scope string) string { return scope + ".ts" }
	s.build = func() *exec.Cmd {
		return s.command("node", compiler, "server.ts", "--strict", "--erasableSyntaxOnly", "--noUnusedLocals",
			"--module", "nodenext", "--target", "es2022", "--lib", "es2022", "--skipLibCheck")
	}
	s.run = func(arena, odd string) *exec.Cmd {
		loader := filepath.Join(checkout(t), "runtime", "js", "index.js")
		return s.command("node", "start.js", loader, arena, odd)
	}
	s.copyProgram("server.ts")
	s.copyProgram("start.js")
	s.write("package.json", []byte(`{"type": "module"}`))
	checkPrefabs(t, s.check().Prefabs)
}
