package identify

import (
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
)

// describeChanges says what happens to the lock. With locked, each change is an error.
// scenes has the files of a level with parts.
func (l *Lock) describeChanges(assigned *ids.Assignment, g *graph.Graph, scenes []string, locked bool) diag.List {
	var diags diag.List
	file := diag.Place{File: l.Path}
	if l.missing && locked {
		diags.Add(diag.LockOutdated, file, "the scene has no ID lock")
		return diags
	}
	if assigned.Repaired {
		diags.Add(diag.LockRepaired, file, "the lock has lines from both sides of a merge")
	}
	for i := range assigned.Changes {
		c := &assigned.Changes[i]
		place, path := file, c.Old
		if c.Node != graph.None {
			place, path = g.Nodes[c.Node].Place(), c.New
		}
		switch c.Kind {
		case ids.Renamed:
			if c.Contested {
				diags.Add(diag.ContestedRename, place,
					"it has the pose and mesh that %q had, so it takes that one's ID %d", c.Old, c.ID).On(path).
					Fix("if the objects moved and kept their names, publish and run: ksbuild ids move %q %q %q",
						l.scene, c.New, c.Old)
			} else if !locked {
				diags.Add(diag.Renamed, place, "was %q, and keeps the ID %d", c.Old, c.ID).On(path)
			}
		case ids.Ambiguous:
			diags.Add(diag.AmbiguousRename, place, "it gets a new ID, but could be %s", text.Or(c.Candidates)).On(path).
				Fix("to keep an old ID, run: ksbuild ids move %q %q %q", l.scene, c.Candidates[0], c.New)
		case ids.Restored:
			diags.Add(diag.Restored, place, "its uid shows that it is back, so it has the ID %d again", c.ID).On(path)
		case ids.Clashed:
			diags.Add(diag.MergedID, place,
				"two branches gave the ID %d to a node at %q; the other keeps it, and this one gets %d",
				c.OldID, c.Old, c.ID).On(path)
		case ids.Yielded:
			diags.Add(diag.SharedID, place, "an entity of %s has the ID %d too and keeps it, so this one gets %d",
				scenes[c.File], c.OldID, c.ID).On(path)
		case ids.Arrived:
			if !locked {
				diags.Add(diag.Renamed, place, "was %q in %s, and keeps the ID %d", c.Old, scenes[c.File], c.ID).On(path)
			}
		case ids.Refixed:
			diags.Add(diag.IDChanged, place, "the fixed ID %d replaces %d", c.ID, c.OldID).On(path)
		case ids.Reused:
			diags.Add(diag.IDReused, place, "the fixed ID %d was that of %q", c.ID, c.Old).On(path)
		case ids.Displaced:
			diags.Add(diag.IDChanged, place,
				"its ID %d is now another entity's fixed ID, so it gets %d", c.OldID, c.ID).On(path).
				Fix("give the other entity an unused ID")
		}
		if locked {
			diags.Add(diag.LockOutdated, place, "%s", whyOutdated(c)).On(path)
		}
	}
	for _, doubt := range assigned.Doubts {
		l.describeDoubt(doubt, &g.Nodes[doubt.Node], &diags)
	}
	return diags
}

func (l *Lock) describeDoubt(doubt ids.Doubt, n *graph.Node, diags *diag.List) {
	if doubt.Rival == "" {
		diags.Add(diag.Remade, n.Place(),
			"its pose and its mesh are both new, and it keeps the ID %d by its path", doubt.ID).On(n.Path)
		return
	}
	diags.Add(diag.ContestedRename, n.Place(),
		"it keeps the ID %d by its path, but %q has the mesh that it had", doubt.ID, doubt.Rival).On(n.Path).
		Fix("if that is the same object, publish and run: ksbuild ids move %q %q %q", l.scene, n.Path, doubt.Rival)
}

func whyOutdated(c *ids.Change) string {
	switch c.Kind {
	case ids.Added, ids.Ambiguous, ids.Clashed, ids.Arrived:
		return "it is not in the lock"
	case ids.Retired:
		return "it is in the lock and no longer in the scene"
	case ids.Restored:
		return "the lock has its ID as retired"
	case ids.Renamed:
		return "the lock has it under the path " + c.Old
	}
	return "its ID would change"
}
