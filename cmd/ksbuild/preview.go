package main

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/tool/preview"
	"ksbuild/sceneconfig"
)

func newPreview() *cobra.Command {
	var flags sceneFlags
	var out outputFile
	opts, size, by := preview.Options{View: "iso"}, "1280x800", "body"
	cmd := &cobra.Command{
		Use:   "preview SCENE -o FILE.png",
		Short: "Draw a picture of a scene's colliders",
		Long: `Preview draws the colliders that publish would write, coloured by type of body.
Triggers are translucent. SCENE may also be a published NAME.scene.json.`,
		Example: "  ksbuild preview arena.gltf -o arena.png\n  ksbuild preview arena.gltf --entity Props --by part --view top -o props.png",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if opts.Width, opts.Height, err = parseSize(size); err != nil {
				return err
			}
			opts.By = preview.Colouring(by)
			draw := func(scene *sceneconfig.Scene) ([]byte, error) {
				data, err := preview.PNG(scene, opts)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", args[0], err)
				}
				return data, nil
			}
			if !strings.EqualFold(filepath.Ext(args[0]), ".json") {
				return out.write(cmd, &flags, args[0], func(r *pipeline.Result) ([]byte, error) { return draw(r.Published) })
			}
			if !strings.EqualFold(filepath.Ext(out.path), out.ext) {
				return usagef("the output must be a %s file", out.ext)
			}
			scene, err := sceneconfig.Load(args[0])
			if err != nil {
				return err
			}
			data, err := draw(scene)
			if err != nil {
				return err
			}
			return out.save(cmd, data, args)
		},
	}
	out.register(cmd, ".png")
	cmd.Flags().StringVar(&size, "size", size, "the picture's size in pixels, as `WxH`")
	cmd.Flags().StringVar(&opts.Entity, "entity", "", "draw only what is at or below this `path`, unique name or ID")
	choiceFlag(cmd, &opts.View, "view", "where to look from", "iso", "top", "front", "side")
	choiceFlag(cmd, &by, "by", "what gets a colour of its own", "body", "part", "surface")
	flags.register(cmd)
	_ = cmd.Flags().MarkHidden("coordinates") // the picture is the same in both
	return cmd
}

func parseSize(size string) (w, h int, err error) {
	const least, most = 128, 4096
	across, down, _ := strings.Cut(strings.ToLower(size), "x")
	w, _ = strconv.Atoi(across) // what is not a number is out of range
	h, _ = strconv.Atoi(down)
	if min(w, h) < least || max(w, h) > most {
		return 0, 0, usagef("--size must be like 1280x800, each side from %d to %d", least, most)
	}
	return w, h, nil
}
