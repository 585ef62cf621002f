package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"ksbuild/internal/blend"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/tool/form"
	"ksbuild/internal/tool/overlay"
	"ksbuild/sceneconfig"
)

func newBlender() *cobra.Command {
	var out outputFile
	cmd := &cobra.Command{
		Use:   "blender -o FILE.zip",
		Short: "Write the add-on for Blender",
		Long: `Blender writes the add-on, for Blender 3.4 and later. Install it under Edit >
Preferences > Add-ons. It gives panels for every setting, a button that
publishes, and an overlay of the colliders.`,
		Example: "  ksbuild blender -o ksbuild_blender.zip",
		Args:    atMost(0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := out.checkEnding(); err != nil {
				return err
			}
			archive, err := blend.AddOn()
			if err != nil {
				return err
			}
			return out.save(cmd, archive, nil)
		},
	}
	out.register(cmd, ".zip")
	cmd.AddCommand(newBlenderForm(), newBlenderOverlay())
	return cmd
}

// The add-on runs the two commands below. An installed one may be older than the program, so they only gain keys.

func newBlenderForm() *cobra.Command {
	var flags sceneFlags
	cmd := &cobra.Command{
		Use:     "form SCENE",
		Short:   "Answer the add-on's question about the settings of some objects",
		Hidden:  true,
		Example: examples("ksbuild blender form level.glb < question.json"),
		Args:    takes(1, 1, "name the scene"),
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.forPipeline()
			if err != nil {
				return err
			}
			var question form.Question
			if err := json.NewDecoder(cmd.InOrStdin()).Decode(&question); err != nil {
				return fmt.Errorf("cannot read the question: %w", err)
			}
			answer, err := form.Ask(cmd.Context(), args[0], &question, opts)
			if err != nil {
				return err
			}
			return json.NewEncoder(cmd.OutOrStdout()).Encode(answer)
		},
	}
	flags.register(cmd)
	return cmd
}

func newBlenderOverlay() *cobra.Command {
	var agent string
	cmd := &cobra.Command{
		Use:     "overlay NAME.scene.json",
		Short:   "Write what the add-on draws of a published scene",
		Hidden:  true,
		Example: examples("ksbuild blender overlay build/level.scene.json"),
		Args:    takes(1, 1, "name the published scene"),
		RunE: func(cmd *cobra.Command, args []string) error {
			scene, err := sceneconfig.Load(args[0])
			if err != nil {
				return err
			}
			meshes, err := route.LoadAll(args[0], scene)
			if err != nil {
				return err
			}
			navigation := route.OfAgent(meshes, agent)
			if navigation == nil && meshes != nil { // the one that was chosen in Blender may be gone from the project
				navigation = meshes[0]
			}
			return overlay.Write(cmd.OutOrStdout(), scene, navigation)
		},
	}
	cmd.Flags().StringVar(&agent, "agent", "",
		"the `name` of the agent whose navigation mesh is drawn; without it, the first")
	return cmd
}
