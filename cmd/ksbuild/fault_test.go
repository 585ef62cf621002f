//go:build linux && amd64

package main

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"ksbuild/sceneconfig"
)

// atEachCall runs a test for each call of a first publish, and of one that removes old geometry.
func atEachCall(t *testing.T, test func(s site, c change, at call)) {
	t.Parallel()
	for name, version := range map[string]int{"first": 0, "again": 2} {
		c := newChange(t, version)
		for _, at := range c.calls {
			t.Run(name+"/"+at.String(), func(t *testing.T) {
				t.Parallel()
				test(newSite(t, c.before), c, at)
			})
		}
	}
}

func TestFaultKill(t *testing.T) {
	atEachCall(t, func(s site, c change, at call) {
		code, output := trace(s.t, s.command("publish"), func(next call, pid int) verdict {
			if next == at {
				must(s.t, syscall.Kill(pid, syscall.SIGKILL))
			}
			return verdict{stall: next == at}
		})
		if code != -1 {
			s.t.Fatalf("exit code %d, want a kill\n%s", code, output)
		}
		c.checkWhole(s)
	})
}

// One folder's disk fills up at the call, and stays full.
func TestFaultFullDisk(t *testing.T) {
	atEachCall(t, func(s site, c change, at call) {
		full := false
		code, output := trace(s.t, s.command("publish"), func(next call, _ int) verdict {
			if full = full || next == at; full && next.folder == at.folder && next.kind != "remove" {
				return verdict{errno: syscall.ENOSPC}
			}
			return verdict{}
		})
		now, said := s.read(isLasting), strings.Contains(output, "no space left on device")
		switch {
		case !full:
			s.t.Fatal("the call was not made")
		case code == 0 && differences(now, c.after) == nil && (said || at != call{"write", "cache", 0}): // a later write is the receipt's, which is not missed
		case code == 1 && said && at.folder != "cache" && now[sitePublished] == c.before[sitePublished]:
		default:
			s.t.Fatalf("exit code %d, and %q are not new\n%s", code, differences(now, c.after), output)
		}
		s.checkNoTemporary()
		c.checkWhole(s)
	})
}

func TestFaultReadOnlyFolder(t *testing.T) {
	t.Parallel()
	c := newChange(t, 1)
	for _, test := range []struct {
		folder, flag string
		code         int
		says         string
		old          []string // the files that stay as they were; nil for all
	}{
		{"out", "--strict=false", 1, "unwritable-output", nil},
		{"levels", "--strict", 1, "lock-unwritable", nil},
		{"levels", "--strict=false", 0, "lock-unwritable", []string{siteLock}},
		{"cache", "--strict=false", 0, "cannot write to the cache", []string{}},
	} {
		t.Run(test.folder+test.flag, func(t *testing.T) {
			s := newSite(t, c.before)
			cmd := s.command("publish", test.flag)
			must(t, os.Mkdir(s.at("cache"), 0o777))
			if os.Geteuid() == 0 { // root ignores modes
				cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
				program, err := os.ReadFile(cmd.Path)
				cmd.Path = filepath.Join(filepath.Dir(s.dir), "ksbuild")
				syscall.ForkLock.RLock() // a child that inherits the open file would keep it from running
				err2 := os.WriteFile(cmd.Path, program, 0o777)
				syscall.ForkLock.RUnlock()
				must(t, err, err2, filepath.Walk(filepath.Dir(filepath.Dir(s.dir)), func(path string, _ os.FileInfo, _ error) error {
					return os.Chown(path, 65534, 65534)
				}))
			}
			must(t, os.Chmod(s.at(test.folder), 0o555))
			output, err := cmd.CombinedOutput()
			must(t, os.Chmod(s.at(test.folder), 0o755))
			if cmd.ProcessState.ExitCode() != test.code || !strings.Contains(string(output), test.says) || !strings.Contains(string(output), "permission denied") {
				t.Fatalf("%v; want exit code %d and %q in:\n%s", err, test.code, test.says, output)
			}
			want := c.after
			if test.old == nil {
				want = c.before
			}
			if got := differences(s.read(isLasting), want); !slices.Equal(got, test.old) {
				t.Fatalf("%q differ, want %q", got, test.old)
			}
			c.checkRecovers(s)
		})
	}
}

func TestFaultClosedOutput(t *testing.T) {
	t.Parallel()
	c := newChange(t, 1)
	s := newSite(t, c.before)
	r, w, err := os.Pipe()
	must(t, err, r.Close())
	defer w.Close()
	cmd := s.command("publish")
	cmd.Stdout, cmd.Stderr = w, w
	_ = cmd.Run() // it dies of SIGPIPE, as filters do
	if wrong := differences(s.read(isLasting), c.after); wrong != nil {
		t.Fatalf("%q are not new", wrong)
	}
}

// Copies of one scene, in different versions, publish to one folder while a server loads it.
func TestFaultConcurrentVersions(t *testing.T) {
	t.Parallel()
	shared := newSite(t, level(t, 0))
	shared.run("publish")
	var writers sync.WaitGroup
	var sites []site
	for version := range 4 {
		s := newSite(t, level(t, version))
		s.run("publish")
		sites = append(sites, s)
	}
	for range 8 {
		done := make(chan struct{})
		for _, s := range sites {
			writers.Go(func() {
				if output, err := s.command("publish", "-o", shared.at("out")).CombinedOutput(); err != nil {
					t.Errorf("%v\n%s", err, output)
				}
			})
		}
		go func() { writers.Wait(); close(done) }()
		loadUntil(t, shared.at(sitePublished), done)
		now := shared.read(isLasting)
		if !slices.ContainsFunc(sites, func(s site) bool {
			own := s.read(func(path string) bool { return strings.HasPrefix(path, "out/a.") })
			return !slices.ContainsFunc(differences(own, now), func(path string) bool { return own[path] != "" })
		}) {
			t.Fatal("the folder holds a mix of versions")
		}
		shared.checkNoTemporary()
	}
}

// loadUntil loads a scene over and over.
func loadUntil(t *testing.T, path string, done <-chan struct{}) {
	t.Helper()
	for last := false; !last; {
		select {
		case <-done:
			last = true
		default:
		}
		if _, err := sceneconfig.Load(path); err != nil {
			t.Error(err)
			<-done
			return
		}
	}
}
