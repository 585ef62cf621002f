package diag

// Navigation meshes, and the checks of play.
var (
	NavigationTooLarge = code("navigation-too-large", Error,
		"A level has too many cells, triangles or polygons for an agent's navigation mesh. "+
			"docs/limits.md has the limits.",
		"raise the agent's `cellSize`, or give far scenery a filter that the agent does not meet")
	Buried = code("buried", Warning,
		"An agent does not fit at a spawn or a goal, or has no ground there.",
		"move the marker into the open, over ground that the agent can stand on")
	Unreachable = code("unreachable", Warning,
		"An agent cannot get from a spawn to a goal, or to another spawn. Doors count as open.",
		"open the way, add a `link`, or say with `navigation.agents` whom the marker is for")
	Leak = code("leak", Warning,
		"An agent can walk from a spawn to a fall that meets no collider and no trigger.",
		"close the gap, or put a trigger below it that the agent's filter meets")
	LooseLink = code("loose-link", Warning,
		"An end of a link is not near an agent's navigation mesh, so the link is left out. "+
			"Near is three radii to the side, and the agent's height below.",
		"move the end over ground that the agent can stand on, or say with `navigation.agents` whom the link is for")
	OffMesh = code("off-mesh", Note,
		"A player could get somewhere that the navigation mesh does not lead, "+
			"so only those who follow paths are kept from it.",
		"widen the way, or add a `link`")
	LongLink = code("long-link", Note,
		"A link reaches past the next tile. The checks and package navmesh follow it, and Detour does not.",
		"give the agent a larger `tileSize`, or split the link")
	SidewaysGravity = code("sideways-gravity", Note,
		"Navigation takes +Y to be up, and the first room's gravity does not point down, so play is not checked.",
		"put a room with such gravity first, or set `check: false` on the agent")
)
