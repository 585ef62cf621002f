// Package play finds what would ruin a match: a spawn that the agent does not fit at, a goal that
// it cannot reach, and a fall out of the level.
//
// A false alarm costs more than a miss. So the navigation mesh only raises a suspicion,
// and each is put to the colliders themselves before it is reported.
package play

import (
	"context"
	"fmt"
	"math"
	"strconv"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/bake"
	"ksbuild/internal/nav/route"
	"ksbuild/internal/nav/tileset"
)

// Input is a level with its mesh.
type Input struct {
	Level   *bake.Level
	Baked   *bake.Result
	Markers []Marker
	// LimitsDrop says that the agent's drop was set, so that a longer fall is no way to a goal.
	LimitsDrop bool
}

// Marker is a spawn or a goal, where the designer put it.
type Marker struct {
	tileset.Place
	Position vec.V3
}

// Problem is a fault of play.
type Problem struct {
	Code *diag.Code
	Path string // of the node that it is about
	// Points are where it is: one, or all along a ledge.
	Points       []vec.V3
	Message, Fix string
}

// Result is what the checks have found.
type Result struct {
	Places   []tileset.Place // by marker
	Problems []Problem
}

// site is a marker that is on the mesh.
type site struct {
	*Marker
	// anchors are where an agent can stand to be there, the nearest first. A spawn has one.
	anchors []route.Position
}

type checker struct {
	Input
	ctx      context.Context
	agent    tileset.Agent
	mesh     *route.Query
	physics  *physics
	variants map[*cause]*route.Query
	problems []Problem
}

// Check makes every check. It sets the Point of each marker that is on the mesh.
func Check(ctx context.Context, in Input) (Result, error) {
	var result Result
	if len(in.Markers) == 0 {
		return result, nil
	}
	c := &checker{Input: in, ctx: ctx, agent: in.Baked.Agent, mesh: in.Baked.NewQuery(), variants: map[*cause]*route.Query{}}
	var err error
	if c.physics, err = newPhysics(in.Level, c.agent); err != nil {
		return result, err
	}
	var sites []*site
	var spawns []int32
	for i := range in.Markers {
		s := &site{Marker: &in.Markers[i]}
		if s.anchors = c.anchorsOf(s.Marker); s.anchors == nil {
			continue
		}
		sites = append(sites, s)
		if s.IsSpawn {
			spawns = append(spawns, s.anchors[0].Polygon)
		}
	}
	reached := c.mesh.Reached(spawns...)
	for _, s := range sites {
		s.Point = new(s.anchorIn(reached).Point.To32())
	}
	c.checkRoutes(sites)
	c.checkLeaks(reached)

	for i := range in.Markers {
		result.Places = append(result.Places, in.Markers[i].Place)
	}
	result.Problems = c.problems
	return result, ctx.Err()
}

// anchorIn returns the site's nearest anchor on some polygons, or else its nearest of all.
func (s *site) anchorIn(polygons []bool) route.Position {
	for _, anchor := range s.anchors {
		if polygons[anchor.Polygon] {
			return anchor
		}
	}
	return s.anchors[0]
}

// finding is the place and the cause of a problem.
type finding struct {
	at       vec.V3
	why, fix string
}

func (c *checker) report(code *diag.Code, path, what string, f finding) {
	message := fmt.Sprintf("%s: %s, at %s", what, f.why, Where(c.Level, f.at))
	c.problems = append(c.problems, Problem{Code: code, Path: path, Points: []vec.V3{f.at}, Message: message, Fix: f.fix})
}

// Where writes a point of a level in glTF's axes, which settings have too.
func Where(level *bake.Level, p vec.V3) string {
	if level.Scene.Coordinates == "unity" {
		p.X = -p.X
	}
	return "(" + rounded(p.X, 10) + ", " + rounded(p.Y, 10) + ", " + rounded(p.Z, 10) + ")"
}

func metres(length float64) string { return rounded(length, 100) + " m" }

// rounded writes a number to the nearest of some parts of 1.
func rounded(x, parts float64) string {
	return strconv.FormatFloat(math.Round(x*parts)/parts+0, 'f', -1, 64) // adding zero drops the sign of zero
}
