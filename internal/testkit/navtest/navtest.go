// Package navtest publishes a building in memory, and checks what must hold of every navigation mesh.
package navtest

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/testkit/buildings"
	"ksbuild/sceneconfig"
	"ksbuild/world"
)

// Agents is a project file with the usual agent.
const Agents = "agents: {Player: {radius: 0.4, height: 1.8, step: 0.35, slope: 45}}\n"

// Run takes a site with a project file through the pipeline, and checks its meshes.
func Run(t testing.TB, site *buildings.Site, projectFile string, opts pipeline.Options) *pipeline.Result {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, "level.glb")
	if err := site.Write(path); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, project.FileName), []byte(projectFile), 0o600); err != nil {
		t.Fatal(err)
	}
	proj, problems := project.Of(path, "")
	r := pipeline.Run(t.Context(), path, proj, opts)
	t.Cleanup(r.Close)
	r.Diagnostics.Join(problems)
	for _, mesh := range r.Navigation {
		if err := Check(mesh); err != nil {
			t.Fatal(err)
		}
	}
	return r
}

// Check reports a polygon that is not convex, that its triangles do not cover, or whose neighbour does not lead back to it.
func Check(m *route.Mesh) error {
	for i := range m.Polygons {
		p := &m.Polygons[i]
		for k := range p.Corners {
			if from, to := p.Edge(k); vec.Leftness(from, to, p.Corners[(k+2)%len(p.Corners)]) < -1e-5 {
				return fmt.Errorf("the polygon %v is not convex", p.Corners)
			}
		}
		covered, rim := 0.0, 0.0
		for t := range p.Triangles() {
			covered += float64(vec.Leftness(t[0], t[1], t[2]) / 2)
		}
		for k := range p.Corners {
			from, to := p.Edge(k)
			rim += to.Sub(from).Len()
		}
		if math.Abs(covered-p.Size()) > rim*m.Agent.CellSize/16 {
			return fmt.Errorf("the polygon %v has %g m2, and its triangles %g", p.Corners, p.Size(), covered)
		}
		for _, exit := range p.Exits {
			leadsBack := slices.ContainsFunc(m.Polygons[exit.To].Exits, func(back route.Exit) bool { return int(back.To) == i })
			if exit.Link == nil && !leadsBack {
				return fmt.Errorf("the polygon %v leads to one that does not lead back", p.Corners)
			}
		}
	}
	return nil
}

// Walker is the prefab of a character that is as large as the usual agent. A site that has it can be walked.
const Walker = `{"ks.definePrefab": "Walker", "ks.body": {"type": "character", "stepOffset": 0.35, "skinWidth": 0.01},
	"ks.collider": {"type": "capsule", "radius": 0.39, "height": 1.78, "center": [0, 0.9, 0]}}`

// Walk has package world's character follow a path of the usual agent, as a game's would, and says where it gets stuck.
func Walk(w *world.World, path []route.Waypoint) error {
	const stride, fall, near, patience = 0.08, 0.06, 0.15, 200
	at := path[0].Point.Add(vec.V3{Y: 0.3})
	walker, err := w.Spawn("Walker", sceneconfig.Pose{Position: at.To64()})
	if err != nil {
		return err
	}
	defer func() { _ = w.Remove(walker.Root()) }() // it is in play
	for i, next := range path[1:] {
		if link := path[i].Link; link != nil && link.Kind != tileset.Drop {
			at = next.Point.Add(vec.V3{Y: 0.3})
			if err := walker.Root().Teleport(sceneconfig.Pose{Position: at.To64()}); err != nil {
				return err
			}
		}
		movesLeft := patience + int(3*next.Point.Sub(at).Len()/stride)
		for hasArrived := false; !hasArrived; movesLeft-- {
			way := next.Point.Sub(at).Level()
			move := way.Unit().Scale(min(stride, way.Len())).Sub(vec.V3{Y: fall})
			footing, err := w.MoveCharacter(walker.Root(), move.To64())
			if err != nil {
				return err
			}
			if movesLeft < 0 {
				return fmt.Errorf("stuck at %.2f on the way from %.2f to %.2f", at, path[i].Point, next.Point)
			}
			at = vec.From64(footing.Position)
			// Height counts too: near the end of a drop, the character may still rest on the rim above it.
			rest := next.Point.Sub(at)
			hasArrived = footing.Ground != nil && rest.Level().Len() <= near && math.Abs(rest.Y) <= 0.5
		}
	}
	return nil
}
