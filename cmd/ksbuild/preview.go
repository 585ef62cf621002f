package main

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/tool/preview"
	"ksbuild/sceneconfig"
)

func newPreview() *cobra.Command {
	var flags sceneFlags
	var out outputFile
	var seconds float64
	var cut, agent string
	opts, size, by := preview.Options{View: "iso"}, "1280x800", "body"
	cmd := &cobra.Command{
		Use:   "preview SCENE -o FILE.png",
		Short: "Draw a picture of a scene's colliders",
		Long: `Preview draws the colliders that publish would write, coloured by type of body.
Triggers are translucent. Hitboxes, curves, spawn points and the ways that clips
take entities are drawn too. SCENE may also be a published NAME.scene.json.

--agent draws that agent's navigation mesh: the ground that it can reach from a
spawn, what is cut off, its links, and a pin on each problem.`,
		Example: `  ksbuild preview arena.gltf -o arena.png
  ksbuild preview arena.gltf --entity Props --by part --view top -o props.png
  ksbuild preview arena.gltf --time 1.5 --cut -o moment.png
  ksbuild preview arena.gltf --agent Player -o walkable.png`,
		Args: func(cmd *cobra.Command, args []string) error {
			_, scenes := takeHeight(cut, args)
			return cobra.ExactArgs(1)(cmd, scenes)
		},
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			cut, args = takeHeight(cut, args)
			if opts.Width, opts.Height, err = parseSize(size); err != nil {
				return err
			}
			if opts.Cut, err = parseCut(cut); err != nil {
				return err
			}
			if cmd.Flags().Changed("time") || opts.Clips != nil {
				opts.Time = &seconds
			}
			if !isFinite(seconds) {
				return usagef("--time must be a number of seconds")
			}
			opts.By = preview.Colouring(by)
			flags.needsNavigation = agent != ""
			draw := func(scene *sceneconfig.Scene, meshes []*route.Mesh) (_ []byte, err error) {
				if opts.Navigation, err = meshOf(agent, scene, meshes); err != nil {
					return nil, fmt.Errorf("%s: %w", args[0], err)
				}
				data, err := preview.PNG(scene, opts)
				if err != nil {
					return nil, fmt.Errorf("%s: %w", args[0], err)
				}
				return data, nil
			}
			if !strings.EqualFold(filepath.Ext(args[0]), ".json") {
				return out.write(cmd, &flags, args[0], func(r *pipeline.Result) ([]byte, error) { return draw(r.Published, r.Navigation) })
			}
			if !strings.EqualFold(filepath.Ext(out.path), out.ext) {
				return usagef("the output must be a %s file", out.ext)
			}
			scene, err := sceneconfig.Load(args[0])
			if err != nil {
				return err
			}
			var meshes []*route.Mesh
			if agent != "" {
				if meshes, err = route.LoadAll(args[0], scene); err != nil {
					return err
				}
			}
			data, err := draw(scene, meshes)
			if err != nil {
				return err
			}
			return out.save(cmd, data, args)
		},
	}
	out.register(cmd, ".png")
	cmd.Flags().StringVar(&size, "size", size, "the picture's size in pixels, as `WxH`")
	cmd.Flags().StringVar(&opts.Entity, "entity", "", "draw only what is at or below this `path`, unique name or ID")
	cmd.Flags().StringVar(&agent, "agent", "", "draw the navigation mesh of the agent with this `name`")
	choiceFlag(cmd, &opts.View, "view", "where to look from", "iso", "top", "front", "side")
	choiceFlag(cmd, &by, "by", "what gets a colour of its own", "body", "part", "surface")
	cmd.Flags().Float64Var(&seconds, "time", 0, "draw the scene this many `seconds` into its clips")
	cmd.Flags().StringArrayVar(&opts.Clips, "clip", nil, "play only the clip with this `name`; may be repeated")
	cmd.Flags().StringVar(&cut, "cut", "", "remove the roof, or all above a `height` in metres")
	cmd.Flags().Lookup("cut").NoOptDefVal = cutRoof
	flags.register(cmd)
	_ = cmd.Flags().MarkHidden("coordinates") // the picture is the same in both
	return cmd
}

// meshOf returns the navigation mesh of an agent, or nil for "".
func meshOf(agent string, scene *sceneconfig.Scene, meshes []*route.Mesh) (*route.Mesh, error) {
	if mesh := route.OfAgent(meshes, agent); mesh != nil || agent == "" {
		return mesh, nil
	}
	var names []string
	for _, mesh := range scene.NavMeshes {
		names = append(names, mesh.Agent)
	}
	if slices.Contains(names, agent) {
		return nil, fmt.Errorf("%s has no navigation mesh until the errors above are mended", agent)
	}
	return nil, fmt.Errorf("there is no agent %q; %s", agent, text.Suggest(agent, names, "declare it under `agents` in ksbuild.yaml"))
}

const cutRoof = "roof"

// takeHeight makes "--cut 2.5" mean "--cut=2.5". It returns the flag's value and the other arguments.
func takeHeight(cut string, args []string) (string, []string) {
	if cut != cutRoof || len(args) != 2 {
		return cut, args
	}
	for i, arg := range args {
		if _, err := strconv.ParseFloat(arg, 64); err == nil {
			return arg, []string{args[1-i]}
		}
	}
	return cut, args
}

func parseCut(cut string) (*preview.Cut, error) {
	switch cut {
	case "":
		return nil, nil
	case cutRoof:
		return &preview.Cut{}, nil
	}
	height, err := strconv.ParseFloat(cut, 64)
	if err != nil || !isFinite(height) {
		return nil, usagef("--cut takes a height in metres, such as --cut=2.5, or none to find the roof")
	}
	return &preview.Cut{AtHeight: true, Height: height}, nil
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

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
