// Package blender holds the source of the Blender add-on, for the ksbuild command to write out and run.
package blender

import "embed"

// Files has the add-on's folder, ksbuild_blender. Its content is no part of the API.
//
//go:embed ksbuild_blender/*.py
var Files embed.FS
