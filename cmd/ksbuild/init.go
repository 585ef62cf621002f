package main

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"ksbuild/internal/batch"
	"ksbuild/internal/blend"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/store/atomicfile"
)

//go:embed starter.yaml
var starter []byte

const mergeRule = "*" + project.LockEnding + " merge=union"

func newInit() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Start a project",
		Long: `Init writes a ksbuild.yaml, and adds a line to .gitattributes so that git merges
ID locks without conflicts. It keeps what is there already.

The file has an example of a filter, a material, an enum and a script, and in
comments those of a prefab, a pool and a rule.`,
		Example: examples("ksbuild init", "ksbuild init my-game"),
		Args:    atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, ".")[0]
			if isFile(dir) {
				return fmt.Errorf("%s is a file; give init the project's folder, or nothing for this one", dir)
			}
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			err := addTo(cmd.OutOrStdout(), filepath.Join(dir, project.FileName), func(old []byte) []byte {
				if old != nil {
					return nil
				}
				return starterFor(dir)
			})
			if err != nil {
				return err
			}
			if err := addTo(cmd.OutOrStdout(), filepath.Join(dir, ".gitattributes"), attributeLine); err != nil {
				return err
			}
			return showNextStep(cmd.OutOrStdout(), dir)
		},
	}
}

// starterFor returns a folder's first project file. Commands take a lone .blend file for the level, so the file lists
// that too. Among more files it does not guess, since most .blend files are only the sources of models.
func starterFor(dir string) []byte {
	scenes := batch.NewPlan([]string{dir}, "").Choices()
	hasLoneBlend := len(scenes) == 1 && blend.Is(scenes[0]) && filepath.Dir(scenes[0]) == filepath.Clean(dir)
	if !hasLoneBlend {
		return starter
	}
	return bytes.Replace(starter, []byte(`"**/*.{gltf,glb}"`), []byte(`"*.{gltf,glb,blend}"`), 1)
}

// showNextStep says what to do in a new project, which depends on the levels that it has.
func showNextStep(w io.Writer, dir string) error {
	plan := batch.NewPlan(nil, filepath.Join(dir, project.FileName))
	scenes := plan.Choices()
	folder := "this folder"
	if filepath.Clean(dir) != "." {
		folder = text.Safe(dir)
	}
	heading := fmt.Sprintf("Next, export a level from Blender (File > Export > glTF 2.0) into %s, and run there:",
		folder)
	if len(scenes) > 0 {
		heading = fmt.Sprintf("Found %s. Next, run in %s:", text.Count(len(scenes), "level"), folder)
	}
	inspect := "ksbuild inspect"
	if len(scenes) > 1 {
		inspect += " SCENE"
	}
	_, err := fmt.Fprintf(w, "\n%s\n  %-23s%s\n  %-23s%s\n", heading,
		inspect, "to give objects bodies, colliders and scripts",
		"ksbuild publish", "to write the files that your server loads")
	return err
}

// attributeLine returns what a .gitattributes lacks, in its own line endings.
func attributeLine(old []byte) []byte {
	if bytes.Contains(old, []byte(mergeRule)) {
		return nil
	}
	eol := "\n"
	if bytes.Contains(old, []byte("\r\n")) {
		eol = "\r\n"
	}
	if len(old) > 0 && !bytes.HasSuffix(old, []byte("\n")) {
		return []byte(eol + mergeRule + eol)
	}
	return []byte(mergeRule + eol)
}

// addTo appends to a file what missing returns for its content, which is nil if there is no file.
func addTo(w io.Writer, path string, missing func(old []byte) []byte) error {
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	verb := "Kept"
	if more := missing(old); more != nil {
		if err := atomicfile.WriteBytes(path, append(old, more...)); err != nil {
			return err
		}
		verb = "Wrote"
	}
	_, err = fmt.Fprintln(w, verb, text.Safe(path))
	return err
}
