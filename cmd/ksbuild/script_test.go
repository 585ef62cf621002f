package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"ksbuild/internal/testkit/gltftest"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"ksbuild": main}) }

// TestScripts runs testdata/script/*.txtar. UPDATE=1 rewrites the files that `cmp` expects.
//
// Every X.outline (see gltftest.Outline) becomes X.glb before a script starts.
// $EXAMPLES is the examples folder. Beside testscript's own commands there are:
//
//	exits CODE PROGRAM ARG...   run a program and expect that exit code
//	convert OUTLINE [SCENE]     write a .glb, or a .gltf and a .bin
//	dump [FLAG...] SCENE.json   print a published scene; see dump
//	id SCENE.json PATH VAR      set a variable to an entity's ID
//	replace FILE OLD NEW        replace text, which must be there; \n is a newline
//	truncate GLOB BYTES         cut files short
//	files PATH...               print the files at or below the paths
//	sums PATH...                the same, each with a hash of its content
//	copydir FROM TO             copy a folder
//	needs PROGRAM               skip without it, or fail if KSBUILD_TEST_TOOLS=required
//	tick                        wait until a new file has a later time than all so far
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		UpdateScripts:       os.Getenv("UPDATE") == "1",
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup:               setup,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits":    command(2, exits),
			"convert":  command(1, convert),
			"dump":     command(1, dump),
			"id":       command(3, entityID),
			"replace":  command(3, replace),
			"truncate": command(2, truncate),
			"files":    command(1, listFiles(false)),
			"sums":     command(1, listFiles(true)),
			"needs":    command(1, needs),
			"tick":     command(0, tick),
			"copydir": command(2, func(ts *testscript.TestScript, args []string) {
				ts.Check(os.CopyFS(ts.MkAbs(args[1]), os.DirFS(ts.MkAbs(args[0]))))
			}),
		},
	})
}

type testKey struct{}

func setup(env *testscript.Env) error {
	env.Values[testKey{}] = env.T()
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		return err
	}
	env.Setenv("EXAMPLES", examples)
	env.Setenv("KSBUILD_CACHE_DIR", filepath.Join(env.WorkDir, ".cache"))
	for _, name := range []string{"HOME", "USERPROFILE", "LocalAppData"} {
		env.Setenv(name, filepath.Join(env.WorkDir, ".home"))
	}
	return filepath.WalkDir(env.WorkDir, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".outline" {
			return err
		}
		return writeOutline(path, strings.TrimSuffix(path, ".outline")+".glb")
	})
}

func command(minArgs int, run func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated || len(args) < minArgs {
			ts.Fatalf("the command takes at least %d arguments, and no !", minArgs)
		}
		run(ts, args)
	}
}

func exits(ts *testscript.TestScript, args []string) {
	code, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
	if strings.Contains(ts.ReadFile("stderr"), "\ngoroutine ") { // a panic exits with 2, as wrong usage does
		ts.Fatalf("the program panicked")
	}
}

func needs(ts *testscript.TestScript, args []string) {
	if _, err := exec.LookPath(args[0]); err != nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		ts.Value(testKey{}).(testscript.T).Skip(err)
	} else {
		ts.Check(err)
	}
}

func tick(ts *testscript.TestScript, _ []string) {
	now := func() time.Time {
		ts.Check(os.WriteFile(ts.MkAbs(".tick"), []byte("."), 0o600))
		info, err := os.Stat(ts.MkAbs(".tick"))
		ts.Check(err)
		return info.ModTime()
	}
	for start := now(); !now().After(start); {
		time.Sleep(time.Millisecond)
	}
}

func writeOutline(from, to string) error {
	text, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	b, err := gltftest.Outline(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	return b.Write(to)
}

func convert(ts *testscript.TestScript, args []string) {
	args = append(args, strings.TrimSuffix(args[0], ".outline")+".glb")
	ts.Check(writeOutline(ts.MkAbs(args[0]), ts.MkAbs(args[1])))
}

func replace(ts *testscript.TestScript, args []string) {
	unescape := strings.NewReplacer(`\n`, "\n").Replace
	text, from, to := ts.ReadFile(args[0]), unescape(args[1]), unescape(args[2])
	if !strings.Contains(text, from) {
		ts.Fatalf("%s does not contain %q", args[0], from)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, from, to)), 0o666))
}

func truncate(ts *testscript.TestScript, args []string) {
	size, err := strconv.ParseInt(args[1], 10, 64)
	ts.Check(err)
	paths, err := filepath.Glob(ts.MkAbs(args[0]))
	if err != nil || paths == nil {
		ts.Fatalf("nothing matches %s", args[0])
	}
	for _, path := range paths {
		ts.Check(os.Truncate(path, size))
	}
}

func listFiles(withSums bool) func(*testscript.TestScript, []string) {
	return func(ts *testscript.TestScript, args []string) {
		out := ts.Stdout()
		for _, root := range args {
			ts.Check(filepath.WalkDir(ts.MkAbs(root), func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				name, err := filepath.Rel(ts.MkAbs("."), path)
				if withSums {
					fmt.Fprintf(out, "%.16x ", sha256.Sum256([]byte(ts.ReadFile(path))))
				}
				fmt.Fprintln(out, filepath.ToSlash(name))
				return err
			}))
		}
	}
}
