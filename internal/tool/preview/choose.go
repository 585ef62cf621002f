package preview

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/tool/look"
	"ksbuild/sceneconfig"
)

// momentOf returns the time in the clips that the options ask for.
func momentOf(s *sceneconfig.Scene, opts Options) (look.Moment, error) {
	if opts.Time == nil {
		return look.Moment{}, nil
	}
	known := look.ClipNames(s)
	if known == nil {
		return look.Moment{}, errors.New("the scene has no clips; set `body: kinematic` or `hitboxes` on what is animated")
	}
	for _, name := range opts.Clips {
		if !slices.Contains(known, name) {
			return look.Moment{}, fmt.Errorf("there is no clip %q; %s", name, text.Suggest(name, known, ""))
		}
	}
	if opts.Clips == nil {
		return look.Moment{Clips: known, Seconds: *opts.Time}, nil
	}
	return look.Moment{Clips: opts.Clips, Seconds: *opts.Time}, nil
}

// choice is the part of a scene that is drawn.
type choice struct {
	entities []*sceneconfig.Entity
	spawns   []*sceneconfig.PlayerSpawn
}

// choose returns what is at or below the entity with a name, or all for "".
func choose(s *sceneconfig.Scene, moment look.Moment, name string) (chosen *choice, err error) {
	path := ""
	if name != "" {
		if path, err = pathOf(s, name); err != nil {
			return nil, err
		}
	}
	chosen = &choice{}
	entities := moment.Entities(s)
	for i := range entities {
		if e := &entities[i]; name == "" || within(e.Path, path) {
			chosen.entities = append(chosen.entities, e)
		}
	}
	for i := range s.PlayerSpawns {
		if spawn := &s.PlayerSpawns[i]; name == "" || within(spawn.Path, path) {
			chosen.spawns = append(chosen.spawns, spawn)
		}
	}
	return chosen, nil
}

func within(path, root string) bool { return path == root || strings.HasPrefix(path, root+"/") }

// pathOf returns the path of an entity, or of a group of them.
func pathOf(s *sceneconfig.Scene, name string) (string, error) {
	var named, all []string
	for i := range s.Entities {
		e := &s.Entities[i]
		if within(e.Path, name) {
			return name, nil
		}
		if all = append(all, e.Path); e.Name == name || strconv.FormatUint(uint64(e.ID), 10) == name {
			named = append(named, e.Path)
		}
	}
	switch len(named) {
	case 0:
		return "", fmt.Errorf("there is no entity %q; %s", name, text.Suggest(name, all, "give a path, a unique name or an ID"))
	case 1:
		return named[0], nil
	}
	return "", fmt.Errorf("%d entities are named %q; give a path, such as %q", len(named), name, named[0])
}
