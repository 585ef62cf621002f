package main

import (
	"cmp"
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"ksbuild/internal/diag/report"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/store/cache"
)

// cacheReport is what the cache commands print.
type cacheReport struct {
	Dir string `json:"dir"`
	cache.Stats
	Removed *cache.Stats `json:"removed,omitempty"`
	DryRun  bool         `json:"dryRun,omitempty"`
}

func newCache() *cobra.Command {
	cmd := cacheCommand(&cobra.Command{
		Use:     "cache",
		Short:   "Show, prune or empty the geometry cache",
		Example: examples("ksbuild cache", "ksbuild cache prune --max-size 2GB", "ksbuild cache clear"),
	}, measureCache)
	cmd.PersistentFlags().String("cache-dir", "", "the cache's `folder` "+defaultCacheDir)
	cmd.AddCommand(newCachePrune(), cacheCommand(&cobra.Command{
		Use:     "clear",
		Short:   "Remove every entry",
		Example: examples("ksbuild cache clear"),
	}, clearCache))
	return cmd
}

func measureCache(c *cache.Cache, r *cacheReport) (err error) {
	r.Stats, err = c.Stats()
	return err
}

func clearCache(c *cache.Cache, r *cacheReport) error {
	if err := c.Clear(); err != nil {
		return err
	}
	return measureCache(c, r)
}

func newCachePrune() *cobra.Command {
	var size, age string
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "prune",
		Short: "Remove the entries that were used least recently",
		Long: `Prune removes entries, the least recently used first, until the cache is within
both limits. It is safe while other runs use the cache, and leaves other files alone.`,
		Example: "  ksbuild cache prune --max-size 2GB --max-age 30d",
	}
	flags := cmd.Flags()
	flags.StringVar(&size, "max-size", "", "keep at most this `size`, such as 500MB or 2GiB")
	flags.StringVar(&age, "max-age", "", "keep only what was used within this `time`, such as 12h or 30d")
	flags.BoolVarP(&dryRun, "dry-run", "n", false, "say what would be removed, and remove nothing")
	return cacheCommand(cmd, func(c *cache.Cache, r *cacheReport) (err error) {
		limits := cache.Limits{Bytes: math.MaxInt64, Age: math.MaxInt64}
		if !flags.Changed("max-size") && !flags.Changed("max-age") {
			return usagef("give --max-size, --max-age or both")
		}
		if flags.Changed("max-size") {
			limits.Bytes, err = parseBytes(size)
			if err != nil {
				return usagef("--max-size %q: %v", size, err)
			}
		}
		if flags.Changed("max-age") {
			limits.Age, err = parseTime(age)
			if err != nil {
				return usagef("--max-age %q: %v", age, err)
			}
		}
		r.Removed = new(cache.Stats)
		r.DryRun = dryRun
		*r.Removed, r.Stats, err = c.Prune(cmd.Context(), limits, dryRun)
		return err
	})
}

// cacheCommand makes cmd run something on the cache, and print the report that it fills in.
func cacheCommand(cmd *cobra.Command, do func(*cache.Cache, *cacheReport) error) *cobra.Command {
	format := "text"
	choiceFlag(cmd, &format, "format", "how to report", "text", "json")
	cmd.Args = onlySubcommands
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		dir, err := cacheDir(cmd.Flag("cache-dir").Value.String())
		if err != nil {
			return err
		}
		r := cacheReport{Dir: dir}
		err = do(cache.Open(dir), &r)
		removedSome := r.Removed != nil && r.Removed.Entries > 0
		if err != nil && !removedSome {
			return err
		}
		if format == "json" {
			return cmp.Or(err, report.JSON(cmd.OutOrStdout(), r))
		}
		_, printErr := fmt.Fprintln(cmd.OutOrStdout(), r.text())
		return cmp.Or(err, printErr)
	}
	return cmd
}

func (r *cacheReport) text() string {
	size := func(s cache.Stats) string { return text.Count(s.Entries, "entry") + ", " + text.Bytes(s.Bytes) }
	state := fmt.Sprintf("Cache %s: %s", text.Safe(r.Dir), size(r.Stats))
	switch {
	case r.Removed == nil:
		return state
	case r.DryRun:
		return fmt.Sprintf("Would remove %s, and keep %s in %s", size(*r.Removed), size(r.Stats), text.Safe(r.Dir))
	}
	return fmt.Sprintf("Removed %s\n%s", size(*r.Removed), state)
}
