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
ID locks without conflicts. It keeps what is there already.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := append(args, ".")[0]
			if err := os.MkdirAll(dir, 0o777); err != nil {
				return err
			}
			err := addTo(cmd.OutOrStdout(), filepath.Join(dir, project.FileName), func(old []byte) []byte {
				if old != nil {
					return nil
				}
				return starter
			})
			if err != nil {
				return err
			}
			return addTo(cmd.OutOrStdout(), filepath.Join(dir, ".gitattributes"), attributeLine)
		},
	}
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
