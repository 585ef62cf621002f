package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/tool/explain"
)

func newExplain() *cobra.Command {
	var flags sceneFlags
	var room string
	cmd := &cobra.Command{
		Use:   "explain SCENE ENTITY | explain CODE",
		Short: "Show where an entity's settings come from, or what a code means",
		Long: `With a scene and a node's path, name or entity ID, explain shows what was built
for it and every setting, with its source and the values that it overrode.
With a diagnostic's code, it says what the code means and how to fix it.`,
		Example: "  ksbuild explain arena.gltf Props/Crate.001\n  ksbuild explain flat-hull",
		Args:    cobra.RangeArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return explainCode(cmd, args[0])
			}
			return explainNode(cmd, &flags, args[0], args[1], room)
		},
	}
	cmd.Flags().StringVar(&room, "room", "", "the room that settings inherit from (default: the first)")
	flags.register(cmd)
	return cmd
}

func explainCode(cmd *cobra.Command, name string) error {
	code := diag.Lookup(name)
	if code == nil {
		if near, ok := text.Nearest(name, diag.Names()); ok {
			return usagef("%q is not a code; did you mean %q?", name, near)
		}
		return usagef("%q is not a code; to explain an entity, name the scene and then the entity", name)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s (%s)\n\n%s\n\nFix: %s.\n", code.Name, code.Severity, code.Summary, code.Fix)
	return err
}

func explainNode(cmd *cobra.Command, flags *sceneFlags, scene, query, roomName string) error {
	flags.choices.Validate = true
	r, diags, err := openScene(cmd, flags, scene)
	if err != nil {
		return err
	}
	defer r.Close()
	var rooms []string
	for _, room := range r.Level.Authored.Declared.Rooms {
		rooms = append(rooms, room.Name)
	}
	room := slices.Index(rooms, roomName)
	if room < 0 && roomName != "" {
		return usagef("there is no room %q; %s", roomName, text.Suggest(roomName, rooms, ""))
	}
	node, ok := explain.Find(r, query, &diags)
	if ok {
		if err := explain.Write(cmd.OutOrStdout(), r, node, &r.Level.Authored.Declared.Rooms[max(room, 0)]); err != nil {
			return err
		}
	}
	// An error anywhere may be why a setting is missing, so all of those are shown.
	return showDiagnostics(cmd, slices.DeleteFunc(diags, func(d diag.Diagnostic) bool {
		return d.Code.Severity != diag.Error && (!ok || d.Entity != r.Level.Authored.Graph.Nodes[node].Path)
	}))
}
