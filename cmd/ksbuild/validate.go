package main

import (
	"github.com/spf13/cobra"
)

func newValidate() *cobra.Command {
	var flags sceneFlags
	format := "text"
	cmd := &cobra.Command{
		Use:   "validate [SCENE|FOLDER...]",
		Short: "Check scenes without writing anything",
		Long: `Validate does all that publish does, except writing. It takes files, folders and
globs. With none, it checks the scenes that ksbuild.yaml lists.`,
		Example: examples(
			"ksbuild validate levels",
			"ksbuild validate --locked --strict --format github",
			"ksbuild validate --format sarif > ksbuild.sarif"),
		SuggestFor: []string{"check", "lint", "verify"},
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.forPublish()
			if err != nil {
				return err
			}
			opts.Scenes = args
			opts.Validate = true
			return runScenes(cmd, opts, format)
		},
	}
	flags.register(cmd)
	flags.registerGates(cmd)
	choiceFlag(cmd, &format, "format", "how to report", "text", "json", "sarif", "github", "junit")
	return cmd
}
