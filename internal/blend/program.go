package blend

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"ksbuild/blender"
	"ksbuild/internal/diag"
)

// request is what ksbuild_blender/worker.py reads.
type request struct {
	Blend   string `json:"blend"`
	GLB     string `json:"glb"`
	SavedBy [2]int `json:"savedBy"`
	Images  bool   `json:"images"`
}

// reply is what it answers. Its diagnostics have the keys of a JSON report.
type reply struct {
	Diagnostics []struct{ Code, Message, Hint, Entity string }
	// Links are the other files that the export was made from. Some may be missing.
	Links []string
}

// replyMark starts the line of the reply, among all else that Blender prints.
const replyMark = "ksbuild reply "

// find returns Blender's program.
func find() (string, error) {
	if chosen := os.Getenv("KSBUILD_BLENDER"); chosen != "" {
		return exec.LookPath(chosen)
	}
	path, err := exec.LookPath("blender")
	if err == nil {
		return path, nil
	}
	// The installers for macOS and Windows leave the PATH alone.
	installed, _ := filepath.Glob(filepath.Join(os.Getenv("ProgramFiles"), `Blender Foundation\Blender *\blender.exe`))
	if len(installed) > 0 {
		return installed[len(installed)-1], nil
	}
	if path, err := exec.LookPath("/Applications/Blender.app/Contents/MacOS/Blender"); err == nil {
		return path, nil
	}
	return "", err
}

// run has Blender export a file, with a folder to work in. It returns nil after an error.
func run(ctx context.Context, job request, folder string, place diag.Place, diags *diag.List) *reply {
	program, err := find()
	if err != nil {
		diags.Add(diag.NoBlender, place, "Blender is needed to read this file: %v", err)
		return nil
	}
	if err := os.CopyFS(folder, blender.Files); err != nil {
		diags.Add(diag.Unwritable, diag.Place{File: folder}, "cannot write: %s", diag.Cause(err))
		return nil
	}
	line, _ := json.Marshal(job) // it is text and numbers
	cmd := exec.CommandContext(ctx, program, "--background", "--factory-startup", "--disable-autoexec", "-noaudio",
		"--python", filepath.Join(folder, "ksbuild_blender", "worker.py"))
	cmd.Stdin = bytes.NewReader(append(line, '\n'))
	// A Linux distribution's Blender takes the first Python on the PATH, and needs the one beside it.
	// Its own temporary files, and the log of a crash, go when the folder does.
	path := filepath.Dir(program) + string(filepath.ListSeparator) + os.Getenv("PATH")
	cmd.Env = append(os.Environ(), "PATH="+path, "TMPDIR="+folder, "TEMP="+folder, "TMP="+folder)
	cmd.WaitDelay = time.Second // a launcher's children may hold the pipes
	output, err := cmd.CombinedOutput()

	var answer reply
	_, rest, _ := bytes.Cut(output, []byte("\n"+replyMark))
	if json.NewDecoder(bytes.NewReader(rest)).Decode(&answer) == nil {
		return &answer
	}
	ending := "it gave no answer"
	if err != nil {
		ending = err.Error()
	}
	diags.Add(diag.BadBlend, place, "%s stopped before it had exported the file (%s)%s", program, ending, lastWords(output))
	return nil
}

func lastWords(output []byte) string {
	lines := strings.Split(strings.TrimSpace(string(output)), "\n")
	if last := strings.TrimSpace(lines[len(lines)-1]); last != "" {
		return fmt.Sprintf("; its last line was %.200q", last)
	}
	return ""
}
