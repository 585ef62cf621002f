package main

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"ksbuild/cmd/ksbuild/internal/heap"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/store/cache"
	"ksbuild/internal/sys/parallel"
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
	if i < 0 {
		return fmt.Errorf("use %s", text.Or(c.words))
	}
	*c.value = c.words[i]
	return nil
}

// choiceFlag adds a choice whose default is what value holds.
func choiceFlag(cmd *cobra.Command, value *string, name, help string, words ...string) {
	cmd.Flags().Var(choice{value, words}, name, help+": "+text.Or(words))
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
}

func completeScenes(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return []string{"gltf", "glb"}, cobra.ShellCompDirectiveFilterFileExt
}

// sceneFlags are those of every command that runs the pipeline.
type sceneFlags struct {
	pipeline.Options
	project  string
	cacheDir string
	noCache  bool
	jobs     int
	remote   remoteFlags
}

func (f *sceneFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.project, "project", "", "the project `file` (default: the nearest ksbuild.yaml at or above the scene)")
	choiceFlag(cmd, &f.Unmarked, "collider", "the collider of unmarked meshes", keys.Unmarked.Type.Enum.Names()...)
	choiceFlag(cmd, &f.Coordinates, "coordinates", "the published coordinate system", keys.Coordinates.Type.Enum.Names()...)
	flags.StringVar(&f.cacheDir, "cache-dir", "", "the geometry cache's `folder` (default: $KSBUILD_CACHE_DIR, or in the user's cache folder)")
	flags.BoolVar(&f.noCache, "no-cache", false, "build all geometry afresh, and use neither the local nor the remote cache")
	f.remote.register(cmd)
	flags.IntVarP(&f.jobs, "jobs", "j", 0, "how many threads to use (default: one for each core)")
	cmd.MarkFlagsMutuallyExclusive("cache-dir", "no-cache")
	cmd.ValidArgsFunction = completeScenes
}

// registerGates adds the flags that make a run stricter.
func (f *sceneFlags) registerGates(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.Locked, "locked", false, "fail if the ID lock would change")
	cmd.Flags().BoolVar(&f.Strict, "strict", false, "fail on warnings")
}

func (f *sceneFlags) options() (pipeline.Options, error) {
	opts, jobs := f.Options, f.jobs
	if jobs < 0 {
		return opts, usagef("--jobs cannot be negative")
	} else if jobs == 0 {
		jobs = runtime.GOMAXPROCS(0)
	}
	runtime.GOMAXPROCS(min(jobs, runtime.GOMAXPROCS(0))) // a decomposition has threads of its own
	opts.Build.Workers = parallel.New(min(jobs, 1024))
	opts.Opening = heap.ExpectScene
	if f.noCache {
		return opts, nil
	}
	// Without a home folder there is no default cache, and the run goes on without one.
	if dir, err := cacheDir(f.cacheDir); err == nil {
		opts.Build.Cache = cache.Open(dir)
	}
	var err error
	opts.Build.Remote, err = f.remote.client()
	return opts, err
}

func cacheDir(flag string) (string, error) {
	if flag != "" {
		return flag, nil
	}
	return cache.DefaultDir()
}
