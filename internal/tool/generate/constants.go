package generate

import (
	"cmp"
	"slices"
	"strings"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/scripts"
	"ksbuild/sceneconfig"
)

// topic is what a set of constants is about.
type topic struct {
	name    string // of the class in C#, and of the object in TypeScript
	prefix  string // of each constant in Go
	isText  bool   // each value is the constant's own name, and not a uint32
	summary string
}

var (
	scriptNames = topic{"Scripts", "Script", true, "The names of the scripts."}
	groupMasks  = topic{"Groups", "Group", false, "The bits of the collision groups."}
	roomNames   = topic{"Rooms", "Room", true, "The names of the rooms."}
	clipNames   = topic{"Clips", "Clip", true, "The names of the clips."}
	prefabNames = topic{"Prefabs", "Prefab", true, "The names of the prefabs."}
	prefabIDs   = topic{"PrefabIds", "PrefabID", false, "The IDs of the prefabs."}
	entityIDs   = topic{"EntityIds", "EntityID", false, "The IDs that the setting id fixes in a level."}
	localIDs    = topic{"LocalIds", "LocalID", false, "The IDs that the setting id fixes inside a prefab."}
	assetIDs    = topic{"AssetIds", "AssetID", false, "The IDs of the assets."}
	inputIDs    = topic{"InputIds", "InputID", false, "The IDs of the inputs. Each type of input has its own."}

	topics = []topic{
		scriptNames, groupMasks, roomNames, clipNames, prefabNames, prefabIDs, entityIDs, localIDs, assetIDs, inputIDs,
	}
)

// constant is a name from a scene, with its number if its topic has those.
type constant struct {
	name   string
	number uint32
}

// set is the constants of a topic, in the order of their names.
type set struct {
	topic
	constants []constant
}

// Scene is what one level names.
type Scene struct {
	name      string
	constants map[topic][]constant
}

// SceneOf takes the names from a level that has no errors.
func SceneOf(r *pipeline.Result) Scene {
	published := r.Published
	s := Scene{published.Name, map[topic][]constant{}}
	for bit, name := range published.Groups {
		s.add(groupMasks, name, 1<<bit)
	}
	for i := range published.Rooms {
		s.add(roomNames, published.Rooms[i].Name, 0)
	}
	s.addClips(published.Rig)
	for i := range published.Skeletons {
		s.addClips(&published.Skeletons[i])
	}
	for _, p := range published.Prefabs {
		s.addClips(p.Rig)
		s.add(prefabNames, p.Name, 0)
		s.add(prefabIDs, p.Name, p.ID)
	}
	for _, asset := range published.Assets {
		s.add(assetIDs, asset.Name, asset.ID)
	}
	for _, input := range published.Inputs {
		s.add(inputIDs, input.Name, input.ID)
	}
	s.addFixedIDs(entityIDs, "", r.Level)
	for _, prefab := range r.Prefabs {
		s.addFixedIDs(localIDs, prefab.Authored.Prefab.Name+": ", prefab)
	}
	return s
}

func (s Scene) add(t topic, name string, number uint32) {
	s.constants[t] = append(s.constants[t], constant{name, number})
}

func (s Scene) addClips(rig *sceneconfig.Rig) {
	if rig == nil {
		return
	}
	for _, clip := range rig.Clips {
		s.add(clipNames, clip.Name, 0)
	}
}

func (s Scene) addFixedIDs(t topic, prefix string, scene *pipeline.Scene) {
	for i := range scene.Resolved.Entities {
		if id := scene.Identity.IDs[i]; id == scene.Resolved.Entities[i].Spec.ID {
			s.add(t, prefix+scene.Identity.Paths[i], id)
		}
	}
}

func gather(declared *scripts.Registry, scenes []Scene) (sets []set) {
	project := Scene{constants: map[topic][]constant{}}
	for _, script := range declared.Scripts {
		project.add(scriptNames, script.Name, 0)
	}
	scenes = append(slices.Clip(scenes), project)
	for _, t := range topics {
		sets = append(sets, set{t, merge(t, scenes)})
	}
	return sets
}

// merge gives a name once. If scenes have different numbers for it, each gets its scene's name in front.
func merge(t topic, scenes []Scene) (merged []constant) {
	numbers, differs := map[string]uint32{}, map[string]bool{}
	for _, s := range scenes {
		for _, c := range s.constants[t] {
			if other, seen := numbers[c.name]; seen && other != c.number {
				differs[c.name] = true
			}
			numbers[c.name] = c.number
		}
	}
	for _, s := range scenes {
		for _, c := range s.constants[t] {
			if differs[c.name] {
				c.name = s.name + ": " + c.name
			}
			merged = append(merged, c)
		}
	}
	slices.SortFunc(merged, func(a, b constant) int {
		return cmp.Or(cmp.Compare(a.name, b.name), cmp.Compare(a.number, b.number))
	})
	return slices.Compact(merged)
}

// wishes leaves out the folder that prefabs are usually in, which would only repeat the topic.
func (s *set) wishes(prefix string) (wishes []wish) {
	for _, c := range s.constants {
		name := c.name
		if s.topic == prefabNames || s.topic == prefabIDs || s.topic == localIDs {
			name = strings.TrimPrefix(strings.TrimPrefix(name, "Prefabs/"), "Prefab/")
		}
		wishes = append(wishes, wish{c.name, prefix + pascal(name)})
	}
	return wishes
}
