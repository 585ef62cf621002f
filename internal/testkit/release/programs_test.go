package release

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// scenes are the projects in a record's sources. Each has one scene, of the same name.
var scenes = []string{"arena", "yard"}

// executable is where today's ksbuild is built.
var executable string

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "ksbuild-release")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer os.RemoveAll(folder)
	executable = filepath.Join(folder, "ksbuild.exe")
	m.Run()
}

var build = sync.OnceValues(func() ([]byte, error) {
	return exec.Command("go", "build", "-o", executable, "ksbuild/cmd/ksbuild").CombinedOutput()
})

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func read(t testing.TB, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	must(t, err)
	return data
}

var sourcesListed sync.Once

// dependOnSources lists the module's folders. go test reuses a result until something
// that the test opened has changed, and it does not see what other programs open.
func dependOnSources(t testing.TB) {
	root := Root(t)
	sourcesListed.Do(func() {
		must(t, filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.IsDir() || path == root {
				return err
			}
			if entry.Name() == "node_modules" || strings.HasPrefix(entry.Name(), ".") {
				return fs.SkipDir
			}
			return nil
		}))
	})
}

// outcome is how a program ended.
type outcome struct {
	stdout, stderr []byte
	exitCode       int
}

func run(t testing.TB, cmd *exec.Cmd) outcome {
	t.Helper()
	dependOnSources(t)
	var stdout, stderr bytes.Buffer
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		must(t, err)
	}
	return outcome{stdout.Bytes(), stderr.Bytes(), cmd.ProcessState.ExitCode()}
}

// output returns what a program printed, and fails if it did.
func (o outcome) output(t testing.TB) []byte {
	t.Helper()
	if o.exitCode != 0 {
		t.Fatalf("exit code %d\n%s%s", o.exitCode, o.stdout, o.stderr)
	}
	return o.stdout
}

// ksbuild runs today's binary in a folder, with a cache of its own there.
func ksbuild(t testing.TB, folder string, args ...string) outcome {
	t.Helper()
	if output, err := build(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	cmd := exec.Command(executable, args...)
	cmd.Dir = folder
	cmd.Env = append(cmd.Environ(), "KSBUILD_CACHE_DIR="+filepath.Join(folder, ".cache"), "KSBUILD_REMOTE_CACHE=")
	return run(t, cmd)
}

// node runs a script of this package on today's runtime.
func node(t testing.TB, script string, args ...string) []byte {
	t.Helper()
	if _, err := exec.LookPath("node"); err != nil {
		missing(t, "Node.js")
	}
	runtime := filepath.Join(Root(t), "runtime", "js", "index.js")
	return run(t, exec.Command("node", append([]string{script, runtime}, args...)...)).output(t)
}

func missing(t testing.TB, tool string) {
	t.Helper()
	if os.Getenv("KSBUILD_TEST_TOOLS") == "required" || recording() {
		t.Fatalf("%s is missing", tool)
	}
	t.Skipf("this test needs %s", tool)
}

// copyOfSources returns a folder with the record's projects, which a test may change.
func (r Record) copyOfSources(t testing.TB) string {
	t.Helper()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, os.DirFS(r.Path("sources"))))
	return folder
}

// published returns the folder that the release published its scenes to.
func (r Record) published(t testing.TB) string {
	t.Helper()
	folder := r.Path("published")
	if _, err := os.Stat(folder); os.IsNotExist(err) && recording() {
		for _, name := range scenes {
			ksbuild(t, filepath.Join(r.Path("sources"), name), "publish", "--no-cache", "-o", folder+"/"+name).output(t)
			must(t, os.Remove(filepath.Join(folder, name, ".ksbuild.mutex")))
		}
	}
	return folder
}

func (r Record) sceneFile(t testing.TB, name string) string {
	t.Helper()
	return filepath.Join(r.published(t), name, name+".scene.json")
}
