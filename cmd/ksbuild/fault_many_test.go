//go:build linux && amd64

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// A publish of several scenes is killed at each change to the output folder, and then the scenes are deleted.
// The next publish removes all that the first left, which it can only if each was on record before its files.
func TestFaultKillLeavesEverySceneOnRecord(t *testing.T) {
	t.Parallel()
	content := level(t, 0)
	others := []string{"levels/b.glb", "levels/c.glb"}
	for _, path := range others {
		content[path] = content[siteScene]
	}
	for killAt, code := 0, -1; code == -1; killAt++ {
		s, calls := newSite(t, content), 0
		code, _ = trace(t, s.command("publish", "--no-cache", "--jobs", "1"), func(next call, pid int) verdict {
			if next.folder != "out" || next.kind != "rename" && next.kind != "remove" {
				return verdict{}
			}
			if calls++; calls == killAt+1 {
				must(t, syscall.Kill(pid, syscall.SIGKILL))
			}
			return verdict{stall: calls == killAt+1}
		})
		if code != -1 && (code != 0 || killAt < 12) {
			t.Fatalf("exit code %d after %d calls", code, killAt)
		}
		for _, path := range others {
			must(t, os.Remove(s.at(path)))
		}
		s.run("publish", "--no-cache")
		for path := range s.read(isLasting) {
			if filepath.Dir(path) == "out" && !strings.HasPrefix(path, "out/a.") && path != "out/.ksbuild.json" {
				t.Errorf("a kill at call %d left %s", killAt, path)
			}
		}
	}
}
