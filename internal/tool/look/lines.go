package look

import (
	"slices"

	"ksbuild/internal/geom/vec"
	"ksbuild/sceneconfig"
)

// Line is a strip of points in the world, which shows something that has no surface.
type Line struct {
	Points []vec.V3
	Style  int
}

// CurveOf returns the line of an entity that has a curve.
func CurveOf(e *sceneconfig.Entity) Line {
	world, line := asTransform(e.Pose()), Line{Style: Curve}
	for _, point := range e.Curve.Points {
		line.Points = append(line.Points, world.Apply(vec.From32(point)))
	}
	if e.Curve.Closed {
		line.Points = append(line.Points, line.Points[0])
	}
	return line
}

// MarkerOf returns the line of an entity that has a marker.
func MarkerOf(e *sceneconfig.Entity) Line { return Marker(e.Marker, asTransform(e.Pose())) }

// Marker returns a square on the ground with a post in it. A spawn has an arrow that points ahead, and a goal a flag.
func Marker(marker sceneconfig.Marker, world vec.Affine) Line {
	const half, height = 0.4, 1.2
	square := []vec.V3{{Z: half}, {X: half}, {Z: -half}, {X: -half}, {Z: half}}
	arrow := []vec.V3{{Y: height}, {}, {Z: 1}, {X: 0.2, Z: 0.7}, {Z: 1}, {X: -0.2, Z: 0.7}, {Z: 1}}
	flag := []vec.V3{{Y: height}, {X: 0.5, Y: height - 0.2}, {Y: height - half}, {Y: height}, {}}

	line := Line{Points: slices.Concat(arrow, square), Style: Spawn}
	if marker != sceneconfig.SpawnMarker {
		line = Line{Points: slices.Concat(flag, square), Style: Goal}
	}
	for i, point := range line.Points {
		line.Points[i] = world.Apply(point)
	}
	return line
}

// PlayerSpawn returns the marker of a prefab that is spawned for each player.
func PlayerSpawn(spawn *sceneconfig.PlayerSpawn) Line {
	return Marker(sceneconfig.SpawnMarker, vec.TRS(vec.From32(spawn.Position), vec.QuatFrom32(spawn.Rotation), vec.One))
}
