package pages

import (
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

// binDir holds the ksbuild that the pages' commands find.
var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "ksbuild-pages-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

var buildOnce = sync.OnceValue(func() error {
	noteSources()
	if output, err := exec.Command("go", "build", "-o", binDir, "ksbuild/cmd/ksbuild").CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
})

// noteSources has Go's cache of test results notice a change to what the commands use. It sees the files that
// a test looks at, and not those that another program does.
func noteSources() {
	// A file that another package's test removes meanwhile does not matter.
	_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		_, _ = os.Stat(path)
		return nil
	})
}

// need returns the path of a program, and skips the test without it.
func need(t *testing.T, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		t.Skip(err)
	}
	check(t, err)
	return path
}

// needPackages skips the test without Node.js and what `npm ci` installs.
func needPackages(t *testing.T) {
	t.Helper()
	need(t, "node")
	need(t, inCheckout(t, "node_modules/.bin/tsc"))
}

// terminal is a reader's shell. It keeps its folder and its last exit code from one command to the next.
type terminal struct {
	*testing.T
	dir, home string
	env       []string
	exitCode  int
	// rewrites says that output which differs from the page's replaces it, and is no failure.
	rewrites bool
}

func newTerminal(t *testing.T) *terminal {
	need(t, "sh")
	check(t, buildOnce())
	dir, err := filepath.EvalSymlinks(t.TempDir())
	check(t, err)
	term := &terminal{T: t, dir: dir, home: t.TempDir(), rewrites: isUpdating()}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "_")
		if name != "KSBUILD" && name != "GIT" && name != "GITHUB" {
			term.env = append(term.env, variable)
		}
	}
	term.env = append(term.env,
		"PATH="+binDir+string(filepath.ListSeparator)+os.Getenv("PATH"),
		"KSBUILD_CACHE_DIR="+filepath.Join(term.home, "cache"),
		"npm_config_offline=true", "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=reader", "GIT_AUTHOR_EMAIL=reader@example.com",
		"GIT_COMMITTER_NAME=reader", "GIT_COMMITTER_EMAIL=reader@example.com")
	return term
}

// newTerminalInArena starts in a copy of the example, which is not published yet.
func newTerminalInArena(t *testing.T) *terminal {
	term := newTerminal(t)
	check(t, os.CopyFS(term.dir, os.DirFS(inCheckout(t, "examples/arena"))))
	check(t, os.RemoveAll(filepath.Join(term.dir, "build")))
	return term
}

func (t *terminal) command(script string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", script)
	cmd.Dir = t.dir
	cmd.Env = t.env
	return cmd
}

// try runs a command, and returns all that it printed.
func (t *terminal) try(command string) string {
	t.Helper()
	dirFile := filepath.Join(t.home, "dir")
	script := fmt.Sprintf("(exit %d)\n%s\ncode=$?\npwd >'%s'\nexit $code", t.exitCode, command, dirFile)
	cmd := t.command(script)
	output, err := cmd.CombinedOutput()
	if exit := new(exec.ExitError); !errors.As(err, &exit) {
		check(t.T, err)
	}
	t.exitCode = cmd.ProcessState.ExitCode()
	t.dir = strings.TrimSpace(read(t.T, dirFile))
	return string(output)
}

// run is try for a command that must succeed.
func (t *terminal) run(command string) {
	t.Helper()
	output := t.try(command)
	if t.exitCode != 0 {
		t.Fatalf("`%s` exited with %d:\n%s", command, t.exitCode, output)
	}
}

// follow answers each command of a console block, and holds the answers to the page.
// A command may fail only where the page goes on to show its exit code.
func (t *terminal) follow(b *block, answer func(exchange) string) {
	t.Helper()
	var text strings.Builder
	all := b.exchanges()
	for i, shown := range all {
		output := shortenedLike(shown.output, answer(shown))
		showsCode := i+1 < len(all) && all[i+1].command == "echo $?"
		if t.exitCode != 0 && !showsCode {
			t.Fatalf("`%s` exited with %d:\n%s", shown.command, t.exitCode, output)
		}
		if isSameOutput(output, shown.output) {
			output = shown.output
		} else if !t.rewrites {
			t.Errorf("`%s` prints\n%s\nand the page, which `make generate` rewrites, shows\n%s",
				shown.command, output, shown.output)
		}
		fmt.Fprintf(&text, "$ %s\n%s", shown.command, output)
	}
	if t.rewrites {
		b.text = text.String()
	}
}
