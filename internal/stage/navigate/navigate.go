// Package navigate bakes a navigation mesh for each of the project's agents, and checks that the level can be
// played. It works on the assembled scene, so that it sees just the colliders that the server will.
package navigate

import (
	"context"
	"errors"
	"fmt"
	"math"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/bake"
	"ksbuild/internal/nav/play"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/resolve"
	"ksbuild/internal/sys/parallel"
	"ksbuild/sceneconfig"
)

// Input is a level without errors.
type Input struct {
	Authored  *author.Scene
	Resolved  *resolve.Scene
	Identity  *identify.Result
	Published *sceneconfig.Scene
	Cache     bake.Cache
	Workers   *parallel.Workers
}

// Codes are those that Run finds.
var Codes = []*diag.Code{
	diag.Buried, diag.Unreachable, diag.Leak, diag.LooseLink, diag.OffMesh, diag.LongLink, diag.SidewaysGravity,
	diag.NavigationTooLarge,
}

// Run returns a mesh for each agent, in their order. An agent that has an error has none.
func Run(ctx context.Context, in Input, diags *diag.List) (meshes []*route.Mesh) {
	for i := range in.Authored.Declared.Project.Agents {
		n := &navigator{Input: in, agent: &in.Authored.Declared.Project.Agents[i], diags: diags}
		n.run(ctx)
		if n.mesh != nil {
			meshes = append(meshes, n.mesh)
		}
	}
	return meshes
}

// navigator does the work for one agent.
type navigator struct {
	Input
	agent *keys.Record
	diags *diag.List
	level *bake.Level
	mesh  *route.Mesh
}

func (n *navigator) run(ctx context.Context) {
	settings, ok := n.settings()
	if !ok {
		return
	}
	n.level = n.newLevel()
	baked, err := bake.Run(ctx, n.level, settings)
	if limit, isTooLarge := errors.AsType[bake.TooLarge](err); isTooLarge {
		n.diags.Add(diag.NavigationTooLarge, n.agent.Place(),
			"%s is too large for the navigation mesh of %s, with cells of %g m: %v",
			n.Published.Name, n.agent.Name, settings.CellSize, limit).
			Fix("raise `agents.%s.cellSize`, or give far scenery a filter that the agent does not meet", n.agent.Name)
	}
	if err != nil {
		return
	}
	n.mesh = baked.Mesh
	n.reportLinks(baked)
	if n.agent.Settings.Bool(keys.AgentCheck) {
		n.check(ctx, baked)
	}
}

func (n *navigator) check(ctx context.Context, baked *bake.Result) {
	const leastCos = 0.999
	if gravity := vec.From32(n.Published.Rooms[0].Gravity); -gravity.Unit().Y < leastCos {
		n.diags.Add(diag.SidewaysGravity, n.agent.Place(), "play is not checked for %s, since gravity is %v",
			n.agent.Name, n.Published.Rooms[0].Gravity)
		return
	}
	found, err := play.Check(ctx, play.Input{
		Level:      n.level,
		Baked:      baked,
		Markers:    n.markers(),
		LimitsDrop: n.agent.Settings.Has(keys.AgentDrop),
	})
	if err != nil { // the run was interrupted
		return
	}
	n.mesh.Places = found.Places
	for _, problem := range found.Problems {
		n.report(problem)
	}
}

func (n *navigator) reportLinks(baked *bake.Result) {
	for _, end := range baked.Loose {
		n.report(play.Problem{
			Code: diag.LooseLink, Path: n.Published.Entity(end.Entity).Path, Points: []vec.V3{end.Point}, Fix: diag.LooseLink.Fix,
			Message: n.agent.Name + " has no ground near the end of the link at " + play.Where(n.level, end.Point),
		})
	}
	for _, link := range baked.Long {
		n.report(tooLong(link, n.Published.Entity(link.Entity).Path, baked))
	}
}

func tooLong(link tileset.Link, path string, baked *bake.Result) play.Problem {
	problem := play.Problem{
		Code: diag.LongLink, Path: path, Points: []vec.V3{vec.From32(link.From), vec.From32(link.To)},
		Message: "the link is too long for the tiles of " + baked.Agent.Name + ", so Detour does not follow it",
		Fix:     "split the link",
	}
	span := math.Ceil(vec.From32(link.To).Sub(vec.From32(link.From)).Level().Abs().Largest())
	if span <= bake.MaxTileCells*baked.Agent.CellSize {
		problem.Fix = fmt.Sprintf("set `agents.%s.tileSize: %g`, or split the link", baked.Agent.Name, span)
	}
	return problem
}

func (n *navigator) report(problem play.Problem) {
	place := diag.Place{File: n.Authored.Source.Path}
	if node, ok := n.Authored.Find(problem.Path); ok {
		place = n.Resolved.Graph.Nodes[node].Place()
	}
	var found diag.List
	found.Add(problem.Code, place, "%s", problem.Message).On(problem.Path).Fix("%s", problem.Fix)
	n.diags.Join(found)
	if len(n.Authored.Silence(found)) == 0 || problem.Code.Severity == diag.Note {
		return
	}
	mark := tileset.Problem{Code: problem.Code.Name, Path: problem.Path}
	for _, point := range problem.Points {
		mark.Points = append(mark.Points, inRange(point))
	}
	n.mesh.Problems = append(n.mesh.Problems, mark)
}
