package main

import (
	"fmt"
	"math"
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

type previewCommand struct {
	flags   sceneFlags
	out     outputFile
	picture preview.Options

	size, cut, by, agent string
	seconds              float64
}

func newPreview() *cobra.Command {
	p := previewCommand{picture: preview.Options{View: "iso"}, size: "1280x800", by: "body"}
	cmd := &cobra.Command{
		Use:   "preview [SCENE] -o FILE.png",
		Short: "Draw a picture of a scene's colliders",
		Long: `Preview draws the colliders that publish would write, coloured by type of body.
Triggers are translucent. Hitboxes, curves, spawn points and the ways that clips
take entities are drawn too. SCENE may also be a published NAME.scene.json.

--agent draws that agent's navigation mesh: the ground that it can reach from a
spawn, what is cut off, its links, and a pin on each problem.`,
		Example: examples(
			"ksbuild preview arena.gltf -o arena.png",
			"ksbuild preview arena.gltf --entity Props --by part --view top -o props.png",
			"ksbuild preview arena.gltf --time 1.5 --cut -o moment.png",
			"ksbuild preview arena.gltf --agent Player -o walkable.png"),
		Args: func(cmd *cobra.Command, args []string) error {
			_, scenes := takeHeight(p.cut, args)
			return atMost(1)(cmd, scenes)
		},
		RunE: p.run,
	}
	p.out.register(cmd, ".png")
	flags := cmd.Flags()
	flags.StringVar(&p.size, "size", p.size, "the picture's size in pixels, as `WxH`")
	flags.StringVar(&p.picture.Entity, "entity", "", "draw only what is at or below this `path`, unique name or ID")
	flags.StringVar(&p.agent, "agent", "", "draw the navigation mesh of the agent with this `name`")
	choiceFlag(cmd, &p.picture.View, "view", "where to look from", "iso", "top", "front", "side")
	choiceFlag(cmd, &p.by, "by", "what gets a colour of its own", "body", "part", "surface")
	flags.Float64Var(&p.seconds, "time", 0, "draw the scene this many `seconds` into its clips")
	flags.StringArrayVar(&p.picture.Clips, "clip", nil, "play only the clip with this `name`; may be repeated")
	flags.StringVar(&p.cut, "cut", "", "remove the roof, or all above a `height` in metres")
	flags.Lookup("cut").NoOptDefVal = cutRoof
	p.flags.register(cmd)
	_ = flags.MarkHidden("coordinates") // the picture is the same in both
	return cmd
}

func (p *previewCommand) run(cmd *cobra.Command, args []string) error {
	p.cut, args = takeHeight(p.cut, args)
	if err := p.readFlags(cmd); err != nil {
		return err
	}
	path, err := anySceneOf(cmd, args, p.flags.choices.Project)
	if err != nil {
		return err
	}
	if isPublished(path) {
		return p.drawPublished(cmd, path)
	}
	p.flags.needsNavigation = p.agent != ""
	return p.out.write(cmd, &p.flags, path, func(r *pipeline.Result) ([]byte, error) {
		return p.draw(path, r.Published, r.Navigation)
	})
}

// readFlags completes the picture's options.
func (p *previewCommand) readFlags(cmd *cobra.Command) (err error) {
	p.picture.Width, p.picture.Height, err = parseSize(p.size)
	if err != nil {
		return err
	}
	p.picture.Cut, err = parseCut(p.cut)
	if err != nil {
		return err
	}
	if !isFinite(p.seconds) {
		return usagef("--time must be a number of seconds")
	}
	if cmd.Flags().Changed("time") || p.picture.Clips != nil {
		p.picture.Time = &p.seconds
	}
	p.picture.By = preview.Colouring(p.by)
	return nil
}

func (p *previewCommand) drawPublished(cmd *cobra.Command, path string) error {
	if err := p.out.checkEnding(); err != nil {
		return err
	}
	scene, err := sceneconfig.Load(path)
	if err != nil {
		return err
	}
	var meshes []*route.Mesh
	if p.agent != "" {
		meshes, err = route.LoadAll(path, scene)
		if err != nil {
			return err
		}
	}
	data, err := p.draw(path, scene, meshes)
	if err != nil {
		return err
	}
	return p.out.save(cmd, data, []string{path})
}

func (p *previewCommand) draw(path string, scene *sceneconfig.Scene, meshes []*route.Mesh) ([]byte, error) {
	mesh, err := meshOf(p.agent, scene, meshes)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	p.picture.Navigation = mesh
	data, err := preview.PNG(scene, p.picture)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return data, nil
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
	fix := text.Suggest(agent, names, "declare it under `agents` in ksbuild.yaml")
	return nil, fmt.Errorf("there is no agent %q; %s", agent, fix)
}

const cutRoof = "roof"

// takeHeight makes "--cut 2.5" mean "--cut=2.5". It returns the flag's value and the other arguments.
func takeHeight(cut string, args []string) (string, []string) {
	if cut != cutRoof {
		return cut, args
	}
	for i, arg := range args {
		if _, err := strconv.ParseFloat(arg, 64); err == nil {
			return arg, slices.Concat(args[:i], args[i+1:])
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
