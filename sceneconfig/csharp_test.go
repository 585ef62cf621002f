package sceneconfig

import (
	"archive/zip"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"ksbuild/internal/testkit/dotnet"
)

// workDir holds what several tests share. It stands for the folder that has the checkout.
var workDir string

func TestMain(m *testing.M) {
	var err error
	if workDir, err = os.MkdirTemp("", "sceneconfig"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(workDir)
	m.Run()
}

var publishArena = sync.OnceValue(func() error {
	arena := filepath.Join(workDir, "arena")
	if err := os.CopyFS(arena, os.DirFS("../examples/arena")); err != nil {
		return err
	}
	out := filepath.Join(workDir, "build")
	_, err := dotnet.Output(exec.Command("go", "run", "../cmd/ksbuild", "publish", arena, "--no-cache", "-o", out))
	return err
})

func publishedArena(t *testing.T) string {
	t.Helper()
	if err := publishArena(); err != nil {
		t.Fatal(err)
	}
	return filepath.Join(workDir, "build", "arena.scene.json")
}

var buildCSharp = sync.OnceValue(func() error {
	sources := filepath.Join(workDir, "ksbuild", "runtime", "csharp")
	if err := dotnet.CopySources("..", sources); err != nil {
		return err
	}
	out := filepath.Join(workDir, "tests")
	_, err := dotnet.Output(dotnet.Command(sources, "build", "KsBuild.Tests", "-c", "Release", "-m:1", "-o", out))
	return err
})

// csharp returns a command of the program in runtime/csharp/KsBuild.Tests.
func csharp(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	dotnet.Require(t)
	if err := buildCSharp(); err != nil {
		t.Fatal(err)
	}
	return dotnet.Command("", append([]string{filepath.Join(workDir, "tests", "KsBuild.Tests.dll")}, args...)...)
}

func TestCSharpLibrary(t *testing.T) {
	dotnet.Require(t)
	output, err := dotnet.Output(csharp(t, "test", fixtures, publishedArena(t)))
	if err != nil {
		t.Fatal(err)
	}
	t.Log(output)
}

// It follows docs/server-csharp.md in a new project, which installs the package from a folder.
func TestCSharpManual(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	csharp(t) // copies the sources
	page, err := os.ReadFile("../docs/server-csharp.md")
	must(err)
	blocks := func(language string) (found []string) {
		for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllSubmatch(page, -1) {
			found = append(found, string(match[1]))
		}
		return found
	}
	server := filepath.Join(workDir, "server")
	must(os.RemoveAll(server))
	must(os.CopyFS(filepath.Join(server, "build"), os.DirFS(filepath.Dir(publishedArena(t)))))
	const noSources = "<configuration><packageSources><clear /></packageSources></configuration>"
	must(os.WriteFile(filepath.Join(workDir, "nuget.config"), []byte(noSources), 0o666))
	follow := func(commands string) (output string) {
		t.Helper()
		for line := range strings.Lines(commands) {
			cmd := dotnet.Command(server, strings.Fields(line)[1:]...)
			// NuGet would take an earlier build of this version from the user's cache.
			cmd.Env = append(cmd.Env, "NUGET_PACKAGES="+filepath.Join(workDir, "installed"))
			output, err = dotnet.Output(cmd)
			must(err)
		}
		return output
	}
	try := func(program string, wants ...string) {
		t.Helper()
		must(os.WriteFile(filepath.Join(server, "Program.cs"), []byte(program), 0o666))
		output := follow(blocks("sh")[1])
		for _, want := range wants {
			if !strings.Contains(output, want) {
				t.Errorf("no %q in:\n%s", want, output)
			}
		}
	}

	follow(blocks("sh")[0])
	checkPackage(t, filepath.Join(server, "packages"))
	samples := blocks("csharp")
	try(samples[0], "Props/Crate.001 Dynamic 1 <", "Level/Floor Static 1 <")
	try(strings.Join(samples, ""), "hit points: 40\n", "opens at 2 m/s", "triangles, from <",
		"the lift is at <12, 2.75, -8.6", "Head is at <", "fired, kg: 25\n")
}

func checkPackage(t *testing.T, folder string) {
	files, _ := filepath.Glob(filepath.Join(folder, "KsBuild.*.nupkg")) // the pattern is valid
	if len(files) != 1 {
		t.Fatalf("the packages are %v", files)
	}
	archive, err := zip.OpenReader(files[0])
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for _, name := range []string{"README.md", "lib/net8.0/KsBuild.xml", "lib/net8.0/KsBuild.dll", "KsBuild.nuspec"} {
		data, err := fs.ReadFile(archive, name)
		if err != nil {
			t.Error(err)
		}
		for _, unwanted := range []string{"<license", "<dependency ", workDir} {
			if strings.Contains(string(data), unwanted) {
				t.Errorf("the package's %s has %q", name, unwanted)
			}
		}
	}
}
