package main

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/cmd/ksbuild/internal/heap"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/store/remotecache"
	"ksbuild/publish"
)

// choice is a flag that takes one of some words.
type choice struct {
	value *string
	words []string
}

func (c choice) String() string { return *c.value }
func (c choice) Type() string   { return "word" }

func (c choice) Set(word string) error {
	i := slices.IndexFunc(c.words, func(w string) bool { return strings.EqualFold(w, word) })
	if ours, ok := keys.TranslateValue(word, c.words); ok && i < 0 {
		return fmt.Errorf("did you mean %q?", ours)
	}
	if i < 0 {
		return fmt.Errorf("use %s", text.Or(c.words))
	}
	*c.value = c.words[i]
	return nil
}

// choiceFlag adds a choice whose default is what value holds.
func choiceFlag(cmd *cobra.Command, value *string, name, help string, words ...string) {
	cmd.Flags().Var(choice{value, words}, name, help+": "+text.Or(words))
	complete := cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc(name, complete) // the flag exists
}

// choices is a flag that takes one of some words, each time that it is given.
type choices struct {
	choice
	all *[]string
}

func (c choices) String() string { return strings.Join(*c.all, ",") }

func (c choices) Set(word string) error {
	err := c.choice.Set(word)
	*c.all = append(*c.all, *c.value)
	return err
}

func choicesFlag(cmd *cobra.Command, all *[]string, name, help string, words ...string) {
	last := new(string)
	choiceFlag(cmd, last, name, help, words...)
	cmd.Flags().Lookup(name).Value = choices{choice{last, words}, all}
}

func completeScenes(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"gltf", "glb", "blend"}, cobra.ShellCompDirectiveFilterFileExt
}

const defaultCacheDir = "(default: $KSBUILD_CACHE_DIR, or in the user's cache folder)"

// sceneFlags are those of every command that runs the pipeline.
type sceneFlags struct {
	needsImages, needsNavigation bool // set by a command, and by no flag

	choices publish.Options
	remote  remoteFlags
}

func (f *sceneFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.choices.Project, "project", "",
		"the project `file` (default: the nearest ksbuild.yaml at or above the scene)")
	choiceFlag(cmd, &f.choices.Collider, "collider",
		"the collider of unmarked meshes", keys.Unmarked.Type.Enum.Names()...)
	choiceFlag(cmd, &f.choices.Coordinates, "coordinates",
		"the published coordinate system", keys.Coordinates.Type.Enum.Names()...)
	const cookHelp = "cook the scenes, or with =false do not, whatever the project says"
	flags.BoolFunc("cook", cookHelp, func(text string) error {
		cook, err := strconv.ParseBool(text)
		f.choices.Cook = &cook
		return err
	})
	flags.StringVar(&f.choices.CacheDir, "cache-dir", "", "the geometry cache's `folder` "+defaultCacheDir)
	flags.BoolVar(&f.choices.NoCache, "no-cache", false,
		"build all geometry afresh, and use neither the local nor the remote cache")
	f.remote.register(cmd)
	flags.IntVarP(&f.choices.Jobs, "jobs", "j", 0, "how many threads to use (default: one for each core)")
	markExclusive(cmd, "cache-dir", "no-cache")
	cmd.ValidArgsFunction = completeScenes
}

// registerGates adds the flags that make a run stricter.
func (f *sceneFlags) registerGates(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.choices.Locked, "locked", false, "fail if the ID lock would change")
	cmd.Flags().BoolVar(&f.choices.Strict, "strict", false, "fail on warnings")
}

// forPublish returns the choices, with those that the environment makes, and fits the process to them.
func (f *sceneFlags) forPublish() (publish.Options, error) {
	opts := f.choices
	if opts.Jobs < 0 {
		return opts, usagef("--jobs cannot be negative")
	}
	if opts.Jobs > 0 && opts.Jobs < runtime.GOMAXPROCS(0) {
		runtime.GOMAXPROCS(opts.Jobs) // the collector's threads count too
	}
	if opts.NoCache {
		return opts, nil
	}
	var err error
	opts.Remote, err = f.remote.config()
	return opts, err
}

// forPipeline returns the same choices for a command that looks into one scene.
func (f *sceneFlags) forPipeline() (pipeline.Options, error) {
	opts, err := f.forPublish()
	if err != nil {
		return pipeline.Options{}, err
	}
	config := build.Config{
		Jobs:     opts.Jobs,
		CacheDir: opts.CacheDir,
		NoCache:  opts.NoCache,
		Remote:   remotecache.Config(opts.Remote),
	}
	shapes, err := config.Options()
	if err != nil {
		return pipeline.Options{}, usageError{err}
	}
	shapes.ReadOnly = opts.Validate
	return pipeline.Options{
		Build:       shapes,
		Unmarked:    opts.Collider,
		Coordinates: opts.Coordinates,
		Cook:        opts.Cook,
		Opening:     heap.ExpectScene,

		WithoutNavigation: !f.needsNavigation,
	}, nil
}

func cacheDir(flag string) (string, error) {
	if flag != "" {
		return flag, nil
	}
	return cache.DefaultDir()
}
