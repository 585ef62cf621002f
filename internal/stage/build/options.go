package build

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"

	"ksbuild/internal/store/cache"
	"ksbuild/internal/store/remotecache"
	"ksbuild/internal/sys/parallel"
)

// Options says how shapes are built. None of it changes the result.
type Options struct {
	// Workers is the one budget of the whole run.
	Workers *parallel.Workers
	Cache   *cache.Cache // nil for none
	// Remote, unless nil, is asked after Cache. A run that has one ends with Finish.
	Remote   *remotecache.Client
	Searches *Searches // nil for none
	// ReadOnly leaves both caches as they are.
	ReadOnly bool
	// Progress, if set, is called from any goroutine as shapes are done.
	Progress func(done, total int)

	threads int              // the size of Workers, if Config made it
	waiting func(change int) // tells EachScene that a goroutine starts or stops waiting for Remote
}

// Config is a user's choice of workers and caches.
type Config struct {
	Jobs     int    // 0 is one for each core
	CacheDir string // "" is the default one
	NoCache  bool
	Remote   remotecache.Config // without a URL there is none
}

const mostJobs = 1024

// Options checks the choices, and opens the caches.
func (c Config) Options() (Options, error) {
	if c.Jobs < 0 {
		return Options{}, errors.New("the number of jobs cannot be negative")
	}
	threads := min(cmp.Or(c.Jobs, runtime.GOMAXPROCS(0)), mostJobs)
	opts := Options{Workers: parallel.New(threads), threads: threads}
	if c.NoCache {
		return opts, nil
	}
	dir := c.CacheDir
	if dir == "" {
		dir, _ = cache.DefaultDir() // without a home folder there is none, and the run goes on without one
	}
	if dir != "" {
		opts.Cache = cache.Open(dir)
	}
	if c.Remote.URL == "" {
		return opts, nil
	}
	var err error
	opts.Remote, err = remotecache.New(c.Remote)
	if err != nil {
		return Options{}, fmt.Errorf("cannot use the remote cache: %w", err)
	}
	return opts, nil
}
