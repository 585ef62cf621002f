package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/settings/project"
	"ksbuild/internal/tool/explain"
)

type explainCommand struct {
	flags sceneFlags
	room  string
	all   bool
}

func newExplain() *cobra.Command {
	var e explainCommand
	cmd := &cobra.Command{
		Use:   "explain [SCENE] ENTITY | KEY | CODE",
		Short: "Explain an entity, a setting or a diagnostic's code",
		Long: `With a node's path, name or entity ID, explain shows what was built for it and the
settings that are not at their defaults, each with its source and the values that
it overrode. With a key, it says what the setting means and what it takes; Unity's,
Godot's and Blender's words lead to ours. With a diagnostic's code, it says what
the code means and how to fix it.

A lone word is a code, else a key, else an entity. After a SCENE it is an entity.`,
		Example: examples(
			"ksbuild explain Crate",
			"ksbuild explain arena.gltf Props/Crate.001 --all",
			"ksbuild explain body.linearDamping",
			"ksbuild explain flat-hull"),
		Args: takes(1, 2, "name an entity, a setting or a diagnostic's code"),
		RunE: e.run,
	}
	cmd.Flags().StringVar(&e.room, "room", "", "the room that settings inherit from (default: the first)")
	cmd.Flags().BoolVarP(&e.all, "all", "a", false, "also show an entity's settings that are at their defaults")
	e.flags.register(cmd)
	return cmd
}

func (e *explainCommand) run(cmd *cobra.Command, args []string) error {
	e.flags.choices.Validate = true
	if len(args) == 1 {
		return e.explainWord(cmd, args[0])
	}
	scene, err := sceneOf(cmd, args[:1], e.flags.choices.Project)
	if err != nil {
		return err
	}
	r, diags, err := openScene(cmd, &e.flags, scene)
	if err != nil {
		return err
	}
	defer r.Close()
	return e.explainNode(cmd, r, diags, args[1])
}

// explainWord tries a code, a key and an entity. Looser matches of keys come last,
// so that Blender's Cube and a level's Door are taken for the nodes that they are.
func (e *explainCommand) explainWord(cmd *cobra.Command, word string) error {
	out := cmd.OutOrStdout()
	if code := diag.Lookup(word); code != nil {
		_, err := fmt.Fprintf(out, "%s (%s)\n\n%s\n\nFix: %s.\n", code.Name, code.Severity, code.Summary, code.Fix)
		return err
	}
	var ignored diag.List // they are shown with an entity, and a key needs no valid project
	declared := project.Load(cmp.Or(e.flags.choices.Project, project.Find(".")), &ignored).Scripts.Declared
	if topic := explain.KeyTopic(word, declared); topic != nil {
		return topic.Write(out)
	}

	scenes := batch.NewPlan(nil, e.flags.choices.Project).Choices()
	var r *pipeline.Result
	var diags diag.List
	if len(scenes) == 1 {
		var err error
		r, diags, err = runScene(cmd, &e.flags, scenes[0])
		if err != nil {
			return err
		}
		defer r.Close()
		if r.Published != nil && len(explain.Named(r, word)) > 0 {
			return e.explainNode(cmd, r, diags, word)
		}
	}

	if topic := explain.WordTopic(word, declared); topic != nil {
		return topic.Write(out)
	}
	if path := strings.TrimPrefix(word, "ks."); strings.HasPrefix(path, keys.Scripts.Path+".") {
		if problems := keys.Entity.Misspelled(path, declared); len(problems) > 0 {
			return usagef("%s; %s", problems[0].Message, problems[0].Hint)
		}
	}
	if r != nil && r.Published == nil {
		_ = showDiagnostics(cmd, diags) // they say why no entity was sought
	}
	return unknownWord(word, scenes, r)
}

// unknownWord says what a lone word may have been meant for. r is the run of the only scene, or nil.
func unknownWord(word string, scenes []string, r *pipeline.Result) error {
	if isSceneFile(word) {
		return usagef("name an entity after the scene; `ksbuild inspect %s` lists them", word)
	}
	problem, fix := "is not a code or a key", "to explain an entity, name its scene first"
	switch {
	case len(scenes) > 1:
		fix += ": " + text.Or(scenes)
	case r != nil && r.Published != nil:
		problem = "is not a code, a key or a node of " + r.Path
		if near := r.Level.Authored.Graph.Suggest(word); near != "" {
			return usagef("%q %s; %s", word, problem, near)
		}
		fix = "`ksbuild inspect` lists the entities"
	}
	if near, ok := text.Nearest(word, slices.Concat(diag.Names(), keys.Words())); ok {
		fix = fmt.Sprintf("did you mean %q?", near)
		if len(scenes) > 1 {
			fix += " An entity needs its scene first: " + text.Or(scenes)
		}
	}
	return usagef("%q %s; %s", word, problem, fix)
}

func (e *explainCommand) explainNode(cmd *cobra.Command, r *pipeline.Result, diags diag.List, query string) error {
	room, err := e.roomOf(r)
	if err != nil {
		return err
	}
	node, isFound := explain.Find(r, query, &diags)
	if !isFound && explain.KeyTopic(query, r.Project.Scripts.Declared) != nil {
		diags[len(diags)-1].Fix("to explain the key, leave the scene out: `ksbuild explain %s`", query)
	}
	write := explain.WriteBrief
	if e.all {
		write = explain.Write
	}
	if isFound {
		if err := write(cmd.OutOrStdout(), r, node, room); err != nil {
			return err
		}
	}
	// An error anywhere may be why a setting is missing, so all of those are shown.
	return showDiagnostics(cmd, slices.DeleteFunc(diags, func(d diag.Diagnostic) bool {
		isAboutNode := isFound && d.Entity == r.Level.Authored.Graph.Nodes[node].Path
		return d.Code.Severity != diag.Error && !isAboutNode
	}))
}

func (e *explainCommand) roomOf(r *pipeline.Result) (*keys.Record, error) {
	rooms := r.Level.Authored.Declared.Rooms
	var names []string
	for i, room := range rooms {
		if e.room == "" || e.room == room.Name {
			return &rooms[i], nil
		}
		names = append(names, room.Name)
	}
	return nil, usagef("there is no room %q; %s", e.room, text.Suggest(e.room, names, ""))
}
