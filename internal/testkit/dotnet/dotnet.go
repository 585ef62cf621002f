// Package dotnet runs the .NET SDK for tests. It uses no network, and leaves no process running.
package dotnet

import (
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"
)

var installed = sync.OnceValue(func() bool {
	sdks, _ := Command("", "--list-sdks").Output() // it lists none if it is missing
	return regexp.MustCompile(`(?m)^8\.`).Match(sdks)
})

// Require skips a test without the .NET 8 SDK, or fails it if KSBUILD_TEST_TOOLS is "required".
func Require(t testing.TB) {
	t.Helper()
	switch {
	case installed():
	case os.Getenv("KSBUILD_TEST_TOOLS") == "required":
		t.Fatal("the .NET 8 SDK is not installed")
	default:
		t.Skip("the .NET 8 SDK is not installed")
	}
}

// Command returns a command of dotnet that runs in a folder.
func Command(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("dotnet", args...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(),
		"DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=true", "DOTNET_NOLOGO=1",
		"DOTNET_GENERATE_ASPNET_CERTIFICATE=false", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "DOTNET_LTTNG=0",
		"DOTNET_CLI_USE_MSBUILD_SERVER=0", "MSBUILDDISABLENODEREUSE=1", "UseSharedCompilation=false",
		"RunAnalyzers=false", // make lint runs them
	)
	return cmd
}

// Output runs a command. Its error holds all that the command printed.
func Output(cmd *exec.Cmd) (string, error) {
	output, err := cmd.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%v: %w\n%s", cmd.Args, err, output)
	}
	return string(output), err
}

// CopySources copies runtime/csharp from the checkout at root, without what a build has left there.
// Tests build a copy, since those of several packages run at once.
func CopySources(root, to string) error {
	sources := os.DirFS(filepath.Join(root, "runtime", "csharp"))
	return fs.WalkDir(sources, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.Name() == "bin" || entry.Name() == "obj":
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(to, path), 0o777)
		}
		data, err := fs.ReadFile(sources, path)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(to, path), data, 0o666)
	})
}
