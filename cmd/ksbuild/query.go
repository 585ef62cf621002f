package main

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/sceneconfig"
)

// match is an entity that a query found.
type match struct {
	ID         uint32   `json:"id"`
	Name       string   `json:"name"`
	Path       string   `json:"path"`
	Components []string `json:"components"`
	Joined     bool     `json:"joined,omitempty"` // it is a piece of joined scenery
}

func newQuery() *cobra.Command {
	format := "text"
	var with, without []string
	cmd := &cobra.Command{
		Use:   "query [NAME.scene.json]",
		Short: "List the entities of a published scene by their components",
		Long: `Query lists the ID, path and components of each entity that has every --with
component and no --without one, in the order of their paths.

The components are static, kinematic, dynamic, character, body (any but static),
collider, trigger, joint, network, prefab, gravity, parent, and each script type.
A script counts as its base types too. Pieces of joined scenery are marked.

Without a file, it reads what publish last wrote for the project's only scene.`,
		Example: examples(
			"ksbuild query --with trigger",
			"ksbuild query build/arena.scene.json --with dynamic --without Breakable"),
		Args: atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := publishedSceneOf(cmd, args)
			if err != nil {
				return err
			}
			return queryScene(cmd, file, with, without, format)
		},
	}
	cmd.Flags().StringSliceVar(&with, "with", nil, "a `component` that entities must have; repeat it, or use commas")
	cmd.Flags().StringSliceVar(&without, "without", nil, "a `component` that they must not have")
	choiceFlag(cmd, &format, "format", "the form of the list", "text", "json")
	return cmd
}

func queryScene(cmd *cobra.Command, file string, with, without []string, format string) error {
	var diags diag.List
	matches := []match{}
	if scene := loadPublished(file, &diags); scene != nil {
		query, err := scene.Query(with, without)
		if err != nil {
			return usagef("%s", report.Plain(err.Error()))
		}
		matches = appendMatches(matches, query)
	}
	var err error
	switch {
	case format == "json":
		err = report.JSON(cmd.OutOrStdout(), struct {
			Diagnostics []report.Entry `json:"diagnostics"`
			OK          bool           `json:"ok"`
			Count       int            `json:"count"`
			Entities    []match        `json:"entities"`
		}{report.Entries(diags), diags == nil, len(matches), matches})
	case diags != nil:
		err = showDiagnostics(cmd, diags)
	default:
		err = showMatches(cmd.OutOrStdout(), matches)
	}
	if err == nil && diags != nil {
		return errReported
	}
	return err
}

func appendMatches(matches []match, query *sceneconfig.Query) []match {
	for chunk := range query.Chunks() {
		for _, e := range chunk.Entities {
			matches = append(matches, match{e.ID, e.Name, e.Path, chunk.Archetype.Components, e.Joined})
		}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.ID, b.ID))
	})
	return matches
}

func showMatches(out io.Writer, matches []match) error {
	w := bufio.NewWriter(out)
	for _, m := range matches {
		fmt.Fprintf(w, "%10d  %s  (%s)", m.ID, report.Plain(m.Path), report.Plain(strings.Join(m.Components, ", ")))
		if m.Joined {
			fmt.Fprint(w, "  in joined scenery")
		}
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, text.Count(len(matches), "result"))
	return w.Flush()
}
