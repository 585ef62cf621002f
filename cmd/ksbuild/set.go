package main

import (
	"math"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/tool/edit"
)

const entityHelp = `ENTITY is a path, a unique name, an ID, or a glob in quotes. As in a rule, a glob
without a slash matches names, and one with a slash matches whole paths.`

func newSet() *cobra.Command {
	return editCommand(&cobra.Command{
		Use:   "set [SCENE] ENTITY KEY=VALUE...",
		Short: "Set an entity's settings in the sidecar",
		Long: `Set writes to NAME.ks.yaml, keeping its comments and order, and never touches the
glTF. If a change would cause an error, nothing is written. It first tidies the
sidecar, as "ids tidy" does. Vectors are Y-up, as in glTF.

` + entityHelp,
		Example: examples(
			"ksbuild set 'Crate*' body=dynamic mass=20",
			"ksbuild set arena.gltf Props/Crate.001 collider=box 'collider.size=[1, 2, 1]'"),
	}, "name an entity, and then what to set as KEY=VALUE", parseSet)
}

func newUnset() *cobra.Command {
	return editCommand(&cobra.Command{
		Use:   "unset [SCENE] ENTITY KEY...",
		Short: "Remove an entity's settings from the sidecar",
		Long: `Unset removes keys, or groups of keys, from NAME.ks.yaml, so that earlier
layers apply again.

` + entityHelp,
		Example: examples("ksbuild unset 'Crate*' mass", "ksbuild unset arena.gltf Props/Crate.001 mass scripts.Door"),
	}, "name an entity, and then the keys to remove", parseUnset)
}

// changeParser reads one of the arguments after the entity.
type changeParser func(arg string) (edit.Change, error)

func parseSet(arg string) (edit.Change, error) {
	key, value, hasValue := strings.Cut(arg, "=")
	if !hasValue || key == "" {
		return edit.Change{}, usagef("%q is not KEY=VALUE; put no spaces around the =, and quote what has spaces. "+
			"Several entities need a glob, such as '{Door,Gate}'", arg)
	}
	return edit.Change{Key: strings.TrimPrefix(key, "ks."), Value: value}, nil
}

func parseUnset(arg string) (edit.Change, error) {
	key, _, hasValue := strings.Cut(arg, "=")
	if hasValue {
		return edit.Change{}, usagef("%q has a value; unset takes only the key, %q", arg, key)
	}
	return edit.Change{Key: strings.TrimPrefix(key, "ks."), Unset: true}, nil
}

// editCommand completes set or unset. missing says what its arguments are.
func editCommand(cmd *cobra.Command, missing string, parse changeParser) *cobra.Command {
	var flags sceneFlags
	flags.register(cmd)
	cmd.Args = takes(2, math.MaxInt, missing)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		scene, rest, err := cutScene(cmd, args, flags.choices.Project)
		if err != nil {
			return err
		}
		if len(rest) < 2 {
			return usagef("%s", missing)
		}
		changes, err := parseChanges(rest[1:], parse)
		if err != nil {
			return err
		}
		request := editRequest{cmd: cmd, flags: &flags, query: rest[0], changes: changes}
		return editSidecar(cmd, &flags, scene, request.apply)
	}
	return cmd
}

func parseChanges(args []string, parse changeParser) (changes []edit.Change, _ error) {
	for _, arg := range args {
		change, err := parse(arg)
		if err != nil && isFile(arg) {
			return nil, usagef("%q is a file; name the scene first, and put a glob in quotes", arg)
		} else if err != nil {
			return nil, err
		}
		changes = append(changes, change)
	}
	return changes, nil
}
