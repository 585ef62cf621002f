// Package blend turns .blend files into glTF by running an installed Blender, and packs the add-on.
package blend

import (
	"archive/zip"
	"bytes"
	"errors"
	"path/filepath"
	"strings"

	"ksbuild/blender"
)

// Is reports whether a file's name is that of a .blend file.
func Is(file string) bool { return strings.EqualFold(filepath.Ext(file), ".blend") }

// AddOn returns the zip file that Blender installs.
func AddOn() ([]byte, error) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	err := errors.Join(archive.AddFS(blender.Files), archive.Close())
	return data.Bytes(), err
}
