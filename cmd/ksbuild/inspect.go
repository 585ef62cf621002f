package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/tool/edit"
	"ksbuild/sceneconfig"
)

func newInspect() *cobra.Command {
	var flags sceneFlags
	var dir, format string
	cmd := &cobra.Command{
		Use:   "inspect [SCENE]",
		Short: "Show and edit a scene's settings in the terminal",
		Long: `Inspect opens the inspector; press ? for its keys. Edits are saved to the sidecar,
and the glTF is never touched. A published NAME.scene.json opens read-only.
Without a terminal, or with --format, it prints the entities instead.`,
		Example:    examples("ksbuild inspect", "ksbuild inspect levels/arena.glb"),
		Args:       atMost(1),
		SuggestFor: []string{"edit", "open", "list"},
		RunE: func(cmd *cobra.Command, args []string) error {
			opts, err := flags.forPipeline()
			if err != nil {
				return err
			}
			path, err := sceneOf(cmd, args, flags.choices.Project)
			if err != nil {
				return err
			}
			var scene *sceneconfig.Scene
			var session *edit.Session
			var problems diag.List
			if isPublished(path) {
				if scene, err = sceneconfig.Load(path); err != nil {
					return err
				}
			} else {
				defer finishRemote(cmd, opts, path)
				session = edit.Open(cmd.Context(), path, flags.choices.Project, opts)
				defer func() { session.Close() }()
				scene, problems = session.Published, session.Problems()
			}
			hasTerminal := isTerminal(os.Stdin) && isTerminal(cmd.OutOrStdout())
			if hasTerminal && format == "" && isFile(path) {
				return runInspector(cmd.Context(), path, dir, session, scene)
			}
			return listEntities(cmd, scene, problems, format)
		},
	}
	cmd.Flags().StringVarP(&dir, "output", "o", "", "the `folder` to publish to (default: the project's output, or ./build)")
	choiceFlag(cmd, &format, "format", "print the entities instead", "text", "json")
	flags.register(cmd)
	return cmd
}

type listedEntity struct {
	ID        uint32               `json:"id"`
	Path      string               `json:"path"`
	Body      sceneconfig.BodyType `json:"body"`
	Position  [3]float32           `json:"position"`
	Colliders []string             `json:"colliders"`
	Scripts   []sceneconfig.Script `json:"scripts"`
}

// listEntities prints a scene, which may be nil, by path.
func listEntities(cmd *cobra.Command, scene *sceneconfig.Scene, problems diag.List, format string) error {
	entities := []listedEntity{}
	for i := 0; scene != nil && i < len(scene.Entities); i++ {
		e := &scene.Entities[i]
		listed := listedEntity{e.ID, e.Path, e.BodyType(), e.Position, []string{}, append([]sceneconfig.Script{}, e.Scripts...)}
		for _, c := range e.Colliders {
			listed.Colliders = append(listed.Colliders, string(scene.Shapes[c.Shape].Type))
		}
		entities = append(entities, listed)
	}
	slices.SortFunc(entities, func(a, b listedEntity) int { return strings.Compare(a.Path, b.Path) })
	if format == "json" {
		err := report.JSON(cmd.OutOrStdout(), map[string]any{"diagnostics": report.Entries(problems), "entities": entities})
		if err == nil && problems.Fails(false) {
			return errReported
		}
		return err
	}
	// The path comes last, where its width cannot upset the columns.
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tBODY\tCOLLIDERS\tSCRIPTS\tPATH")
	for _, e := range entities {
		var scripts []string
		for _, s := range e.Scripts {
			scripts = append(scripts, s.Type)
		}
		colliders := strings.Join(e.Colliders, ",")
		if len(e.Colliders) > 3 {
			colliders = text.Count(len(e.Colliders), "part")
		}
		fmt.Fprintf(table, "%d\t%s\t%s\t%s\t%s\n", e.ID, report.Plain(string(e.Body)), report.Plain(cmp.Or(colliders, "-")), report.Plain(cmp.Or(strings.Join(scripts, ","), "-")), report.Plain(e.Path))
	}
	return cmp.Or(table.Flush(), showDiagnostics(cmd, problems))
}
