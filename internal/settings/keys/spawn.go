package keys

import "math"

// Instances of prefabs.
var (
	Prefab = Entity.add("prefab", word, "",
		"Makes the node an instance of a prefab. "+
			"It stands for the prefab's root, and its other settings override the root's.").evenIfLeftOut()
	DefinePrefab = Entity.add("definePrefab", word, "",
		"Makes the node and those below it a prefab with this name, instead of a part of the scene.").evenIfLeftOut()
	AutoSpawn = Entity.group("autoSpawn",
		"On a prefab's root: how its instances are spawned.").whenSet("the node is not spawned").evenIfLeftOut()
	AutoSpawnEnabled = AutoSpawn.short("enabled", boolean, "",
		"Instances are spawned at run time. Without it, true if another autoSpawn key is set.")
	SpawnOwned = AutoSpawn.add("spawnOwned", boolean, "true",
		"An instance is left out of the scene's entities, and listed to be spawned for each player.")
	SpawnPermissions = AutoSpawn.add("ownerPermissions", permissions, "ALL", "What the player may change.")
)

// A prefab's declaration.
var (
	prefabDef  = root("A prefab: a glTF file, one node of one, or a variant of another prefab.")
	PrefabFile = prefabDef.short("file", word, "", "The glTF file.")
	PrefabNode = prefabDef.add("node", word, "", "The root, by path or unique name. Without it, the file's own root.")
	PrefabBase = prefabDef.add("base", word, "", "In place of a file: the prefab that this is a variant of.")
	PrefabID   = prefabDef.add("id", integer.Between(1, math.MaxInt32), "",
		"A fixed ID. Without it, a hash of the name.")
	PrefabSet = prefabDef.section("set", One, Entity, "Settings over those of the root.")

	Prefabs = Project.section("prefabs", Named, prefabDef, "Prefabs. Every scene publishes all of them.")
	Pools   = Project.add("pools", raw, "",
		"A map from a prefab's name to how many to allocate (8 without a count), or the path of a pool manifest.")
	_ = Sidecar.share(Pools)
)
