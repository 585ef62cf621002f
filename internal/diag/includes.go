package diag

// Levels in several files.
var (
	BadInclude = code("bad-include", Error,
		"A file under `include` is missing, lies outside the project, is included twice, includes itself, "+
			"or has a name that the level has already.",
		"list each part once, by its path from the sidecar's folder, and keep it inside the project")
	LevelOnly = code("level-only", Error,
		"The sidecar of a part has `rooms` or `pools`, or that of a prefab's file has `include`.",
		"move it to the level's sidecar")
	SharedID = code("shared-id", Warning,
		"Two files of a level gave one ID to two entities, as after a merge or a copy of a lock. One gets a new ID.",
		"commit the lock, and update what has stored the old ID")
	PartOfLevel = code("part-of-level", Note,
		"A file that was named is a part, so the command ran on the level that includes it.",
		"to make it a level of its own, take it out of `include`")
)
