//go:build unix

package main

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// startNginx serves the block in docs/cache.md on loopback, and returns the URL and the folder of entries.
func startNginx(s studio) (url, entries string) {
	program, err := exec.LookPath("nginx")
	if err != nil {
		program, err = exec.LookPath("/usr/sbin/nginx")
	}
	if err != nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		s.Skip("nginx is not installed")
	}
	s.check(err)
	page, err := os.ReadFile("../../docs/cache.md")
	s.check(err)
	_, block, _ := strings.Cut(string(page), "```nginx")
	block, _, _ = strings.Cut(block, "```")

	listener, err := net.Listen("tcp", "127.0.0.1:0")
	s.check(err)
	dir, address := s.TempDir(), listener.Addr().String()
	config := "daemon off; master_process off; pid pid; error_log stderr crit; events {}\nhttp { access_log off;\n"
	for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
		config += kind + "_temp_path " + kind + ";\n"
	}
	config += fmt.Sprintf("server { listen %s; %s } }", address, strings.NewReplacer("/srv/ksbuild", dir, "/etc/nginx", dir).Replace(block))
	s.check(os.WriteFile(filepath.Join(dir, "nginx.conf"), []byte(config), 0o666))
	s.check(os.WriteFile(filepath.Join(dir, "ksbuild.htpasswd"), []byte("ci:{PLAIN}"+remoteSecret+"\n"), 0o666))

	cmd := exec.Command(program, "-p", dir, "-c", "nginx.conf", "-e", "stderr")
	cmd.Stderr = s.Output()
	s.check(listener.Close())
	s.check(cmd.Start())
	s.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	for range 1000 {
		if conn, err := net.Dial("tcp", address); err == nil {
			conn.Close()
			return "http://" + address + "/game", filepath.Join(dir, "game")
		}
		time.Sleep(10 * time.Millisecond)
	}
	s.Fatal("nginx did not start")
	return "", ""
}

func TestRemoteWithNginx(t *testing.T) {
	t.Parallel()
	s := newStudio(t)
	url, entries := startNginx(s)
	stored := func(kind string) []string {
		paths, _ := filepath.Glob(filepath.Join(entries, kind, "*"))
		return paths
	}
	s = s.with(remoteEnv + "=" + url)
	ci := s.with(remoteEnv+"_USER=ci", remoteEnv+"_PASSWORD="+remoteSecret)

	s.expect(s.publish(), allShapes, "refused an upload: it answered 401")
	s.expect(ci.with(remoteEnv+"_READ_ONLY=1").publish(), allShapes, "")
	ci.output("validate", ".")
	if got := stored("*"); got != nil {
		t.Fatal("uploaded", got)
	}

	s.expect(ci.publish(), allShapes, "")
	warm := s.publish()
	s.expect(warm, 0, "")
	s.expect(s.publish("--remote-cache=", "--cache-dir", warm.local), 0, "")
	s.expect(s.publish("--no-cache"), allShapes, "")
	local := filepath.Join(t.TempDir(), "cache")
	s.output("validate", ".", "--cache-dir", local)
	if _, err := os.Stat(local); err == nil {
		t.Error("validate stored its hits")
	}

	s.check(os.Remove(stored("cas")[0]))
	s.expect(ci.publish(), 1, "")
	for want, damage := range map[string]func() error{
		"SHA-256":     func() error { return os.Truncate(stored("cas")[0], 50) },
		"another key": func() error { return os.Rename(stored("ac")[0], stored("ac")[1]) },
	} {
		s.check(damage())
		run := ci.publish()
		s.expect(run, max(run.built, 1), want)
		s.expect(s.publish(), 0, "")
	}
}
