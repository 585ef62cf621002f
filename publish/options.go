package publish

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"ksbuild/internal/batch"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/pipeline"
	"ksbuild/internal/settings/keys"
	"ksbuild/internal/stage/build"
	"ksbuild/internal/store/remotecache"
)

// Options are the command's choices. The zero Options publishes the project in the working directory.
type Options struct {
	// Scenes are .gltf and .glb files, folders and globs. Without any, they are those
	// that the project lists, and the output of scenes that are gone is removed. Where none are
	// listed, the only scene in the project, or in the working directory, is taken.
	Scenes []string
	// Output is the folder to publish to. Without it, the project's, or ./build.
	Output string
	// Project is the project file. Without it, the nearest ksbuild.yaml at or above each scene.
	Project string
	// Collider and Coordinates override the project's `unmarked` and `coordinates`.
	Collider, Coordinates string
	// Cook turns cooking on or off, whatever the project says, unless it is nil.
	Cook *bool

	Validate bool // check only, and write nothing, not even to a cache
	Locked   bool // fail if an ID lock would change
	Strict   bool // fail on warnings
	Measure  bool // fill in Scene.Generated, which takes time
	// Depfile, unless empty, is a file in which to list each scene's inputs, for Make or Ninja.
	Depfile string

	// Jobs is the most goroutines that compute at once. Without it, GOMAXPROCS.
	Jobs int
	// CacheDir holds built geometry. Without it, $KSBUILD_CACHE_DIR, or a folder in the user's cache.
	CacheDir string
	NoCache  bool // use neither that cache nor the remote one
	Remote   RemoteCache

	// OnScene and OnShape, unless nil, follow the work. They are called from any
	// goroutine: as each scene is opened, and as each of its shapes is done.
	OnScene func(path string)
	OnShape func(done, total int)
}

// RemoteCache is a Bazel HTTP cache through which machines share built geometry. Without a URL there is none.
type RemoteCache struct {
	URL string
	// Token is for bearer authentication, and User and Password are for basic.
	Token, User, Password string
	// Insecure lets credentials cross a network in plain HTTP.
	Insecure bool
	ReadOnly bool
	// Timeout is how long to wait for it before going on without. Zero is 3 seconds.
	Timeout time.Duration
}

func (o *Options) forBatch() (batch.Options, error) {
	err := errors.Join(checkWord("Collider", o.Collider, keys.Unmarked), checkWord("Coordinates", o.Coordinates, keys.Coordinates))
	if err != nil {
		return batch.Options{}, err
	}
	if o.Validate && o.Depfile != "" {
		return batch.Options{}, errors.New("a depfile cannot be written with Validate, which writes nothing")
	}
	config := build.Config{Jobs: o.Jobs, CacheDir: o.CacheDir, NoCache: o.NoCache, Remote: remotecache.Config(o.Remote)}
	shapes, err := config.Options()
	if err != nil {
		return batch.Options{}, err
	}
	shapes.ReadOnly = o.Validate
	shapes.Progress = o.OnShape
	return batch.Options{
		Publish: !o.Validate,
		Dir:     o.Output,
		Measure: o.Measure,
		Pipeline: pipeline.Options{
			Build:       shapes,
			Unmarked:    o.Collider,
			Coordinates: o.Coordinates,
			Cook:        o.Cook,
			Locked:      o.Locked,
			Strict:      o.Strict,
			Opening:     o.OnScene,
		},
	}, nil
}

// checkWord refuses a word that the project key which an option overrides would refuse.
func checkWord(option, word string, key *keys.Key) error {
	words := key.Type.Enum.Names()
	if word == "" || slices.Contains(words, word) {
		return nil
	}
	return fmt.Errorf("the option %s cannot be %q; use %s", option, word, text.Or(words))
}
