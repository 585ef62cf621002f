package explain

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"ksbuild/collider"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/geom/shapes"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/stage/cook"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/stage/resolve"
)

// Role says what becomes of a node.
func Role(r *pipeline.Result, node int32) string {
	resolved := r.Level.Resolved
	e := resolved.EntityAt(node)
	switch {
	case e != graph.None && r.Level.Identity.IDs[e] == 0:
		return fmt.Sprintf("%s entity, new", resolved.Entities[e].Body)
	case e != graph.None:
		return fmt.Sprintf("%s entity, ID %d", resolved.Entities[e].Body, r.Level.Identity.IDs[e])
	}
	if spawn := SpawnAt(r.Published, resolved.Graph.Nodes[node].Path); spawn != nil {
		return SpawnRole(r.Published, spawn)
	}
	return Part(resolved, node)
}

// Part is Role for a node that is no entity.
func Part(resolved *resolve.Scene, node int32) string {
	switch owner := resolved.Owner[node]; owner {
	case resolve.LeftOut:
		return "left out of the scene"
	case graph.None:
		return "not an entity"
	default:
		return "part of the entity " + resolved.Graph.Nodes[resolved.Entities[owner].Node].Path
	}
}

// Facts returns what was computed for the entity at or above a node, as pairs of a label and text.
func Facts(r *pipeline.Result, node int32) (facts [][2]string) {
	owner := r.Level.Resolved.Owner[node]
	if owner < 0 {
		return nil
	}
	e, own := &r.Level.Built.Entities[owner], r.Level.Resolved.Entities[owner].Node == node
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
	partsLeft := len(e.Parts)
	for c, parts := range e.Colliders() {
		if len(facts) > most {
			add("collider", "and %d more", partsLeft)
			break
		}
		partsLeft -= len(parts)
		if own || c.Node == node {
			add("collider", "%s", describe(r.Level, c, parts, node))
			if outcome := r.Level.Cooked.Outcome(c); outcome != nil && outcome.Result != cook.Kept {
				add("cooked", "%s", describeCooking(outcome))
			}
		}
	}
	if cooked := r.Level.Cooked.Entities[owner].Body; own && cooked != e.Body {
		add("cooked", "it is thin, so its collision detection is %s", cooked.CollisionDetection)
	}
	if published := r.Published.Entity(r.Level.Identity.IDs[owner]); own && published != nil {
		facts = append(facts, MotionFacts(r.Published, published)...)
	}
	return facts
}

// leastMeshError is in metres. A triangle mesh with a smaller error has only been rounded.
const leastMeshError = 1e-4

func describe(level *pipeline.Scene, c *resolve.Collider, parts []collider.Part, node int32) string {
	words := describeShape(parts)
	job := &level.Resolved.Jobs[c.Job]
	off, allowed := level.ErrorOf(c, parts)
	if len(job.Pieces) > 0 && (job.Request.Type != collider.TriangleMesh || off >= leastMeshError) {
		words = append(words, fmt.Sprintf("error %.3g m", off))
		if job.Request.Type.Searches() || c.Spec.Settings.Get(keys.Tolerance) != nil {
			words = append(words, fmt.Sprintf("tolerance %.3g m", allowed))
		}
	}
	if c.Spec.Published.Trigger {
		words = append(words, "trigger")
	}
	if c.Spec.Name != "" {
		words = append(words, "named "+c.Spec.Name)
	}
	if c.Node != node {
		words = append(words, "from "+level.Resolved.Graph.Nodes[c.Node].Path)
	}
	return strings.Join(words, ", ")
}

func describeCooking(o *cook.Outcome) string {
	triangles := text.Count(o.Triangles, "triangle")
	result := o.Result + " to " + triangles
	switch o.Result {
	case cook.Joined:
		result = fmt.Sprintf("joined with %s into %s, held by %s",
			text.Count(o.Instances-1, "other piece"), triangles, o.Node)
	case cook.Terrain:
		result = text.Count(o.Heightfields, "heightfield") + " and " + triangles
	}
	return fmt.Sprintf("%s, error %.3g m", result, o.Error)
}

func describeShape(parts []collider.Part) []string {
	if len(parts) > 1 && build.CountType(parts, collider.Convex) < len(parts) {
		return describePrimitives(parts)
	}
	s := &parts[0].Shape
	kind := shapes.Of(s.Type)
	words := measures(kind, shapes.Lengths{Size: s.Size, Radius: s.Radius, Height: s.Height})
	if !kind.IsMesh() {
		return words
	}
	if len(parts) > 1 {
		words = append(words, fmt.Sprintf("%d parts", len(parts)))
	}
	vertices, triangles := build.Count(parts)
	return append(words, text.Count(vertices, "vertex"), text.Count(triangles, "triangle"))
}

// measures returns the name of a type of shape, and its lengths.
func measures(kind *shapes.Type, lengths shapes.Lengths) []string {
	words := []string{kind.Name}
	for _, m := range kind.Measures(lengths) {
		if len(m.Values) > 1 {
			words[0] += " " + floats(m.Values)
		} else {
			words = append(words, fmt.Sprintf("%s %.6g", m.Key, m.Values[0]))
		}
	}
	return words
}

// describePrimitives describes a decomposition whose parts are not all hulls.
func describePrimitives(parts []collider.Part) []string {
	words := []string{text.Count(len(parts), "part")}
	for _, t := range []collider.Type{collider.Box, collider.Sphere, collider.Capsule} {
		if count := build.CountType(parts, t); count > 0 {
			words = append(words, text.Count(count, t.String()))
		}
	}
	if hulls := build.CountType(parts, collider.Convex); hulls > 0 {
		vertices, _ := build.Count(parts)
		words = append(words, text.Count(hulls, "hull")+" with "+text.Count(vertices, "vertex"))
	}
	return words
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
	return writeNode(w, r, node, room, func(*Row) bool { return false })
}

// WriteBrief is Write with a count in place of the settings that are at their defaults.
func WriteBrief(w io.Writer, r *pipeline.Result, node int32, room *keys.Record) error {
	return writeNode(w, r, node, room, func(row *Row) bool {
		saysWhatItIs := row.Key == keys.BodyType || row.Key == keys.ColliderType
		return row.From == FromDefault && len(row.Overrode) == 0 && !saysWhatItIs
	})
}

func writeNode(w io.Writer, r *pipeline.Result, node int32, room *keys.Record, folds func(*Row) bool) error {
	n := &r.Level.Resolved.Graph.Nodes[node]
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "Node %s: %s\n", text.Safe(n.Path), text.Safe(Role(r, node)))
	writeCells(table, "defined at", n.Place().String())
	for _, fact := range Facts(r, node) {
		writeCells(table, fact[0], fact[1])
	}
	fmt.Fprintf(table, "\nSettings in room %s\n", text.Safe(room.Name))
	from := func(s Source) string { return strings.TrimSuffix(s.From+", "+s.Place.String(), ", ") }
	folded := 0
	for _, row := range Rows(r.Level, node, room) {
		if row.Text == "" && row.Value == nil {
			continue
		}
		if folds(&row) {
			folded++
			continue
		}
		writeCells(table, row.Path, row.Text, from(row.Source))
		for _, lost := range row.Overrode {
			writeCells(table, "", "  over "+lost.Text, from(lost))
		}
	}
	if folded > 0 {
		fmt.Fprintf(table, "  %d more by default; --all shows them\n", folded)
	}
	return table.Flush()
}
