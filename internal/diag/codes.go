package diag

import (
	"slices"
	"strings"
	"sync"
)

// Code is a kind of problem. Its name is stable: CI scripts and `silence` use it.
type Code struct {
	Name     string
	Severity Severity
	Summary  string
	Fix      string
}

var codes []*Code

func code(name string, severity Severity, summary, fix string) *Code {
	c := &Code{name, severity, summary, fix}
	codes = append(codes, c)
	return c
}

// Codes returns every code, by name.
func Codes() []*Code {
	return slices.SortedFunc(slices.Values(codes), func(a, b *Code) int { return strings.Compare(a.Name, b.Name) })
}

// Names returns the name of every code, sorted.
func Names() (names []string) {
	for _, c := range Codes() {
		names = append(names, c.Name)
	}
	return names
}

// Lookup returns the code with a name, or nil.
func Lookup(name string) *Code {
	if i := slices.IndexFunc(codes, func(c *Code) bool { return c.Name == name }); i >= 0 {
		return codes[i]
	}
	return nil
}

var notes sync.Map // from a *Code to its AsNote

// AsNote returns the code for a case that is only advice. It is the same value each
// time, since the renderers count diagnostics by their codes.
func (c *Code) AsNote() *Code {
	if c.Severity == Note {
		return c
	}
	note, _ := notes.LoadOrStore(c, &Code{c.Name, Note, c.Summary, c.Fix})
	return note.(*Code)
}

// Files.
var (
	Unreadable = code("unreadable-file", Error,
		"A file is missing or cannot be read.",
		"check the path and its permissions")
	Unwritable = code("unwritable-output", Error,
		"A published file cannot be written. The earlier output is left as it was.",
		"check the folder's permissions and free space, or choose another with -o")
	TooLarge = code("too-large", Error,
		"A file is past one of the stated limits.",
		"split the file; docs/limits.md lists the limits")
	MisnamedFile = code("misnamed-file", Warning,
		"A file looks like a project file or a sidecar, and its name does not end in .yaml.",
		"give it the ending .yaml, or ksbuild will not read it")
	NoScenes = code("no-scenes", Error,
		"A folder or a pattern holds no .gltf, .glb or .blend file.",
		"name a scene, or list the scenes under `scenes` in ksbuild.yaml")
	OutputClash = code("output-clash", Error,
		"Two scenes whose names differ only in folder, case or extension would overwrite each other's output.",
		"rename one scene, or publish them to different folders")

	OutputReplaced = code("output-replaced", Note,
		"A scene's output replaced that of a scene with the same path in another project, or in another checkout.",
		"if they are different levels, rename one or publish them to different folders")

	CacheFailed = code("cache-failed", Note,
		"The geometry cache cannot be used. The result is the same, only slower.",
		"choose another folder with --cache-dir, or pass --no-cache")
	RemoteFailed = code("remote-cache-failed", Warning,
		"The remote cache is slow, wrong or out of reach, or refuses uploads. "+
			"The result is the same, only slower, so under --strict this is a note and the run passes.",
		"check the server and the URL, or pass --remote-cache= to go without")
	BadGLTF = code("bad-gltf", Error,
		"The file breaks the glTF 2.0 specification.",
		"export the scene again")
	_ = code("truncated-file", Error,
		"A file is shorter than its header says.",
		"export or copy the file again, and let it finish")
	_ = code("missing-buffer", Error,
		"A .gltf file's buffer does not exist.",
		"copy the .bin file along with the .gltf")
	_ = code("unsafe-buffer", Error,
		"A buffer is a URL, or lies outside both the scene's folder and the project's.",
		"move the buffer beside the scene")
	_ = code("node-cycle", Error,
		"A node is its own ancestor.",
		"export the scene again")
	_ = code("unsupported-extension", Error,
		"The file requires an extension that may change geometry and that ksbuild does not know.",
		"export the scene without it")
	OtherScenes = code("other-scenes", Note,
		"The file has several glTF scenes, and one of them is published.",
		"choose it with `scene:` in the sidecar")
	EmptyScene = code("empty-scene", Warning,
		"The scene has no entities.",
		"check that the export includes the level's objects")
)

