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
			path, err := anySceneOf(cmd, args, flags.choices.Project)
			if err != nil {
				return err
			}
			var scene *sceneconfig.Scene
			var session *edit.Session
			var problems diag.List
			if isPublished(path) {
				scene, err = sceneconfig.Load(path)
				if err != nil {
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
	cmd.Flags().StringVarP(&dir, "output", "o", "",
		"the `folder` to publish to (default: the project's output, or ./build)")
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

	isJoined bool // its faces are in another entity's collider
}

// listEntities prints a scene, which may be nil, by path.
func listEntities(cmd *cobra.Command, scene *sceneconfig.Scene, problems diag.List, format string) error {
	entities := []listedEntity{}
	for i := 0; scene != nil && i < len(scene.Entities); i++ {
		entities = append(entities, newListedEntity(scene, &scene.Entities[i]))
	}
	slices.SortFunc(entities, func(a, b listedEntity) int { return strings.Compare(a.Path, b.Path) })
	if format == "json" {
		listing := map[string]any{"diagnostics": report.Entries(problems), "entities": entities}
		err := report.JSON(cmd.OutOrStdout(), listing)
		if err == nil && problems.Fails(false) {
			return errReported
		}
		return err
	}
	// The path comes last, where its width cannot upset the columns.
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tBODY\tCOLLIDERS\tSCRIPTS\tPATH")
	for _, e := range entities {
		fmt.Fprint(table, e.ID)
		for _, cell := range []string{string(e.Body), e.colliderCell(), e.scriptCell(), e.Path} {
			fmt.Fprint(table, "\t", report.Plain(cell))
		}
		fmt.Fprintln(table)
	}
	return cmp.Or(table.Flush(), showDiagnostics(cmd, problems))
}

func newListedEntity(scene *sceneconfig.Scene, e *sceneconfig.Entity) listedEntity {
	listed := listedEntity{
		ID:        e.ID,
		Path:      e.Path,
		Body:      e.BodyType(),
		Position:  e.Position,
		Colliders: []string{},
		Scripts:   append([]sceneconfig.Script{}, e.Scripts...),
		isJoined:  e.Joined,
	}
	for _, c := range e.Colliders {
		listed.Colliders = append(listed.Colliders, string(scene.Shapes[c.Shape].Type))
	}
	return listed
}

func (e *listedEntity) colliderCell() string {
	const mostListed = 3
	switch {
	case len(e.Colliders) > mostListed:
		return text.Count(len(e.Colliders), "part")
	case len(e.Colliders) > 0:
		return strings.Join(e.Colliders, ",")
	case e.isJoined:
		return "joined"
	}
	return "-"
}

func (e *listedEntity) scriptCell() string {
	var types []string
	for _, script := range e.Scripts {
		types = append(types, script.Type)
	}
	return cmp.Or(strings.Join(types, ","), "-")
}
