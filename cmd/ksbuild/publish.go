package main

import (
	"github.com/spf13/cobra"
)

func newPublish() *cobra.Command {
	var flags sceneFlags
	var watching bool
	format := "text"
	cmd := &cobra.Command{
		Use:   "publish [SCENE...]",
		Short: "Turn scenes into the files that a server loads",
		Long: `Publish writes NAME.scene.json and its geometry, and records the entity IDs in
NAME.ks.lock beside the scene. Commit that lock.

A SCENE is a .gltf or .glb file, a folder or a glob. With none, the scenes are
those that ksbuild.yaml lists, and the output of scenes that are gone is removed.
If it lists none, the only scene that is found is published.
A scene with errors changes nothing.`,
		Example:    "  ksbuild publish levels/arena.glb\n  ksbuild publish --locked --strict -o server/scenes",
		SuggestFor: []string{"build", "bake", "cook", "compile", "watch"},
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.forPublish()
			if err != nil {
				return err
			}
			opts.Scenes = args
			if watching {
				return watchScenes(cmd, opts, format)
			}
			return runScenes(cmd, opts, format)
		},
	}
	cmd.Flags().StringVarP(&flags.choices.Output, "output", "o", "",
		"the `folder` to publish to (default: the project's output, or ./build)")
	cmd.Flags().BoolVarP(&watching, "watch", "w", false, "publish again whenever an input changes, until Ctrl-C")
	cmd.Flags().StringVar(&flags.choices.Depfile, "depfile", "",
		"list each scene's inputs in this `file`, for Make or Ninja")
	markExclusive(cmd, "watch", "depfile")
	flags.register(cmd)
	flags.registerGates(cmd)
	choiceFlag(cmd, &format, "format", "how to report", "text", "json")
	return cmd
}
