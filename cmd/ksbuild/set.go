package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/tool/edit"
	"ksbuild/internal/tool/explain"
)

func newSet() *cobra.Command {
	return editCommand(&cobra.Command{
		Use:   "set SCENE ENTITY KEY=VALUE...",
		Short: "Set an entity's settings in the sidecar",
		Long: `Set writes to NAME.ks.yaml, keeping its comments and order, and never touches the
glTF. ENTITY is a path, a unique name or an ID. If a change would cause an error,
nothing is written. It first tidies the sidecar, as "ids tidy" does.`,
		Example: "  ksbuild set arena.gltf Props/Crate.001 body=dynamic mass=20 'collider.size=[1, 2, 1]'",
	}, func(arg string) (edit.Change, bool) {
		key, value, ok := strings.Cut(arg, "=")
		return edit.Change{Key: strings.TrimPrefix(key, "ks."), Value: value}, ok && key != ""
	})
}

func newUnset() *cobra.Command {
	return editCommand(&cobra.Command{
		Use:     "unset SCENE ENTITY KEY...",
		Short:   "Remove an entity's settings from the sidecar",
		Long:    "Unset removes keys, or groups of keys, from NAME.ks.yaml, so that earlier\nlayers apply again.",
		Example: "  ksbuild unset arena.gltf Props/Crate.001 mass scripts.Door",
	}, func(arg string) (edit.Change, bool) {
		return edit.Change{Key: strings.TrimPrefix(arg, "ks."), Unset: true}, !strings.Contains(arg, "=")
	})
}

func editCommand(cmd *cobra.Command, parse func(string) (edit.Change, bool)) *cobra.Command {
	var flags sceneFlags
	flags.register(cmd)
	cmd.Args = cobra.MinimumNArgs(3)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var changes []edit.Change
		for _, arg := range args[2:] {
			change, ok := parse(arg)
			if !ok {
				return usagef("%q does not fit: %s", arg, cmd.Use)
			}
			changes = append(changes, change)
		}
		return editSidecar(cmd, &flags, args[0], func(s *edit.Session) error {
			var problems diag.List
			node, ok := explain.Find(s.Result, args[1], &problems)
			if !ok {
				return showDiagnostics(cmd, problems)
			}
			file, path := s.Level.Authored.FileOf(node), s.Level.Authored.OwnPath(node)
			if file.Name == s.Subject().Name || path == "" {
				return applyChanges(cmd, s, node, changes)
			}
			return editSidecar(cmd, &flags, file.Path(), func(own *edit.Session) error {
				return applyInFile(cmd, own, path, changes)
			})
		})
	}
	return cmd
}

// editSidecar opens a scene for change, which saves it. It starts again if another command has saved first.
func editSidecar(cmd *cobra.Command, flags *sceneFlags, scene string, change func(*edit.Session) error) error {
	opts, err := flags.forPipeline()
	if err != nil {
		return err
	}
	defer finishRemote(cmd, opts, scene)
	return edit.Retry(cmd.Context(), func() error {
		s := edit.Open(cmd.Context(), scene, flags.choices.Project, opts)
		defer func() { s.Close() }()
		if s.Published == nil || s.Project.Broken || s.Level.Authored.HasBrokenSidecar() {
			return errors.Join(showDiagnostics(cmd, s.Problems()), errReported)
		}
		return change(s)
	})
}

// applyInFile changes the node that has a path in the session's own file.
func applyInFile(cmd *cobra.Command, s *edit.Session, path string, changes []edit.Change) error {
	file := s.Subject()
	node, ok := file.Own.Find(path)
	if !ok {
		return fmt.Errorf("%s no longer has the node %q", s.Scene, path)
	}
	return applyChanges(cmd, s, file.First+node, changes)
}

func applyChanges(cmd *cobra.Command, s *edit.Session, node int32, changes []edit.Change) error {
	var problems diag.List
	path := s.Level.Authored.OwnPath(node)
	outdated := s.Subject().Own.OutdatedPaths()
	err := s.Edit(cmd.Context(), []int32{node}, changes, true)
	if refused, ok := errors.AsType[*edit.Refused](err); ok {
		problems = refused.Problems
	} else if err != nil {
		return err
	} else if !s.CanUndo() {
		for _, c := range changes {
			if k, _ := keys.Entity.Lookup(c.Key, s.Project.Scripts.Declared); k == nil {
				problems = append(problems, keys.Entity.Misspelled(c.Key, s.Project.Scripts.Declared)...)
			}
		}
	}
	if problems != nil {
		for i := range problems {
			problems[i].Place = diag.Place{File: s.Scene} // the lines were never written
		}
		return showDiagnostics(cmd, problems)
	}
	verb := "Unchanged"
	if s.Dirty() {
		verb = "Updated"
	}
	if err := s.Save(); err != nil {
		return err
	}
	listTidied(cmd.ErrOrStderr(), outdated)
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s %s in %s\n", verb, text.Safe(path), text.Safe(s.SidecarPath()))
	return err
}
