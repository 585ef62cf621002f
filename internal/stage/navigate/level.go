package navigate

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ksbuild/internal/diag"
	"ksbuild/internal/geom/vec"
	"ksbuild/internal/nav/bake"
	"ksbuild/internal/nav/play"
	"ksbuild/internal/nav/tileset"
	"ksbuild/internal/nav/voxel"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/resolve"
	"ksbuild/sceneconfig"
)

// settings returns the agent's, with what is not set worked out, and reports whether they can be baked with.
func (n *navigator) settings() (voxel.Settings, bool) {
	const usualCell, leastTileCells = 0.1, 16
	s := n.agent.Settings
	agent := tileset.Agent{
		Name:   n.agent.Name,
		Radius: s.Float(keys.AgentRadius),
		Height: s.Float(keys.AgentHeight),
		Step:   s.Float(keys.AgentStep),
		Slope:  s.Float(keys.AgentSlope),
		Drop:   s.Float(keys.AgentDrop),
	}
	if !s.Has(keys.AgentDrop) {
		agent.Drop = 2 * agent.Height
	}
	toMillimetres := func(x float64) float64 { return math.Round(x*1000) / 1000 }
	agent.CellSize = cmp.Or(s.Float(keys.AgentCell), toMillimetres(max(agent.Radius/10, min(usualCell, agent.Radius/3))))
	if least := agent.Radius / bake.MaxRadiusCells; agent.CellSize < least {
		n.diags.Add(diag.OutOfRange, s.Get(keys.AgentCell).Place(),
			"the radius of %s is over %d cells", agent.Name, bake.MaxRadiusCells).
			Fix("use a cellSize of at least %g", math.Ceil(least*1000)/1000)
		return voxel.Settings{}, false
	}

	cells := math.Ceil(s.Float(keys.AgentTile)/agent.CellSize - 1e-6)
	if s.Has(keys.AgentTile) && (cells < leastTileCells || cells > bake.MaxTileCells) {
		n.diags.Add(diag.OutOfRange, s.Get(keys.AgentTile).Place(),
			"a tile of %s would be %g cells wide", agent.Name, cells).
			Fix("use a tileSize from %.4g to %.4g", leastTileCells*agent.CellSize, bake.MaxTileCells*agent.CellSize)
		return voxel.Settings{}, false
	}
	return voxel.Settings{Agent: agent, TileCells: int(cells)}, true
}

// isFor reports whether what a node says of navigation holds for the agent.
func (n *navigator) isFor(settings keys.Set) bool {
	return !settings.Has(keys.NavigationAgents) || slices.Contains(settings.Words(keys.NavigationAgents), n.agent.Name)
}

func (n *navigator) newLevel() *bake.Level {
	scene, tables := n.Published, &n.Authored.Declared.Tables
	level := &bake.Level{
		Scene:         scene,
		Filter:        scene.Filters[scene.Rooms[0].Filter],
		Areas:         []tileset.Area{{Name: "default", Cost: 1}},
		MaterialAreas: map[sceneconfig.Index]uint8{},
		EntityAreas:   map[uint32]uint8{},
		NotDoors:      map[uint32]bool{},
		Cache:         n.Cache,
		Workers:       n.Workers,
	}
	if filter := tables.Filter(n.agent.Settings.Word(keys.AgentFilter)); filter != sceneconfig.None {
		level.Filter = scene.Filters[filter]
	}

	areas := map[string]uint8{}
	for _, area := range n.Authored.Declared.Project.Areas {
		areas[area.Name] = uint8(len(level.Areas))
		if !area.Settings.Bool(keys.AreaWalk) {
			areas[area.Name] = voxel.Blocked
		}
		level.Areas = append(level.Areas, tileset.Area{Name: area.Name, Cost: area.Settings.Float(keys.AreaCost)})
		materials := []string{area.Name}
		if area.Settings.Has(keys.AreaMaterials) {
			materials = area.Settings.Words(keys.AreaMaterials)
		}
		for _, material := range materials {
			level.MaterialAreas[tables.Material(material)] = areas[area.Name]
		}
	}
	for i := range n.Resolved.Entities {
		s, id := n.Resolved.Entities[i].Spec.Settings, n.Identity.IDs[i]
		if s.Has(keys.NavigationArea) && n.isFor(s) {
			level.EntityAreas[id] = areas[s.Word(keys.NavigationArea)]
		}
		if !s.Bool(keys.NavigationDoor) {
			level.NotDoors[id] = true
		}
	}
	level.Links = n.links(level.EntityAreas)
	return level
}

// links returns the agent's in the order of their IDs, which a new export does not change.
func (n *navigator) links(areas map[uint32]uint8) (links []tileset.Link) {
	for _, link := range n.Resolved.AgentLinks {
		e := n.Resolved.EntityAt(link.From)
		entity, id := &n.Resolved.Entities[e], n.Identity.IDs[e]
		s := entity.Spec.Settings
		if !n.isFor(s) || entity.Existence == resolve.ClientOnly || areas[id] == voxel.Blocked {
			continue
		}
		out := tileset.Link{From: n.positionOf(link.From), To: n.positionOf(link.To), Area: areas[id], Entity: id}
		for kind, word := range tileset.LinkKinds {
			if word == s.Word(keys.LinkType) {
				out.Kind = kind
			}
		}
		out.TwoWay = out.Kind != tileset.Drop
		if s.Has(keys.LinkTwoWay) {
			out.TwoWay = s.Bool(keys.LinkTwoWay)
		}
		links = append(links, out)
	}
	slices.SortFunc(links, func(a, b tileset.Link) int { return cmp.Compare(a.Entity, b.Entity) })
	return links
}

// positionOf returns a node's, in the published coordinates.
func (n *navigator) positionOf(node int32) [3]float32 {
	position := n.Resolved.Graph.Nodes[node].World.T
	if n.Published.Coordinates == "unity" {
		position.X = -position.X
	}
	return inRange(position)
}

// inRange returns the nearest point that a mesh's file can hold.
func inRange(point vec.V3) [3]float32 {
	return point.Min(vec.One.Scale(tileset.Farthest)).Max(vec.One.Scale(-tileset.Farthest)).To32()
}

// markers returns the agent's spawns and goals, in the order of their paths.
func (n *navigator) markers() (markers []play.Marker) {
	add := func(place tileset.Place, position [3]float32) {
		if node, ok := n.Authored.Find(place.Path); !ok || n.isFor(n.Resolved.Spec(node).Settings) {
			markers = append(markers, play.Marker{Place: place, Position: vec.From32(position)})
		}
	}
	for i := range n.Published.Entities {
		if e := &n.Published.Entities[i]; e.Marker != "" {
			add(tileset.Place{Path: e.Path, Entity: e.ID, IsSpawn: e.Marker == sceneconfig.SpawnMarker}, e.Position)
		}
	}
	for _, spawn := range n.Published.PlayerSpawns {
		add(tileset.Place{Path: spawn.Path, IsSpawn: true}, spawn.Position)
	}
	slices.SortFunc(markers, func(a, b play.Marker) int { return strings.Compare(a.Path, b.Path) })
	return markers
}
