package graph

import (
	"errors"

	"ksbuild/gltf"
	"ksbuild/internal/diag"
)

// Source is an open glTF file.
type Source struct {
	Path string
	*gltf.File
	// Serial tells the file from the others of its level.
	Serial uint32
	// BadTransforms has, by node, why a part of its transform was taken as missing.
	BadTransforms map[int32][]error

	instances map[int32][]gltf.Instance // by node

	animations animations
}

// NewSource wraps an open file.
func NewSource(path string, file *gltf.File, serial uint32) *Source {
	return &Source{Path: path, File: file, Serial: serial, instances: map[int32][]gltf.Instance{}}
}

// Report adds the errors of the gltf package to diags.
func Report(path string, err error, entity string, diags *diag.List) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, err := range joined.Unwrap() {
			Report(path, err, entity, diags)
		}
		return
	}
	e, ok := errors.AsType[*gltf.Error](err)
	if !ok {
		e = &gltf.Error{Message: err.Error()}
	}
	code := diag.Lookup(e.Code)
	if code == nil {
		code = diag.BadGLTF
	}
	d := diags.Add(code, diag.Place{File: path, Line: e.Line, Column: e.Column, Pointer: e.Pointer}, "%s", e.Message).On(entity)
	if e.Pointer == "" { // it is about the whole file, and is shown once
		d.Entity = ""
	}
	if e.Hint != "" {
		d.Hint = e.Hint
	}
}
