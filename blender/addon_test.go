package blender_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"
)

// blenders returns those that KSBUILD_TEST_BLENDERS lists, or else the one on the PATH.
func blenders(t *testing.T) []string {
	if listed := os.Getenv("KSBUILD_TEST_BLENDERS"); listed != "" {
		return filepath.SplitList(listed)
	}
	path, err := exec.LookPath("blender")
	if err != nil && os.Getenv("KSBUILD_TEST_TOOLS") != "required" {
		t.Skip(err)
	}
	return []string{path}
}

// TestInBlender installs the add-on in each Blender, and runs the tests in the folder test there.
// KSBUILD_TEST_ONLY picks those with some text in their names.
func TestInBlender(t *testing.T) {
	programs, work := blenders(t), t.TempDir()
	run := func(t *testing.T, cmd *exec.Cmd) {
		t.Helper()
		output, err := cmd.CombinedOutput()
		if t.Logf("%s", output); err != nil {
			t.Fatalf("%s: %v", cmd, err)
		}
	}
	// Go's cache of test results sees the files that a test reads, and not those that another program does.
	if err := os.CopyFS(filepath.Join(work, "test"), os.DirFS("test")); err != nil {
		t.Fatal(err)
	}
	archive := filepath.Join(work, "addon.zip")
	run(t, exec.Command("go", "build", "-o", work, "../cmd/ksbuild"))
	run(t, exec.Command(filepath.Join(work, "ksbuild"), "blender", "-o", archive))

	for _, program := range programs {
		t.Run(filepath.Base(program), func(t *testing.T) {
			t.Parallel()
			home, separator := t.TempDir(), string(filepath.ListSeparator)
			cmd := exec.Command(program, "--background", "--factory-startup", "--python-exit-code", "1",
				"--python", filepath.Join(work, "test", "run.py"), "--", archive)
			cmd.Env = append(os.Environ(),
				"PATH="+work+separator+filepath.Dir(program)+separator+os.Getenv("PATH"),
				"BLENDER_USER_SCRIPTS="+home, "BLENDER_USER_CONFIG="+home, "KSBUILD_CACHE_DIR="+home, "KSBUILD_BLENDER=",
				"KSBUILD_TEST_ONLY="+os.Getenv("KSBUILD_TEST_ONLY"))
			run(t, cmd)
		})
	}
}