// Settings.
var (
	BadYAML = code("bad-yaml", Error,
		"The project file or a sidecar is not valid YAML.",
		"check the indentation, brackets and quotes at or above this line")
	DuplicateKey = code("duplicate-key", Error,
		"One map gives the same key twice.",
		"remove one of the two, or rename it if both are meant")
	UnknownKey = code("unknown-key", Error,
		"A key is not a setting.",
		"`ksbuild explain WORD` finds a key, also by Unity's, "+
			"Godot's or Blender's word for it; docs/settings.md lists them all")
	MissingKey = code("missing-key", Error,
		"A key that has no default is left out.",
		"add the key that the message names; `ksbuild explain KEY` says what it takes")
	BadValue = code("bad-value", Error,
		"A value has the wrong type, or is not one of the allowed words.",
		"write it as the message says; `ksbuild explain KEY` gives the type, the default and an example")
	OutOfRange = code("out-of-range", Error,
		"A number is outside its setting's range.",
		"keep within the limits that the message gives; `ksbuild explain KEY` has the range and the unit")
	UnknownName = code("unknown-name", Error,
		"A name refers to something that is not declared.",
		"declare it in ksbuild.yaml, or correct the name")
	BadPattern = code("bad-pattern", Error,
		"A glob cannot be parsed.",
		`close every [ and {, or escape it with \`)
	UnknownNode = code("unknown-node", Error,
		"A path or a name matches no node of the scene.",
		"give the node's present path, which `ksbuild inspect` lists, or remove the entry")
	UnstablePath = code("unstable-path", Warning,
		"A path depends on the order of nodes, which can change with every export.",
		"give the node a name that is unique among its siblings")
	NoEffect = code("no-effect", Warning,
		"A setting is valid but does nothing where it is.",
		"remove it, or move it to the node that it is meant for")
)

// Entities and shapes.
var (
	ZeroScale = code("zero-scale", Warning,
		"A node is scaled to zero on every axis, so it and all below it are left out.",
		"restore its scale, or set `ignore`")
	BadTransform = code("bad-transform", Error,
		"A node's world position, size or mass does not fit a 32-bit float.",
		"check the scale of the node and of its parents")
	NoMesh = code("no-mesh", Error,
		"A collider needs a mesh, and its node has none at or below it.",
		"put a mesh under the node, or choose a primitive and give its dimensions")
	DefaultSize = code("default-size", Warning,
		"A round primitive, or a box on a group, has no mesh to fit and lacks dimensions, so it has the default size.",
		"give its dimensions, or leave a mesh below it unmarked")
	EmptyMesh = code("empty-mesh", Warning,
		"A mesh has no triangle with an area, so it gives no collider.",
		"repair the mesh, or set `collider: none`")
	BadShape = code("bad-shape", Error,
		"A collider cannot be built from its mesh and dimensions.",
		"give the collider every dimension that the message asks for, or remove them all to have it fitted to the mesh")
	ReplacedMesh = code("replaced-mesh", Warning,
		"An unmarked mesh lost its collider, because a marked collider below it replaces it.",
		"set `body: static` on the mesh if that is meant, or `collider: mesh` to keep both")
	FlatHull = code("flat-hull", Warning,
		"A solid shape is thinner than a thousandth of its length. Engines lose such shapes, so it was thickened.",
		"give the mesh thickness, or use `collider: mesh`")
	LooseFit = code("loose-fit", Warning,
		"A generated collider is further from its mesh than the tolerance.",
		"raise collider.maxParts, collider.maxVertices or collider.tolerance, or use `collider: auto`")
	NotCooked = code("not-cooked", Note,
		"A mesh cannot be cooked as far as was asked within the tolerance, so it is published as triangles, "+
			"or some scenery is not joined.",
		"raise cook.tolerance, or give the node `cook: false`")
	Uncooked = code("uncooked", Note,
		"Cooking is off, and would make the level much smaller or safer to play on.",
		"put `cook: true` in ksbuild.yaml, or pass --cook; `cook: false` ends this note")
	OverBudget = code("over-budget", Error,
		"A collider or a scene has more hull vertices, parts or triangles than the project's budgets allow.",
		"use a simpler collider, lower collider.maxParts or collider.maxVertices, or raise the budget")
)

// What other tools wrote.
var (
	BadExtension = code("bad-extension", Error,
		"A physics extension breaks its specification.",
		"export the scene again with the latest version of its exporter, or edit the file's JSON at this place")
	NotExpressible = code("not-expressible", Warning,
		"A physics extension says something that the published format cannot. It was approximated or left out. "+
			"For Godot's vehicle hints, which ordinary names often match, this is a note.",
		"check the result with `ksbuild explain`, and override it in the sidecar if need be")
	CombineMode = code("combine-mode", Warning,
		"Two of the file's materials combine differently here than its extension says. ksbuild follows PhysX.",
		"give the materials the same combine mode")
	HintSwitch = code("hint-switch", Warning,
		"A name with a Godot collision hint turned off the colliders of all unmarked meshes.",
		"set `unmarked` in ksbuild.yaml; or, if the name is no hint, rename the node or set `hints: false`")
	BadHint = code("bad-hint", Warning,
		"A name looks like a collision hint, and has no mesh to apply to. It was treated as an ordinary name.",
		"match the render mesh's name exactly, as its sibling or its child")
	QuantizedSize = code("quantized-size", Warning,
		"A collider's dimensions are in the space of a quantized mesh's node, which the quantizer has rescaled.",
		"fit the collider to the mesh, or put it on a child node of its own")
)

// Physics that is valid and probably wrong.
var (
	DynamicMesh = code("dynamic-mesh", Warning,
		"A dynamic body or a character has a triangle mesh or a plane. "+
			"PhysX will not simulate it, and other engines give it no volume.",
		"use `collider: convex` or `decompose`, or make the body kinematic")
	MeshTrigger = code("mesh-trigger", Warning,
		"A trigger is a triangle mesh. It has no inside, so it reports only what touches its surface, "+
			"and PhysX refuses it.",
		"use a box or `collider: convex`")
	InsideOut = code("inside-out-mesh", Warning,
		"A closed triangle mesh faces inward, so bodies outside it pass through.",
		"flip its normals (Blender: Mesh > Normals > Recalculate Outside), unless it is a room")
	OpenMesh = code("open-mesh", Warning,
		"A moving body's triangle mesh has holes or mixed winding, so bodies can get inside it. "+
			"Static floors and walls may be open.",
		"close the mesh, or use `collider: convex`")
	ThinShape = code("thin-shape", Warning,
		"A dynamic body's shape is under 5 mm thick, or a primitive is thinner than a thousandth of its length. "+
			"It will jitter or be passed through.",
		"make the collider thicker than the mesh")
	TinyShape = code("tiny-shape", Warning,
		"A shape is under 1 cm long, which is below the tolerances of physics engines.",
		"enlarge it, or set `collider: none`")
	HugeShape = code("huge-shape", Warning,
		"A shape is over 5 km long, or 500 m on a dynamic body. Contacts with it lose precision.",
		"split it, or check the scene's units")
	CentimetreScale = code("centimetre-scale", Warning,
		"Most shapes are over 50 m long, or a character is over 20 m tall. The scene is probably in centimetres.",
		"export in metres, or scale the root by 0.01")
	MassRatio = code("mass-ratio", Warning,
		"A dynamic body is over 1,000 times as heavy as one that it can hit, or 100 times one that it is joined to. "+
			"Solvers let the light one sink or jitter.",
		"bring the masses closer with `mass` or `density`")
	StartsInside = code("starts-inside", Warning,
		"A dynamic body starts inside another collider, and will be thrown out of it.",
		"move the body clear, or give the two filters that do not collide")
	DeadFilter = code("dead-filter", Warning,
		"A filter that a collider uses neither collides with nor reports any other.",
		"two filters collide only if each one's `group` is in the other's `collide`")
	NoCollider = code("no-collider", Warning,
		"A dynamic body or a character has no solid collider, so it falls forever.",
		"give it a collider, or make it kinematic")
	UnusedRule = code("unused-rule", Warning,
		"A rule matches no node in any of its scenes.",
		"correct the glob; without a slash it matches names, and with one whole paths")
)

// Scripts and network settings.
var (
	BadDeclaration = code("bad-declaration", Error,
		"A script, a struct or a property is declared in a way that cannot work.",
		"compare it with the declarations in docs/scripts.md")
	EnumName = code("enum-name", Warning,
		"An enum value's name is not in the form ENUM_VALUE, so its display name comes out wrong.",
		"write it in capitals, with underscores between its words")
	EnumClash = code("enum-clash", Error,
		"Two values of an enum have the same display name, so input cannot tell them apart.",
		"rename one, or give it a `display`")
	WrongScript = code("wrong-script", Error,
		"A script is abstract, or is attached to the wrong kind of thing.",
		"attach an entity script to a node, and a room or player script to a room; for an abstract one, "+
			"attach a script derived from it")
	MissingScript = code("missing-script", Error,
		"A script requires another beside it.",
		"attach the other script too, with `scripts.NAME: true`")
	ReadOnly = code("read-only", Error,
		"A read-only property is set.",
		"remove the setting; the script's own default holds")
	ScriptWarning = code("script-warning", Warning,
		"A property is set whose declaration carries a warning.",
		"do as the script's author says, or put `silence: script-warning` on this node")
	Rounded = code("rounded", Warning,
		"A value of a resource range was rounded down to a step.",
		"write the rounded value")
	BadReference = code("bad-reference", Error,
		"A reference names something that exists and is not what the property needs.",
		"refer to an entity or an asset of the property's type")
	PropertyID = code("property-id", Error,
		"Two synced properties, or one and animation sync, use the same ID.",
		"give one of them an `id` that no other synced property here has")
	NetworkConflict = code("network-conflict", Error,
		"Two network settings contradict each other.",
		"remove the one that is not meant; docs/network.md says which go together")
	InputConflict = code("input-conflict", Error,
		"Two input bindings share a control or an ID.",
		"bind another control, or put the two in different contexts")
)

// Prefabs.
var (
	PrefabCycle = code("prefab-cycle", Error,
		"A prefab contains an instance of itself, or is a variant of itself.",
		"remove the instance, or the `base`, that leads back to the prefab")
	BadAutoSpawn = code("bad-auto-spawn", Error,
		"Auto-spawn is set outside a prefab, or no room lets players spawn it.",
		"set autoSpawn on a prefab's root, and place an instance with `prefab`")
)

// IDs.
var (
	DuplicateID = code("duplicate-id", Error,
		"Two entities have the same fixed ID. Duplicating an object in Blender copies its properties.",
		"change or remove `id` on one of them")
	BadLock = code("bad-lock", Error,
		"The ID lock cannot be read.",
		"restore it from version control")
	LockOutdated = code("lock-outdated", Error,
		"With --locked, the lock is missing or an ID would be added, retired or given a new path.",
		"run `ksbuild publish` without --locked and commit the lock")
	LockRepaired = code("lock-repaired", Note,
		"The lock had doubled lines or conflict markers from a merge, and both sides were read.",
		"publish, and commit the repaired lock")
	LockUnwritable = code("lock-unwritable", Warning,
		"The lock cannot be written, so a later rename cannot be followed.",
		"make the scene's folder writable, or pass --locked")
	OrphanLock = code("orphan-lock", Warning,
		"A lock has no scene beside it.",
		"if the scene was renamed, rename its lock too; else delete the lock")
	Renamed = code("renamed", Note,
		"An entity has a new path and keeps its ID.",
		"if it is another object, run `ksbuild ids retire` on it")
	AmbiguousRename = code("ambiguous-rename", Warning,
		"A new entity could be one that is gone, but the evidence does not single it out. It got a new ID.",
		"run `ksbuild ids move SCENE OLD NEW` to give it the old ID")
	ContestedRename = code("contested-rename", Warning,
		"An entity's name points to one ID, and its pose or mesh to another, "+
			"as when two objects trade names or places.",
		"if the ID went to the wrong object, run `ksbuild ids move`; a `uid` on each object ends all doubt")
	Remade = code("remade", Note,
		"An entity has both a new pose and a new mesh, and keeps its ID by its path alone.",
		"if it is another object, run `ksbuild ids retire` on it")
	Restored = code("restored", Note,
		"An entity that was deleted is back with the same `uid`, and has its ID again.",
		"if it is another object, give it another uid")
	MergedID = code("merged-id", Warning,
		"Two branches each made an entity at one path, and so with one ID. After the merge only one of them keeps it.",
		"update whatever has stored the ID for this entity; objects with a `uid` never clash")
	ReusedPath = code("reused-path", Warning,
		"A path in the sidecar now leads to another node than the one that it was written for.",
		"run `ksbuild ids tidy SCENE`")
	DuplicateUID = code("duplicate-uid", Warning,
		"Two nodes with one parent have the same `uid`. Duplicating an object in Blender copies its properties.",
		"change or remove `uid` on the copy")
	IDChanged = code("id-changed", Warning,
		"A fixed ID changes the ID that an entity was published with.",
		"remove `id` if clients or saved games use the old one")
	IDReused = code("id-reused", Warning,
		"A fixed ID belongs, or once belonged, to an entity with another path.",
		"choose another ID, unless this is the same object")
)

// Server sources.
var (
	SourceSyntax = code("source-syntax", Warning,
		"Part of a server source file cannot be understood, so scripts or properties may be missing.",
		"check that the file compiles; docs/script-sources.md lists what is read")
	SourceProperty = code("source-property", Warning,
		"An editable member is left out: it cannot be set, or its type cannot be published.",
		"give it one of the types in docs/script-sources.md, or stop marking it as editable")
	SourceValue = code("source-value", Warning,
		"A default, an enum value or an attribute's argument is not a constant that ksbuild can work out.",
		"write it with literals and constants from the files under scriptSources")
	SourceBase = code("source-base", Warning,
		"A type has editable members, and is not a script or has a base that cannot be found.",
		"add the file that declares its base to scriptSources")
	SourceCondition = code("source-condition", Warning,
		"An #if block that is not read holds a script or an editable member.",
		"move it out of the block, or #define or #undef the symbol at the top of the file")
	SourceAttribute = code("source-attribute", Warning,
		"An attribute, a tag option or a directive looks like one of ksbuild's and is not.",
		"use one of those that docs/script-sources.md lists")
	SourceLanguage = code("source-language", Error,
		"A file under scriptSources is neither C# nor Go.",
		"narrow the pattern to *.cs or *.go")
)

// Shattering.
var (
	CannotFracture = code("cannot-fracture", Error,
		"Only a mesh that is not flat can be shattered.",
		"give it thickness; in Blender, the Solidify modifier does")
	ImageLeftOut = code("image-left-out", Warning,
		"The file for clients links to an image, since it could not take it in.",
		"put the image in the project, and refer to it by a relative path")
	LostShading = code("lost-shading", Warning,
		"The fragments lack normals or UVs that their source has.",
		"shatter an export without Draco, skins or shape keys")
)
