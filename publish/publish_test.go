package publish_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"testing"

	"ksbuild/internal/testkit/stagetest"
	"ksbuild/publish"
)

func options(t *testing.T, level string) publish.Options {
	path := stagetest.Files{"level.glb": level}.Write(t)
	return publish.Options{Scenes: []string{path}, Output: filepath.Join(filepath.Dir(path), "out"), CacheDir: t.TempDir()}
}

func TestAFailedRunGivesItsResultAndAnError(t *testing.T) {
	opts := options(t, `Crate mesh=cube extras={"ks.mass": 2}`)
	if result, err := publish.Run(t.Context(), opts); err != nil || !result.OK || result.Diagnostics[0].Severity != publish.Warning {
		t.Fatalf("with a warning: %+v, %v", result, err)
	}
	opts.Strict = true
	result, err := publish.Run(t.Context(), opts)
	if !errors.Is(err, publish.ErrFailed) || result.OK || result.Scenes[0].Output != "" {
		t.Fatalf("under Strict: %+v, %v", result, err)
	}
	if want := "warning: Crate: mass does nothing"; !strings.Contains(err.Error(), want) {
		t.Errorf("%q lacks %q", err, want)
	}
}

func TestValidateWritesNothing(t *testing.T) {
	opts := options(t, `Rock mesh=ball extras={"ks.collider": "convex"}`)
	opts.Validate = true
	result, err := publish.Run(t.Context(), opts)
	beside, _ := os.ReadDir(filepath.Dir(opts.Scenes[0]))
	cached, _ := os.ReadDir(opts.CacheDir)
	if err != nil || result.Scenes[0].Entities != 1 || len(beside) != 1 || len(cached) != 0 {
		t.Errorf("%+v, %v; the folder has %v, and the cache %v", result, err, beside, cached)
	}
}

func TestWrongOptionsAndAnEndedContextGiveNoResult(t *testing.T) {
	for want, spoil := range map[string]func(*publish.Options){
		"use gltf or unity":           func(o *publish.Options) { o.Coordinates = "left" },
		`Collider cannot be "plane"`:  func(o *publish.Options) { o.Collider = "plane" },
		"negative":                    func(o *publish.Options) { o.Jobs = -1 },
		"cannot use the remote cache": func(o *publish.Options) { o.Remote.URL = "nonsense" },
		"depfile":                     func(o *publish.Options) { o.Validate, o.Depfile = true, "x.d" },
	} {
		opts := options(t, "Crate mesh=cube")
		spoil(&opts)
		if result, err := publish.Run(t.Context(), opts); result != nil || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v and %v, want an error with %q", result, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if result, err := publish.Run(ctx, options(t, "Crate mesh=cube")); result != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %v and %v", result, err)
	}
}

func processSettings() string {
	samples := []metrics.Sample{{Name: "/gc/gogc:percent"}, {Name: "/gc/gomemlimit:bytes"}}
	metrics.Read(samples)
	wd, _ := os.Getwd()
	return fmt.Sprint(runtime.GOMAXPROCS(0), samples[0].Value.Uint64(), samples[1].Value.Uint64(), wd)
}

func TestRunsSideBySideLeaveTheProcessAsItWas(t *testing.T) {
	before := processSettings()
	var runs sync.WaitGroup
	for range 3 {
		opts := options(t, strings.Repeat("Crate mesh=cube\n", 3000))
		opts.Jobs = 1
		opts.OnShape = func(int, int) {
			if during := processSettings(); during != before {
				t.Errorf("the process went from %s to %s", before, during)
			}
		}
		runs.Go(func() {
			if result, err := publish.Run(t.Context(), opts); err != nil || result.Scenes[0].Entities != 3000 {
				t.Error(err)
			}
		})
	}
	runs.Wait()
}

func TestWatchPublishesAChangedScene(t *testing.T) {
	opts := options(t, "Crate mesh=cube")
	enough := errors.New("enough")
	var entities []int
	err := publish.Watch(t.Context(), opts, func(result *publish.Result) error {
		entities = append(entities, result.Scenes[0].Entities)
		if len(entities) == 2 {
			return enough
		}
		return os.Rename(stagetest.Files{"level.glb": "Crate mesh=cube\nRock mesh=ball"}.Write(t), opts.Scenes[0])
	})
	if !errors.Is(err, enough) || fmt.Sprint(entities) != "[1 2]" {
		t.Errorf("the runs had %v entities; %v", entities, err)
	}
}

// The program is that of the manual. It also shows that the package prints nothing itself.
func TestAProgramInAnotherModulePublishesALevel(t *testing.T) {
	root, _ := filepath.Abs("..")
	read := func(name string) string {
		data, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	_, program, _ := strings.Cut(read("docs/library.md"), "```go\n")
	program, _, _ = strings.Cut(program, "```")
	module := strings.Replace(read("go.mod"), "module ksbuild", "module game", 1)
	level := stagetest.Files{
		"go.mod":    module + fmt.Sprintf("require ksbuild v0.0.0\nreplace ksbuild => %q\n", root),
		"go.sum":    read("go.sum"),
		"main.go":   program,
		"level.glb": "Floor mesh=cube\nRock mesh=ball t=0,3,0",
	}.Write(t)
	cmd := exec.CommandContext(t.Context(), "go", "run", ".")
	cmd.Dir = filepath.Dir(level)
	cmd.Env = append(os.Environ(), "KSBUILD_CACHE_DIR="+t.TempDir())
	output, err := cmd.CombinedOutput()
	if want := filepath.Join("build", "level.scene.json") + " has 2 entities\n"; err != nil || string(output) != want {
		t.Errorf("%v: it printed %q, want %q", err, output, want)
	}
}
