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

type diffCommand struct {
	format string
	failOn []string

	diags   diag.List
	changes []scenediff.Change
	// The counts of the changes that break clients, that change collision, and that are worse routes.
	breaking, collision, routes int
}

func newDiff() *cobra.Command {
	d := diffCommand{format: "text", changes: []scenediff.Change{}}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Compare published scenes, and find what breaks old clients",
		Long: `Diff lists what was added, removed, renamed, moved and changed, by entity ID,
and marks the changes that break clients built for OLD. OLD and NEW are each a
NAME.scene.json with its geometry file beside it, or a folder of those.

--fail-on collision fails on breaking changes, and also on those to what clients
predict against, such as a wall that has moved.

Where the project has agents, diff also lists the routes from a spawn to another
marker that broke, or grew by over a quarter and 5 m. --fail-on routes fails on
those. It may be given beside one of the others.`,
		Example: examples(
			"ksbuild diff released build --fail-on breaking",
			"ksbuild diff released/arena.scene.json build/arena.scene.json"),
		Args:       takes(2, 2, "name the old and the new published scene, or their folders"),
		SuggestFor: []string{"compare"},
		RunE:       d.run,
	}
	choiceFlag(cmd, &d.format, "format", "the form of the report", "text", "json")
	choicesFlag(cmd, &d.failOn, "fail-on", "exit with 1 on such changes", "breaking", "collision", "routes", "any")
	return cmd
}

func (d *diffCommand) run(cmd *cobra.Command, args []string) error {
	for _, pair := range pairScenes(args[0], args[1], &d.diags) {
		for _, change := range d.compare(pair) {
			change.Scene = pair.name
			d.add(change)
		}
	}
	var err error
	switch {
	case d.format == "json":
		err = report.JSON(cmd.OutOrStdout(), struct {
			Diagnostics []report.Entry     `json:"diagnostics"`
			OK          bool               `json:"ok"`
			Breaking    int                `json:"breaking"`
			Collision   int                `json:"collision"`
			Changes     []scenediff.Change `json:"changes"`
		}{report.Entries(d.diags), !d.fails(), d.breaking, d.collision, d.changes})
	case d.diags != nil && len(d.changes) == 0:
		err = showDiagnostics(cmd, d.diags)
	default:
		err = cmp.Or(d.show(cmd.OutOrStdout()), showDiagnostics(cmd, d.diags))
	}
	if err == nil && d.fails() {
		return errReported
	}
	return err
}

func (d *diffCommand) compare(pair scenePair) []scenediff.Change {
	if pair.name != "" && pair.before == "" {
		return []scenediff.Change{scenediff.SceneAdded(pair.name)}
	}
	if pair.name != "" && pair.after == "" {
		return []scenediff.Change{scenediff.SceneRemoved(pair.name)}
	}
	before, after := loadPublished(pair.before, &d.diags), loadPublished(pair.after, &d.diags)
	if before == nil || after == nil {
		return nil
	}
	changes := scenediff.Compare(before, after)
	if d.format != "json" { // programs read the IDs
		scenediff.NameReferences(changes, before, after)
	}
	routes := scenediff.Routes(loadNavMeshes(pair.before, before, &d.diags), loadNavMeshes(pair.after, after, &d.diags))
	d.routes += len(routes)
	return append(changes, routes...)
}

func (d *diffCommand) add(c scenediff.Change) {
	d.changes = append(d.changes, c)
	if c.Breaking != nil {
		d.breaking++
	}
	if c.Collision != nil {
		d.collision++
	}
}

// failLevel returns the last of breaking, collision and any that was asked for, or "". Each includes
// the one before, so a later one overrides. Routes stand apart, and are asked for beside it.
func (d *diffCommand) failLevel() string {
	for _, kind := range slices.Backward(d.failOn) {
		if kind != "routes" {
			return kind
		}
	}
	return ""
}

func (d *diffCommand) fails() bool {
	counts := map[string]int{"breaking": d.breaking, "collision": d.breaking + d.collision, "any": len(d.changes)}
	failsOnRoutes := d.routes > 0 && slices.Contains(d.failOn, "routes")
	return d.diags != nil || counts[d.failLevel()] > 0 || failsOnRoutes
}

func (d *diffCommand) marksCollision() bool { return d.failLevel() == "collision" }

func (d *diffCommand) show(out io.Writer) error {
	w := bufio.NewWriter(out)
	scene := ""
	for _, c := range d.changes {
		if c.Scene != scene {
			scene = c.Scene
			fmt.Fprintf(w, "== %s\n", report.Plain(scene))
		}
		showChange(w, c, d.marksCollision())
	}
	fmt.Fprintln(w, d.totals())
	return w.Flush()
}

func (d *diffCommand) totals() string {
	if len(d.changes) == 0 {
		return "No changes"
	}
	totals := fmt.Sprintf("%s, %d breaking", text.Count(len(d.changes), "change"), d.breaking)
	if d.marksCollision() {
		totals += fmt.Sprintf(", %d to collision", d.collision)
	}
	if d.routes > 0 {
		totals += ", " + text.Count(d.routes, "worse route")
	}
	return totals
}

func showChange(w io.Writer, c scenediff.Change, withCollision bool) {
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
