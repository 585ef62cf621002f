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
	"ksbuild/internal/tool/scenediff"
)

func newDiff() *cobra.Command {
	format := "text"
	var failOn []string
	cmd := &cobra.Command{
		Use:   "diff OLD.scene.json NEW.scene.json",
		Short: "Compare two published scenes, and find what breaks old clients",
		Long: `Diff lists what was added, removed, renamed, moved and changed, by entity ID,
and marks the changes that break clients built for OLD. Each scene needs its
geometry file beside it.

--fail-on collision fails on breaking changes, and also on those to what clients
predict against, such as a wall that has moved.

Where the project has agents, diff also lists the routes from a spawn to another
marker that broke, or grew by over a quarter and 5 m. --fail-on routes fails on
those. The flag may be given several times.`,
		Example: "  ksbuild diff released/arena.scene.json build/arena.scene.json --fail-on breaking",
		Args:    takes(2, 2, "name the old and the new scene, or their folders"),
		RunE:    func(cmd *cobra.Command, args []string) error { return diffScenes(cmd, args, format, failOn) },
	}
	choiceFlag(cmd, &format, "format", "the form of the report", "text", "json")
	choicesFlag(cmd, &failOn, "fail-on", "exit with 1 on such changes", "breaking", "collision", "routes", "any")
	return cmd
}

func diffScenes(cmd *cobra.Command, files []string, format string, failOn []string) error {
	var diags diag.List
	before, after := loadPublished(files[0], &diags), loadPublished(files[1], &diags)
	changes, breaking, collision := []scenediff.Change{}, 0, 0
	var routes []scenediff.Change
	if diags == nil {
		routes = scenediff.Routes(loadNavMeshes(files[0], before, &diags), loadNavMeshes(files[1], after, &diags))
		changes = append(scenediff.Compare(before, after), routes...)
	}
	for _, c := range changes {
		if c.Breaking != nil {
			breaking++
		}
		if c.Collision != nil {
			collision++
		}
	}
	failures := map[string]int{"breaking": breaking, "collision": breaking + collision, "routes": len(routes), "any": len(changes)}
	failed := diags != nil || slices.ContainsFunc(failOn, func(kind string) bool { return failures[kind] > 0 })
	withCollision := slices.Contains(failOn, "collision")
	totals := fmt.Sprintf("%s, %d breaking", text.Count(len(changes), "change"), breaking)
	if withCollision {
		totals += fmt.Sprintf(", %d to collision", collision)
	}
	if routes != nil {
		totals += ", " + text.Count(len(routes), "worse route")
	}
	var err error
	switch {
	case format == "json":
		err = report.JSON(cmd.OutOrStdout(), struct {
			Diagnostics []report.Entry     `json:"diagnostics"`
			OK          bool               `json:"ok"`
			Breaking    int                `json:"breaking"`
			Collision   int                `json:"collision"`
			Changes     []scenediff.Change `json:"changes"`
		}{report.Entries(diags), !failed, breaking, collision, changes})
	case diags != nil:
		err = showDiagnostics(cmd, diags)
	default:
		err = showChanges(cmd.OutOrStdout(), changes, totals, withCollision)
	}
	if err == nil && failed {
		return errReported
	}
	return err
}

func showChanges(out io.Writer, changes []scenediff.Change, totals string, withCollision bool) error {
	w := bufio.NewWriter(out)
	for _, c := range changes {
		subject := c.Kind + " " + c.Name
		if c.ID != 0 {
			subject += fmt.Sprintf(" (ID %d)", c.ID)
		}
		if c.Prefab != "" {
			subject += " in " + c.Prefab
		}
		fmt.Fprintf(w, "%s: %s\n", report.Plain(subject), strings.Join(c.Actions, ", "))
		for _, v := range c.Values {
			// The bar keeps a name from a scene away from the start of a line, where CI systems read commands.
			fmt.Fprintf(w, "  | %s\n", report.Plain(v.Key+": "+cmp.Or(v.Old, "(none)")+" -> "+cmp.Or(v.New, "(none)")))
		}
		for _, why := range c.Breaking {
			fmt.Fprintf(w, "  BREAKING: %s\n", report.Plain(why))
		}
		if withCollision && c.Collision != nil {
			fmt.Fprintf(w, "  COLLISION: %s\n", strings.Join(c.Collision, "; "))
		}
	}
	if len(changes) == 0 {
		fmt.Fprintln(w, "No changes")
	} else {
		fmt.Fprintln(w, totals)
	}
	return w.Flush()
}
