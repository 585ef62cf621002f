package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/store/atomicfile"
)

// outputFile is the -o flag of a command that makes one file from a scene.
type outputFile struct {
	path, ext string
	alsoRead  []string // inputs besides the scene's
}

func (o *outputFile) register(cmd *cobra.Command, ext string) {
	o.ext = ext
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "the "+ext+" `file` to write")
	_ = cmd.MarkFlagRequired("output") // the flag exists
}

func (o *outputFile) checkEnding() error {
	if !hasEnding(o.path, o.ext) {
		return usagef("the output must be a %s file", o.ext)
	}
	return nil
}

// producer makes the content of a file from a scene.
type producer func(*pipeline.Result) ([]byte, error)

// write runs a scene in glTF's coordinates, and writes what produce returns for it.
func (o *outputFile) write(cmd *cobra.Command, flags *sceneFlags, scene string, produce producer) error {
	if err := o.checkEnding(); err != nil {
		return err
	}
	flags.choices.Coordinates = "gltf"
	r, diags, err := openScene(cmd, flags, scene)
	if err != nil {
		return err
	}
	defer r.Close()
	if err := showDiagnostics(cmd, diags); err != nil {
		return err
	}
	data, err := produce(r)
	if err != nil {
		return err
	}
	return o.save(cmd, data, append(r.Inputs(), o.alsoRead...))
}

// save writes the file, unless it is one of the inputs.
func (o *outputFile) save(cmd *cobra.Command, data []byte, inputs []string) error {
	if existing, err := os.Stat(o.path); err == nil {
		for _, input := range inputs {
			if info, err := os.Stat(input); err == nil && os.SameFile(info, existing) {
				return usagef("%s is an input; choose another output", o.path)
			}
		}
	}
	err := os.MkdirAll(filepath.Dir(o.path), 0o777)
	if err == nil {
		err = atomicfile.WriteBytes(o.path, data)
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %s", o.path, diag.Cause(err))
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s, %s\n", text.Safe(o.path), text.Bytes(int64(len(data))))
	return err
}
