//go:build linux && amd64

package main

import (
	"os/exec"
	"testing"
	"time"
)

// Another command changes the lock after a publish has read it. The outcome must be that of one after the other.
func TestFaultLockChangesDuringPublish(t *testing.T) {
	t.Parallel()
	c := newChange(t, 1)
	for name, other := range map[string]func(site){
		"second output": func(s site) {
			s.put(level(s.t, 2))
			s.run("publish", "-o", "other")
		},
		"ids move":   func(s site) { s.run("ids", "move", siteScene, "Only1", "Only2") },
		"ids retire": func(s site) { s.run("ids", "retire", siteScene, "Ball") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := newSite(t, c.before)
			other(want)
			want.run("publish")
			s := newSite(t, c.before)
			code, output := trace(t, s.command("publish"), func(next call, _ int) verdict {
				if next == (call{"create", "out", 0}) {
					other(s)
				}
				return verdict{}
			})
			if wrong := differences(s.read(isLasting), want.read(isLasting)); code != 0 || wrong != nil {
				t.Fatalf("exit code %d, and %q differ\n%s", code, wrong, output)
			}
			s.checkPublished(sitePublished)
		})
	}
}

// An edit that starts between a publish's last look at the lock and its rename has to wait.
func TestFaultLockEditWaitsForCommit(t *testing.T) {
	t.Parallel()
	c := newChange(t, 1)
	want := newSite(t, c.after)
	want.run("ids", "retire", siteScene, "Ball")
	s := newSite(t, c.before)
	var edit *exec.Cmd
	code, output := trace(t, s.command("publish"), func(next call, _ int) verdict {
		if next == (call{"rename", "levels", 0}) {
			edit = s.command("ids", "retire", siteScene, "Ball")
			must(t, edit.Start())
			time.Sleep(300 * time.Millisecond) // for it to finish, if nothing stops it
		}
		return verdict{}
	})
	must(t, edit.Wait())
	if wrong := differences(s.read(isLasting), want.read(isLasting)); code != 0 || wrong != nil {
		t.Fatalf("exit code %d, and %q differ\n%s", code, wrong, output)
	}
}
