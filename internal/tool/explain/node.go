package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"ksbuild/collider"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// Find returns the node with a path, a unique name or an entity ID.
func Find(r *pipeline.Result, query string, diags *diag.List) (int32, bool) {
	if i, ok := r.Find(query); ok {
		return i, true
	}
	named := r.Graph.ByName(query)
	if len(named) == 1 {
		return named[0], true
	}
	if id, err := strconv.ParseUint(query, 10, 32); err == nil {
		if e := slices.Index(r.IDs.IDs, uint32(id)); e >= 0 {
			return r.Entities[e].Node, true
		}
	}
	place := diag.Place{File: r.Path}
	if len(named) == 0 {
		diags.Add(diag.UnknownNode, place, "no node has the path, name or ID %q", query).Fix("%s", cmp.Or(r.Graph.Suggest(query), "`ksbuild inspect` lists the entities"))
	} else {
		diags.Add(diag.UnknownNode, place, "%d nodes are named %q", len(named), query).Fix("use a path: %s", text.Or(r.Graph.Paths(named)))
	}
	return 0, false
}

// Role says what becomes of a node.
func Role(r *pipeline.Result, node int32) string {
	owner := r.Owner[node]
	switch {
	case owner == resolve.Hidden:
		return "left out of the scene"
	case owner == graph.None:
		return "not an entity"
	case r.Entities[owner].Node != node:
		return "part of the entity " + r.Graph.Nodes[r.Entities[owner].Node].Path
	case r.IDs.IDs[owner] == 0:
		return fmt.Sprintf("%s entity, new", r.Entities[owner].Body)
	}
	return fmt.Sprintf("%s entity, ID %d", r.Entities[owner].Body, r.IDs.IDs[owner])
}

// Facts returns what was computed for the entity at or above a node, as pairs of a label and text.
func Facts(r *pipeline.Result, node int32) (facts [][2]string) {
	owner := r.Owner[node]
	if owner < 0 {
		return nil
	}
	e, own := &r.Built[owner], r.Entities[owner].Node == node
	add := func(label, format string, args ...any) {
		facts = append(facts, [2]string{label, fmt.Sprintf(format, args...)})
	}
	if own {
		add("position", "%s", floats(e.Position[:]))
		add("rotation", "%s", floats(e.Rotation[:]))
		add("scale", "%s", floats(e.Scale[:]))
	}
	if b := e.Body; own && b != nil && b.Mass > 0 {
		add("mass", "%.6g kg at %s, inertia %s", b.Mass, floats(b.CenterOfMass[:]), floats(b.Inertia[:]))
	}
	const most = 32
	for i := 0; i < len(e.From); i += len(e.PartsAt(i)) {
		if c := e.From[i]; len(facts) > most {
			add("collider", "and %d more", len(e.From)-i)
			break
		} else if own || c.Node == node {
			add("collider", "%s", describe(r, c, e.PartsAt(i), node))
		}
	}
	return facts
}

func describe(r *pipeline.Result, c *resolve.Collider, parts []collider.Part, node int32) string {
	s := &parts[0].Shape
	out := s.Type.String()
	switch s.Type {
	case collider.Box:
		out += " " + floats(s.Size[:])
	case collider.Sphere:
		out += fmt.Sprintf(", radius %.6g", s.Radius)
	case collider.Capsule, collider.Cylinder, collider.Cone:
		out += fmt.Sprintf(", radius %.6g, height %.6g", s.Radius, s.Height)
	case collider.Convex, collider.TriangleMesh:
		if len(parts) > 1 {
			out += fmt.Sprintf(", %d parts", len(parts))
		}
		vertices, triangles := build.Count(parts)
		out += fmt.Sprintf(", %s, %s", text.Count(vertices, "vertex"), text.Count(triangles, "triangle"))
	}
	if job := &r.Jobs[c.Job]; len(job.Pieces) > 0 && job.Request.Type != collider.TriangleMesh {
		off, allowed := build.FitError(r.Scene, c, &r.Fits[c.Job])
		if out += fmt.Sprintf(", error %.3g m", off); job.Request.Type.Searches() || c.Spec.Settings.Get(keys.Tolerance) != nil {
			out += fmt.Sprintf(", tolerance %.3g m", allowed)
		}
	}
	if c.Spec.Published.Trigger {
		out += ", trigger"
	}
	if c.Spec.Name != "" {
		out += ", named " + c.Spec.Name
	}
	if c.Node != node {
		out += ", from " + r.Graph.Nodes[c.Node].Path
	}
	return out
}

func floats(xs []float32) string {
	parts := make([]string, len(xs))
	for i, x := range xs {
		parts[i] = strconv.FormatFloat(float64(x), 'g', 6, 32)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// Write prints a node's role, what was computed for it, and its settings in a room.
func Write(w io.Writer, r *pipeline.Result, node int32, room *keys.Record) error {
	n := &r.Graph.Nodes[node]
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	line := func(cells ...string) {
		for i, cell := range cells {
			cells[i] = text.Safe(cell)
		}
		fmt.Fprintln(table, strings.TrimRight("  "+strings.Join(cells, "\t"), "\t"))
	}
	fmt.Fprintf(table, "Node %s: %s\n", text.Safe(n.Path), text.Safe(Role(r, node)))
	line("defined at", n.Place().String())
	for _, fact := range Facts(r, node) {
		line(fact[0], fact[1])
	}
	fmt.Fprintf(table, "\nSettings in room %s\n", text.Safe(room.Name))
	from := func(s Source) string { return strings.TrimSuffix(s.From+", "+s.Place.String(), ", ") }
	for _, row := range Rows(r.Scene, node, room) {
		if row.Text == "" && row.Value == nil {
			continue
		}
		line(row.Path, row.Text, from(row.Source))
		for _, lost := range row.Overrode {
			line("", "  over "+lost.Text, from(lost))
		}
	}
	return table.Flush()
}
