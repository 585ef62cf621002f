package keys

import "ksbuild/internal/settings/value"

// An agent.
var (
	agentDef    = root("Someone who walks the level. Each gets a navigation mesh, and the level is checked for it.")
	AgentRadius = agentDef.add("radius", float.Between(0.05, 50).In("m"), "0.4", "Half its width.")
	AgentHeight = agentDef.add("height", float.Between(0.1, 100).In("m"), "1.8",
		"The room that it needs above the ground.")
	AgentStep  = agentDef.add("step", float.Between(0, 50).In("m"), "0.35", "The highest step that it climbs.")
	AgentSlope = agentDef.add("slope", float.Between(0, 80).In("degrees"), "45",
		"The steepest ground that it walks on.")
	AgentDrop = agentDef.add("drop", float.Between(0, 10000).In("m"), "",
		"The longest fall that it takes; 0 is none. "+
			"Without it, the mesh has drops of twice its height, and the checks allow any.")
	AgentFilter = agentDef.add("filter", word, "",
		"The collision filter that decides what it runs into. Without it, the first room's.")
	AgentCheck = agentDef.add("check", boolean, "true",
		"Check that it can stand at every marker, reach it, and not fall out.")
	AgentCell = agentDef.add("cellSize", float.Between(0.01, 10).In("m"), "",
		"The side of the squares that the level is sampled in. "+
			"Without it 0.1, kept between a tenth and a third of the radius.")
	AgentTile = agentDef.add("tileSize", length, "",
		"The side of the mesh's tiles, from 16 to 1024 cells. "+
			"Without it 64 cells, or up to 256 for a large level or a long link.")
)

// An area.
var (
	areaDef  = root("A kind of ground, which paths may avoid.")
	AreaCost = areaDef.short("cost", float.Between(1, 1000), "1",
		"How many metres of plain ground a metre here counts as.")
	AreaWalk = areaDef.add("walkable", boolean, "true", "False leaves it out of the navigation meshes.")
	// AreaMaterials is how surfaces get an area: they name a physics material, which the published faces keep.
	AreaMaterials = areaDef.add("materials", words, "",
		"The physics materials whose faces are of this area. "+
			"Without it, the one with the area's name, if there is one.")
)

// Navigation in the project file.
var (
	Agents = Project.section("agents", Named, agentDef,
		"Agents. Without any, no navigation mesh is made and play is not checked.")
	Areas = Project.section("areas", Named, areaDef,
		"Areas of the navigation meshes; at most 63. Add new ones at the end.")
)

// Navigation on a node.
var (
	Navigation     = Entity.group("navigation", "What the node means to agents.")
	NavigationArea = Navigation.add("area", word, "",
		"The area of the ground inside the entity's triggers, "+
			"on its static colliders, or along its link.").when(isEntity)
	NavigationAgents = Navigation.add("agents", words, "",
		"The agents that the node's marker, spawn, link or area is for. Without it, all.").evenIfLeftOut()
	NavigationDoor = Navigation.add("door", boolean, "true",
		"The ground that a kinematic body blocks at rest gets polygons of its own, which a server can switch off.").
		when(isKinematic)

	Link   = Entity.group("link", "A way for agents from this node to another, which they do not walk.").whenTyped()
	LinkTo = Link.short("to", nodePath, "", "The node at the other end. Makes this one an entity.").when(always)
	// LinkType has the words of tileset.LinkKinds.
	LinkType = Link.add("type", value.OneOf("jump", "ladder", "lift", "drop"), "jump",
		"Tells the game how to take it.")
	LinkTwoWay = Link.add("twoWay", boolean, "", "It leads back too. Without it, true for all but a drop.")
)

func isKinematic(s *Subject) string {
	return unless(s.Body == "kinematic", "the node is not kinematic")
}
