package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/scriptsource"
	"ksbuild/internal/tool/generate"
)

const defaultNamespace = "KsBuild.Generated"

type generateCommand struct {
	flags                          sceneFlags
	out                            outputFile
	language, goPackage, namespace string
	check                          bool
}

func newGenerate() *cobra.Command {
	var g generateCommand
	cmd := &cobra.Command{
		Use:   "generate [SCENE|FOLDER...] --lang LANGUAGE -o FILE",
		Short: "Write types and constants for a server",
		Long: `Generate writes one source file, with types for the project's scripts, structs and
enums, and constants for its groups, rooms, clips, prefabs, assets, inputs and fixed
IDs. A server that uses them fails to build when one is renamed. With no scenes, it
takes those that ksbuild.yaml lists.`,
		Example: "  ksbuild generate --lang go -o server/level/level.go\n" +
			"  ksbuild generate --lang csharp -o Server/Level.g.cs --namespace Game --check",
		RunE: g.run,
	}
	languages := []string{string(generate.Go), string(generate.CSharp), string(generate.TypeScript)}
	choiceFlag(cmd, &g.language, "lang", "the language", languages...)
	_ = cmd.MarkFlagRequired("lang") // the flag exists
	g.out.register(cmd, "source")
	flags := cmd.Flags()
	flags.BoolVar(&g.check, "check", false, "write nothing, and fail if the file is not up to date")
	flags.StringVar(&g.goPackage, "package", "", "the `name` of the Go package (default: that of the file's folder)")
	flags.StringVar(&g.namespace, "namespace", "", "the `name` of the C# namespace (default: "+defaultNamespace+")")
	g.flags.register(cmd)
	for _, name := range []string{"coordinates", "cook"} { // they change no name
		_ = flags.MarkHidden(name)
	}
	return cmd
}

func (g *generateCommand) run(cmd *cobra.Command, args []string) error {
	scope, err := g.scope()
	if err != nil {
		return err
	}
	plan := batch.NewPlan(args, g.flags.choices.Project)
	scenes, inputs, err := g.readScenes(cmd, plan)
	if err != nil {
		return err
	}
	source, err := generate.Source(generate.Language(g.language), scope, plan.Targets[0].Project.Scripts, scenes)
	if err != nil {
		return err
	}
	old, err := os.ReadFile(g.out.path)
	exists := !errors.Is(err, fs.ErrNotExist)
	if err != nil && exists {
		return fmt.Errorf("cannot read %s: %s", g.out.path, diag.Cause(err))
	}
	// Git or an editor may have changed the line ends, or added a byte order mark.
	old = bytes.ReplaceAll(bytes.TrimPrefix(old, []byte("\ufeff")), []byte("\r\n"), []byte("\n"))
	switch {
	case bytes.Equal(old, source):
		_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s is up to date\n", text.Safe(g.out.path))
		return err
	case g.check && !exists:
		return fmt.Errorf("%s is missing; run this command without --check, and commit the file", g.out.path)
	case g.check:
		const message = "%s is out of date from line %d; run this command without --check, and commit the file"
		return fmt.Errorf(message, g.out.path, firstDifferentLine(old, source))
	case scriptsource.IsGenerated(old):
		inputs = nil // scriptSources may match it
	}
	return g.out.save(cmd, source, inputs)
}

// scope checks the flags, and returns the package or the namespace.
func (g *generateCommand) scope() (string, error) {
	language := generate.Language(g.language)
	switch {
	case !slices.Contains(language.Extensions(), strings.ToLower(filepath.Ext(g.out.path))):
		return "", usagef("for %s, the output must be a %s file", language, text.Or(language.Extensions()))
	case g.goPackage != "" && language != generate.Go:
		return "", usagef("--package is for --lang go")
	case g.namespace != "" && language != generate.CSharp:
		return "", usagef("--namespace is for --lang csharp")
	case g.goPackage != "" && !generate.IsPackage(g.goPackage):
		return "", usagef("%q cannot be a Go package; use a name such as level", g.goPackage)
	case g.namespace != "" && !generate.IsNamespace(g.namespace):
		return "", usagef("%q cannot be a C# namespace; use a name such as Game.Level", g.namespace)
	case language == generate.Go:
		return cmp.Or(g.goPackage, generate.PackageFor(g.out.path)), nil
	}
	return cmp.Or(g.namespace, defaultNamespace), nil
}

// readScenes runs at least one scene, and returns the files that it read. Warnings are left to validate.
func (g *generateCommand) readScenes(cmd *cobra.Command, plan *batch.Plan) ([]generate.Scene, []string, error) {
	g.flags.choices.Cook = new(false)
	g.flags.choices.Validate = g.check // so that not even the cache is written
	opts, err := g.flags.forPipeline()
	if err != nil {
		return nil, nil, err
	}
	var scenes []generate.Scene
	var inputs []string
	diags := slices.Clone(plan.Diagnostics)
	for _, target := range plan.Targets {
		if first := plan.Targets[0]; target.Project != first.Project {
			const message = "%s and %s are in different projects; generate a file for each"
			return nil, nil, usagef(message, first.Path, target.Path)
		}
		r := pipeline.Run(cmd.Context(), target.Path, target.Project, opts)
		diags.Join(r.Diagnostics)
		if r.Published != nil && !diags.Fails(false) {
			scenes = append(scenes, generate.SceneOf(r))
			inputs = append(inputs, r.Inputs()...)
		}
		r.Close()
		if err := cmd.Context().Err(); err != nil {
			return nil, nil, err
		}
	}
	if len(scenes) == 0 || diags.Fails(false) {
		_ = showDiagnostics(cmd, diags) // it fails in any case
		return nil, nil, errReported
	}
	finishRemote(cmd, opts, plan.Targets[0].Path)
	return scenes, inputs, nil
}

func firstDifferentLine(a, b []byte) int {
	same := 0
	for same < min(len(a), len(b)) && a[same] == b[same] {
		same++
	}
	return 1 + bytes.Count(a[:same], []byte("\n"))
}
