package main

import (
	"github.com/spf13/cobra"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/tool/export"
)

func newExport() *cobra.Command {
	var flags sceneFlags
	var out outputFile
	var visible bool
	cmd := &cobra.Command{
		Use:   "export SCENE -o FILE.glb",
		Short: "Write a scene's physics as glTF",
		Long: `Export writes the entities, colliders and joints that publish would, as a .glb with
KHR_physics_rigid_bodies. With --visible each collider also has a mesh, coloured by
its type of body, to look at in Blender or any glTF viewer.`,
		Example: "  ksbuild export arena.gltf --visible -o colliders.glb",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return out.write(cmd, &flags, args[0], func(r *pipeline.Result) ([]byte, error) { return export.GLB(r.Published, visible) })
		},
	}
	out.register(cmd, ".glb")
	cmd.Flags().BoolVar(&visible, "visible", false, "give each collider a visible mesh")
	flags.register(cmd)
	_ = cmd.Flags().MarkHidden("coordinates") // glTF has its own
	return cmd
}
