package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"ksbuild/internal/diag/report"
	"ksbuild/internal/testkit/gltftest"
)

const (
	studioScenes, studioShapes = 4, 3 // each scene has that many shapes of its own
	allShapes                  = studioScenes * studioShapes
	remoteSecret               = "hunter2"
)

// studio is a project whose every run is on a new machine, with an empty local cache.
type studio struct {
	*testing.T
	dir  string
	env  []string
	want map[string]string // the output without any cache
}

type studioRun struct {
	built, cached int
	diagnostics   []report.Entry
	local         string
}

func (s studio) check(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func newStudio(t *testing.T) studio {
	s := studio{T: t, dir: t.TempDir()}
	for i := range studioScenes {
		var outline strings.Builder
		for j := range studioShapes {
			fmt.Fprintf(&outline, `Rock%d mesh=ball extras={"ks.collider": "convex", "ks.collider.maxVertices": %d, "ks.collider.tolerance": 1}`+"\n", j, 8+i*studioShapes+j)
		}
		b, err := gltftest.Outline(outline.String())
		s.check(err)
		s.check(b.Write(filepath.Join(s.dir, fmt.Sprint(i, ".glb"))))
	}
	out := t.TempDir()
	s.output("publish", ".", "--no-cache", "-o", out)
	s.want = s.published(out)
	return s
}

func (s studio) with(env ...string) studio {
	s.env = slices.Concat(s.env, env)
	return s
}

func (s studio) command(args ...string) *exec.Cmd {
	cmd := exec.Command("ksbuild", args...)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "KSBUILD_") })
	cmd.Dir, cmd.Env = s.dir, slices.Concat(inherited, []string{"KSBUILD_CACHE_DIR=" + s.TempDir()}, s.env)
	return cmd
}

// output returns all that a command prints. It must succeed, and keep the secret.
func (s studio) output(args ...string) string {
	s.Helper()
	out, err := s.command(args...).CombinedOutput()
	if err != nil || strings.Contains(string(out), remoteSecret) {
		s.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

func (s studio) published(dir string) map[string]string {
	paths, _ := filepath.Glob(filepath.Join(dir, "[0-9]*"))
	content := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		s.check(err)
		content[filepath.Base(path)] = string(data)
	}
	return content
}

// publish checks that the output is the same as without a cache.
func (s studio) publish(flags ...string) (run studioRun) {
	s.Helper()
	var result struct {
		Diagnostics []report.Entry
		Scenes      []struct{ Built, Cached int }
	}
	out := s.TempDir()
	run.local = s.TempDir()
	s.check(json.Unmarshal([]byte(s.with("KSBUILD_CACHE_DIR="+run.local).output(append([]string{"publish", ".", "--format", "json", "-o", out}, flags...)...)), &result))
	if len(s.want) < studioScenes || !maps.Equal(s.published(out), s.want) {
		s.Error("the output differs")
	}
	for _, scene := range result.Scenes {
		run.built, run.cached = run.built+scene.Built, run.cached+scene.Cached
	}
	run.diagnostics = result.Diagnostics
	return run
}

// expect checks how many shapes were built, and that the only diagnostic holds problem, or that there is none.
func (s studio) expect(run studioRun, built int, problem string) {
	s.Helper()
	got := ""
	for _, d := range run.diagnostics {
		got += fmt.Sprintln(d.Severity, d.Code, d.Message)
	}
	if run.built != built || run.cached != allShapes-built || len(run.diagnostics) != min(len(problem), 1) || !strings.Contains(got, problem) {
		s.Errorf("%d built, %d cached, %q; want %d built, %q", run.built, run.cached, got, built, problem)
	}
}

func (s studio) serve(handler http.HandlerFunc) studio {
	server := httptest.NewServer(handler)
	s.Cleanup(server.Close)
	return s.with(remoteEnv+"="+server.URL, remoteEnv+"_TOKEN="+remoteSecret)
}

func neverAnswer(_ http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	<-r.Context().Done()
}

func TestRemoteFailureCostsOneWarning(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	const warning = "warning remote-cache-failed"
	s.expect(s.serve(neverAnswer).publish("--remote-cache-timeout", "100ms"), allShapes, warning)
	s = s.serve(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, r.Header) })
	s.expect(s.publish(), allShapes, warning)
	s.expect(s.publish("--strict"), allShapes, "note remote-cache-failed")
	s.expect(s.publish("--remote-cache="), allShapes, "")
	s.expect(s.publish("--no-cache"), allShapes, "")
	for _, args := range []string{"validate .", "explain 0.glb Rock0", "export 0.glb -o x/x.glb", "preview 0.glb -o x.png", "inspect 0.glb", "set 0.glb Rock0 collider.maxVertices=30"} {
		if out := s.output(strings.Fields(args)...); strings.Count(out, "[remote-cache-failed]") != 1 {
			t.Errorf("%s printed:\n%s", args, out)
		}
	}
	s.check(os.WriteFile(filepath.Join(s.dir, "ksbuild.yaml"), []byte("silence: [remote-cache-failed]\n"), 0o666))
	if out := s.output("validate", "."); strings.Contains(out, "remote") {
		t.Error(out)
	}
}

