package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/jsonschema"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/store/atomicfile"
)

func newSchema() *cobra.Command {
	var projectFile, dir string
	kinds := []string{"project", "sidecar", "scene", "client"}
	cmd := &cobra.Command{
		Use:   "schema [project|sidecar|scene|client]",
		Short: "Print JSON Schemas, for completion in editors",
		Long: `Schema prints the JSON Schema of ksbuild.yaml (the default), of a sidecar, of a
published scene or of its client's file. The first two include the project's
scripts and enums, so write them again when those change.`,
		Example:   "  ksbuild schema sidecar\n  ksbuild schema -o schemas",
		ValidArgs: kinds,
		Args:      atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 && dir != "":
				args = kinds
			case len(args) == 0:
				args = kinds[:1]
			case !slices.Contains(kinds, args[0]):
				return usagef("there is no schema %q; %s", args[0], text.Suggest(args[0], kinds, ""))
			}
			return writeSchemas(cmd, args, projectFile, dir)
		},
	}
	cmd.Flags().StringVar(&projectFile, "project", "", "the project `file` (default: the nearest ksbuild.yaml)")
	cmd.Flags().StringVarP(&dir, "output", "o", "",
		"write KIND.schema.json to this `folder`; all four unless one is named")
	return cmd
}

func writeSchemas(cmd *cobra.Command, kinds []string, projectFile, dir string) error {
	if projectFile == "" {
		projectFile = project.Find(".")
	}
	var declared keys.Declared
	hasSettings := kinds[0] == "project" || kinds[0] == "sidecar"
	if projectFile != "" && hasSettings {
		var diags diag.List
		declared = project.Load(projectFile, &diags).Scripts.Declared
		if diags.Fails(false) { // a schema made from half of the declarations would refuse good files
			return showDiagnostics(cmd, diags)
		}
	}
	for _, kind := range kinds {
		var schema jsonschema.Schema
		switch kind {
		case "project":
			schema = jsonschema.Settings(keys.Project, declared)
		case "sidecar":
			schema = jsonschema.Settings(keys.Sidecar, declared)
		case "client":
			schema = jsonschema.Client()
		default:
			schema = jsonschema.Scene()
		}
		if dir == "" {
			return report.JSON(cmd.OutOrStdout(), schema)
		}
		if err := saveSchema(filepath.Join(dir, kind+".schema.json"), schema); err != nil {
			return err
		}
		fmt.Fprintln(cmd.OutOrStdout(), "Wrote", report.Plain(filepath.Join(dir, kind+".schema.json")))
	}
	return nil
}

func saveSchema(file string, schema jsonschema.Schema) error {
	var data bytes.Buffer
	if err := report.JSON(&data, schema); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return atomicfile.WriteBytes(file, data.Bytes())
}
