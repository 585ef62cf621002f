package main

import (
	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/tool/export"
	"ksbuild/internal/tool/redact"
)

func newExport() *cobra.Command {
	var flags sceneFlags
	var out outputFile
	var visible, client bool
	cmd := &cobra.Command{
		Use:   "export [SCENE] -o FILE.glb",
		Short: "Write a scene's physics as glTF, or its file for clients",
		Long: `Export writes the entities, colliders and joints that publish would, as a .glb with
KHR_physics_rigid_bodies. With --visible each collider also has a mesh, coloured by
its type of body, to look at in Blender or any glTF viewer.

With --client it writes the scene's own file instead, without server-only nodes,
server-only colliders and script values that are not shared.`,
		Example: "  ksbuild export arena.gltf --visible -o colliders.glb\n" +
			"  ksbuild export arena.gltf --client -o public/arena.glb",
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			scene, err := sceneOf(cmd, args, flags.choices.Project)
			if err != nil {
				return err
			}
			produce := func(r *pipeline.Result) ([]byte, error) { return export.GLB(r.Published, visible) }
			if client {
				flags.needsImages = true
				produce = func(r *pipeline.Result) ([]byte, error) { return forClients(cmd, r, &out) }
			}
			return out.write(cmd, &flags, scene, produce)
		},
	}
	out.register(cmd, ".glb")
	cmd.Flags().BoolVar(&visible, "visible", false, "give each collider a visible mesh")
	cmd.Flags().BoolVar(&client, "client", false, "write the source file without what only the server may know")
	markExclusive(cmd, "visible", "client")
	flags.register(cmd)
	_ = cmd.Flags().MarkHidden("coordinates") // glTF has its own
	return cmd
}

func forClients(cmd *cobra.Command, r *pipeline.Result, out *outputFile) ([]byte, error) {
	var diags diag.List
	result, err := redact.Run(r, &diags)
	if err != nil {
		return nil, err
	}
	out.alsoRead = result.Images
	return result.GLB, showDiagnostics(cmd, r.Level.Authored.Silence(diags))
}
