package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/stage/author"
	"ksbuild/internal/stage/identify"
	"ksbuild/internal/stage/identify/ids"
	"ksbuild/internal/stage/read/graph"
	"ksbuild/internal/tool/edit"
)

func newIDs() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ids",
		Short: "Correct a scene's ID lock, or the paths in its sidecar",
		Args:  onlySubcommands,
		RunE:  func(*cobra.Command, []string) error { return usagef("name a subcommand: move, retire or tidy") },
	}
	move, retire, tidy := newMove(), newRetire(), newTidy()
	cmd.Example = strings.Join([]string{move.Example, retire.Example, tidy.Example}, "\n")
	cmd.AddCommand(move, retire, tidy)
	return cmd
}

func newMove() *cobra.Command {
	const missing = "name the old path and the new one"
	return &cobra.Command{
		Use:               "move [SCENE] OLD NEW",
		Short:             "Give the entity at path NEW the ID that path OLD has or had",
		Example:           examples("ksbuild ids move arena.gltf Props/Crate.001 Loot/AmmoBox"),
		Args:              takes(2, 3, missing),
		ValidArgsFunction: completeScenes,
		RunE: func(cmd *cobra.Command, args []string) error {
			scene, paths, err := cutSceneBefore(cmd, args, 2, missing)
			if err != nil {
				return err
			}
			file, from := fileOfPath(scene, paths[0])
			other, to := fileOfPath(scene, paths[1])
			if other != file {
				return fmt.Errorf("%q is in %s and %q is in %s, and each has its own lock; "+
					"to carry an ID across, give it to the entity with `id`", paths[0], file, paths[1], other)
			}
			move := func(l *ids.Lock) error { return l.Move(from, to) }
			return editLock(cmd, file, move, fmt.Sprintf("Moved the ID of %q to %q", paths[0], paths[1]))
		},
	}
}

func newRetire() *cobra.Command {
	const missing = "name the entity's path"
	return &cobra.Command{
		Use:               "retire [SCENE] PATH",
		Short:             "Retire an entity's ID, so that the next publish gives it a new one",
		Example:           examples("ksbuild ids retire arena.gltf Props/Crate.001"),
		Args:              takes(1, 2, missing),
		ValidArgsFunction: completeScenes,
		RunE: func(cmd *cobra.Command, args []string) error {
			scene, paths, err := cutSceneBefore(cmd, args, 1, missing)
			if err != nil {
				return err
			}
			file, path := fileOfPath(scene, paths[0])
			retire := func(l *ids.Lock) error { return l.Retire(path) }
			return editLock(cmd, file, retire, fmt.Sprintf("Retired the ID of %q", paths[0]))
		},
	}
}

func newTidy() *cobra.Command {
	var flags sceneFlags
	cmd := &cobra.Command{
		Use:   "tidy [SCENE]",
		Short: "Rewrite the sidecar's paths to the present ones",
		Long: `Tidy gives each entry and reference in NAME.ks.yaml the path that its object has
now, and keeps the comments and the order. No ID changes. Commit the lock too.`,
		Example: "  ksbuild ids tidy arena.gltf",
		Args:    atMost(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			scene, err := sceneOf(cmd, args, flags.choices.Project)
			if err != nil {
				return err
			}
			var parts []string
			err = editSidecar(cmd, &flags, scene, func(s *edit.Session) error {
				parts = untidyParts(s)
				return tidy(cmd, s)
			})
			for i := 0; i < len(parts) && err == nil; i++ {
				err = editSidecar(cmd, &flags, parts[i], func(s *edit.Session) error { return tidy(cmd, s) })
			}
			return err
		},
	}
	flags.register(cmd)
	return cmd
}

// fileOfPath returns the file of a level whose lock has a path, and the path as that lock has it.
func fileOfPath(scene, path string) (file, own string) {
	proj, _ := project.Of(scene, "") // only the sidecars matter
	if proj.Levels().Of(scene) != nil {
		return scene, path
	}
	for _, part := range proj.Parts(scene) {
		if own, isInPart := strings.CutPrefix(path, graph.Escape(project.Name(part))+"/"); isInPart {
			return part, own
		}
	}
	return scene, path
}

// untidyParts returns the parts whose sidecars have outdated paths, if the session is that of a whole level.
func untidyParts(s *edit.Session) (files []string) {
	if s.Subject().Name != "" {
		return nil
	}
	for _, part := range s.Level.Authored.Files()[1:] {
		if part.Own.OutdatedPaths() != nil {
			files = append(files, part.Path())
		}
	}
	return files
}

func tidy(cmd *cobra.Command, s *edit.Session) error {
	outdated, err := s.Tidy(cmd.Context())
	if err != nil {
		return err
	}
	if err := s.Save(); err != nil {
		return err
	}
	listTidied(cmd.OutOrStdout(), outdated)
	count := text.Count(len(outdated), "path")
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "Tidied %s in %s\n", count, text.Safe(s.SidecarPath()))
	return err
}

func listTidied(w io.Writer, outdated []author.PathUse) {
	for _, use := range outdated {
		switch {
		case use.Present != "":
			fmt.Fprintf(w, "line %d: %q is now %q\n", use.At.Line, use.Path, use.Present)
		case use.IsEntry:
			fmt.Fprintf(w, "line %d: the object of %q is gone, so its entry is now a comment\n", use.At.Line, use.Path)
		default:
			fmt.Fprintf(w, "line %d: the object of %q is gone, so this now refers to the new one\n",
				use.At.Line, use.Path)
		}
	}
}

func editLock(cmd *cobra.Command, scene string, edit func(*ids.Lock) error, done string) error {
	if diags := identify.EditLock(scene, edit); diags != nil {
		return showDiagnostics(cmd, diags)
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s. Publish again and commit the lock.\n", done)
	return err
}
