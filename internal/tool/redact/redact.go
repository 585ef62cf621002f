// Package redact writes a level's glTF file without what only the server may know.
//
// What goes is replaced by a blank, so that every index stays as it was. The client's file names nodes by
// index, and extensions that this package does not know may name anything.
package redact

import (
	"errors"
	"fmt"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/tool/glb"
)

// Result is a file for clients.
type Result struct {
	GLB []byte
	// Images are the files that were read besides the level's inputs.
	Images []string
}

// document is a glTF file that is being redacted.
type document struct {
	root   object
	source *graph.Source
	// cut is what has been taken out. All that only it refers to goes too.
	cut []item
}

// Run redacts the file that a run was asked for: the level's, or that of a part.
func Run(r *pipeline.Result, diags *diag.List) (*Result, error) {
	source := r.Subject().Own.Source
	result, err := run(r, source, diags)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", source.Path, err)
	}
	return result, nil
}

func run(r *pipeline.Result, source *graph.Source, diags *diag.List) (*Result, error) {
	root, isObject := decode(source.JSON()).(object)
	if !isObject || len(list(root["nodes"])) != len(source.Nodes) {
		return nil, errors.New("its JSON does not follow the standard; export the scene again")
	}
	declared := r.Project.Scripts.Declared
	secrets, err := findSecrets(r, source)
	if err != nil {
		return nil, err
	}
	d := &document{root: root, source: source}
	for i, node := range objects(root["nodes"]) {
		d.cutPhysics(node, &secrets[i], secrets)
		filter := extrasFilter{declared: declared, node: &secrets[i]}
		filter.apply(node)
	}
	filter := extrasFilter{declared: declared, node: &nodeSecrets{}}
	filter.applyBesideNodes(root)

	gone := d.cutNodes(secrets)
	d.cutChannels(d.unused(gone))
	gone = d.unused(gone)
	bin, images, err := d.repack(gone, diags)
	if err != nil {
		return nil, err
	}
	d.blank(gone)

	file, err := glb.PackExport(root, bin)
	if err != nil {
		return nil, err
	}
	if int64(len(file)) > mostBytes {
		return nil, errTooLarge
	}
	return &Result{GLB: file, Images: images}, nil
}