func TestRemoteUsageKeepsSecrets(t *testing.T) {
	t.Parallel()
	s := studio{T: t, dir: t.TempDir()}.with(remoteEnv + "=http://127.0.0.1:0")
	for _, setting := range []string{"=http://u:%s@127.0.0.1:0", "=http://127.0.0.1:0?%s", "=%s", "_READ_ONLY=%s", "_TIMEOUT=%s", "_TOKEN=%s\nx"} {
		s := s.with(remoteEnv + fmt.Sprintf(setting, remoteSecret))
		s.output("publish", "--help")
		cmd := s.command("publish")
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitUsage || strings.Contains(string(out), remoteSecret) {
			t.Errorf("%s: %v\n%s", setting, cmd.ProcessState, out)
		}
	}
}

func TestRemoteLookupsOverlapAcrossScenes(t *testing.T) {
	t.Parallel()
	var asked atomic.Int32
	all := make(chan struct{})
	s := newStudio(t).serve(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.Header.Get("Authorization") != "Bearer "+remoteSecret {
			t.Error(r.Method, r.Header)
		} else if asked.Add(1) == allShapes {
			close(all)
		}
		select {
		case <-all:
			http.NotFound(w, r)
		case <-r.Context().Done():
		}
	})
	s.expect(s.publish("-j", "1", "--remote-cache-read-only", "--remote-cache-timeout", "20s"), allShapes, "")
}

// start runs a command that the test interrupts.
func (s studio) start(args ...string) (*exec.Cmd, *bufio.Scanner) {
	if runtime.GOOS == "windows" {
		s.Skip("an interrupt cannot be sent")
	}
	cmd := s.command(args...)
	out, err := cmd.StderrPipe()
	s.check(err)
	s.check(cmd.Start())
	timer := time.AfterFunc(20*time.Second, func() { _ = cmd.Process.Kill() })
	s.Cleanup(func() { timer.Reset(0) })
	return cmd, bufio.NewScanner(out)
}

func TestRemoteInterrupt(t *testing.T) {
	t.Parallel()
	for _, method := range []string{http.MethodGet, http.MethodPut} {
		stuck := make(chan bool, allShapes)
		s := newStudio(t).serve(func(w http.ResponseWriter, r *http.Request) {
			if r.Method == method {
				stuck <- true
				neverAnswer(w, r)
			}
			http.NotFound(w, r)
		})
		cmd, _ := s.start("publish", ".", "--remote-cache-timeout", "1h")
		select {
		case <-stuck:
		case <-time.After(20 * time.Second):
			t.Fatal("no", method)
		}
		s.check(cmd.Process.Signal(os.Interrupt))
		if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != exitInterrupted {
			t.Error(method, cmd.ProcessState)
		}
	}
}

func TestRemoteIsTriedAgainUnderWatch(t *testing.T) {
	t.Parallel()
	var up atomic.Bool
	var uploads atomic.Int32
	s := newStudio(t).serve(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case !up.Load():
			w.WriteHeader(http.StatusBadGateway)
		case r.Method == http.MethodGet:
			http.NotFound(w, r)
		default:
			uploads.Add(1)
		}
	})
	cmd, lines := s.start("publish", "0.glb", "--watch")
	warnings := func() (n int) {
		for lines.Scan() && !strings.HasPrefix(lines.Text(), "Watching") {
			n += strings.Count(lines.Text(), "[remote-cache-failed]")
		}
		return n
	}
	first := warnings()
	up.Store(true)
	s.output("set", "0.glb", "Rock0", "collider.maxVertices=30", "--no-cache")
	if second := warnings(); first != 1 || second != 0 || uploads.Load() != 2 {
		t.Errorf("%d warnings, then %d and %d uploads", first, second, uploads.Load())
	}
	s.check(cmd.Process.Signal(os.Interrupt))
	s.check(cmd.Wait())
}
