//go:build linux && amd64

package main

import (
	"io"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/creack/pty"
	"github.com/gofrs/flock"
	"golang.org/x/term"
)

// The program must end though a call never does, as it must during any long step.
func TestInterruptNeedsNoCooperation(t *testing.T) {
	t.Parallel()
	c := newChange(t, 1)
	for _, test := range []struct {
		args   string
		at     call
		signal syscall.Signal
		code   int
	}{
		{"publish", call{"write", "cache", 0}, syscall.SIGINT, 130},
		{"publish", call{"write", "out", 0}, syscall.SIGTERM, 130},
		{"publish", call{"sync", "levels", 0}, syscall.SIGINT, 130},
		{"publish --watch", call{"sync", "out", 0}, syscall.SIGINT, 0},
		{"preview levels/a.glb -o out/a.png", call{"write", "out", 0}, syscall.SIGINT, 130},
		{"export levels/a.glb -o out/a.glb", call{"sync", "out", 0}, syscall.SIGTERM, 130},
		{"set levels/a.glb Floor collider=box", call{"sync", "levels", 0}, syscall.SIGINT, 130},
		{"inspect levels/a.glb", call{"write", "cache", 0}, syscall.SIGINT, 130},
	} {
		t.Run(strings.Fields(test.args)[0]+"/"+test.at.String(), func(t *testing.T) {
			t.Parallel()
			s := newSite(t, c.before)
			code, output := trace(t, s.command(strings.Fields(test.args)...), func(next call, pid int) verdict {
				if next == test.at {
					must(t, syscall.Kill(pid, test.signal))
				}
				return verdict{stall: next == test.at}
			})
			if code != test.code || strings.Contains(output, "ksbuild: interrupted") != (code == 130) {
				t.Fatalf("exit code %d, want %d\n%s", code, test.code, output)
			}
			s.checkNoTemporary()
			if wrong := differences(s.read(isLasting), c.before); wrong != nil {
				t.Fatalf("%q changed", wrong)
			}
		})
	}
}

// Once one file is in place the rest follow, even on a disk that is slower than the grace.
func TestInterruptLetsACommitFinish(t *testing.T) {
	t.Parallel()
	c := newChange(t, 2)
	s, signalled := newSite(t, c.before), false
	code, output := trace(t, s.command("publish"), func(next call, pid int) verdict {
		if next == (call{"rename", "levels", 0}) {
			signalled = syscall.Kill(pid, syscall.SIGINT) == nil
		} else if signalled && next.kind == "rename" {
			time.Sleep(grace)
		}
		return verdict{}
	})
	if wrong := differences(s.read(isLasting), c.after); !signalled || wrong != nil || code != 130 && code != 0 {
		t.Fatalf("exit code %d, and %q are not new\n%s", code, wrong, output)
	}
}

func TestInterruptWhileWaitingForTheFolder(t *testing.T) {
	t.Parallel()
	c := newChange(t, 1)
	s := newSite(t, c.before)
	mutex := flock.New(s.at("out/.ksbuild.mutex"))
	must(t, mutex.Lock())
	defer mutex.Close()
	code, output := trace(t, s.command("publish"), func(next call, pid int) verdict {
		if next == (call{"create", "out", 0}) {
			time.AfterFunc(grace, func() { _ = syscall.Kill(pid, syscall.SIGINT) })
		}
		return verdict{}
	})
	if wrong := differences(s.read(isLasting), c.before); wrong != nil || code != 130 {
		t.Fatalf("exit code %d, and %q changed\n%s", code, wrong, output)
	}
}

func TestInterruptRestoresTheTerminal(t *testing.T) {
	t.Parallel()
	const enter, leave, showCursor = "\x1b[?1049h", "\x1b[?1049l", "\x1b[?25h"
	cmd := newSite(t, level(t, 0)).command("inspect", siteScene)
	screen, tty, err := pty.Open()
	must(t, err)
	defer screen.Close()
	before, err := term.GetState(int(tty.Fd()))
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Env = tty, tty, tty, append(cmd.Env, "TERM=xterm-256color")
	must(t, err, pty.Setsize(screen, &pty.Winsize{Cols: 80, Rows: 24}), cmd.Start(), tty.Close())
	defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
	for shown := ""; !strings.Contains(shown, enter) || !strings.Contains(shown, "Floor"); {
		buf := make([]byte, 4096)
		n, err := screen.Read(buf)
		must(t, err)
		shown += string(buf[:n])
	}
	must(t, cmd.Process.Signal(syscall.SIGTERM))
	rest, _ := io.ReadAll(screen) // it ends with an error when the program does
	_ = cmd.Wait()
	after, err := term.GetState(int(screen.Fd()))
	must(t, err)
	if code := cmd.ProcessState.ExitCode(); code != 130 || *after != *before || !strings.Contains(string(rest), leave) || !strings.Contains(string(rest), showCursor) {
		t.Fatalf("exit code %d, modes restored: %v, last output: %q", code, *after == *before, rest)
	}
}
