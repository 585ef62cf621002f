package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/identify/ids"
)

func newIDs() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ids",
		Short: "Correct a scene's ID lock",
		Args:  cobra.NoArgs,
		RunE:  func(*cobra.Command, []string) error { return usagef("name a subcommand: move or retire") },
	}
	cmd.AddCommand(&cobra.Command{
		Use:               "move SCENE OLD NEW",
		Short:             "Give the entity at path NEW the ID that path OLD has or had",
		Example:           "  ksbuild ids move arena.gltf Props/Crate.001 Loot/AmmoBox",
		Args:              cobra.ExactArgs(3),
		ValidArgsFunction: completeScenes,
		RunE: func(cmd *cobra.Command, args []string) error {
			return editLock(cmd, args[0], func(l *ids.Lock) error { return l.Move(args[1], args[2]) },
				fmt.Sprintf("Moved the ID of %q to %q", args[1], args[2]))
		},
	}, &cobra.Command{
		Use:               "retire SCENE PATH",
		Short:             "Retire an entity's ID, so that the next publish gives it a new one",
		Example:           "  ksbuild ids retire arena.gltf Props/Crate.001",
		Args:              cobra.ExactArgs(2),
		ValidArgsFunction: completeScenes,
		RunE: func(cmd *cobra.Command, args []string) error {
			return editLock(cmd, args[0], func(l *ids.Lock) error { return l.Retire(args[1]) }, fmt.Sprintf("Retired the ID of %q", args[1]))
		},
	})
	return cmd
}

func editLock(cmd *cobra.Command, scene string, edit func(*ids.Lock) error, done string) error {
	if diags := identify.EditLock(scene, edit); diags != nil {
		return showDiagnostics(cmd, diags)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s. Publish again and commit the lock.\n", done)
	return err
}
