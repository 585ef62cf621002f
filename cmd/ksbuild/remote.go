package main

import (
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"ksbuild/internal/pipeline"
	"ksbuild/internal/store/remotecache"
	"ksbuild/publish"
)

const remoteEnv = "KSBUILD_REMOTE_CACHE"

// remoteFlags choose the remote cache. The environment is read only when a
// command runs, so that help never shows it as a default.
type remoteFlags struct {
	cmd *cobra.Command
}

func (f *remoteFlags) register(cmd *cobra.Command) {
	f.cmd = cmd
	flags := cmd.Flags()
	flags.String("remote-cache", "",
		"share geometry through the Bazel HTTP cache at this `URL` (default: $"+remoteEnv+")")
	flags.Bool("remote-cache-read-only", false, "upload nothing to the remote cache")
	flags.String("remote-cache-timeout", "",
		"the `time` to wait for the remote cache before going on without it "+
			"(default: "+remotecache.DefaultTimeout.String()+")")
}

// setting returns the flag that stands for a variable if it was given, else the variable.
func (f *remoteFlags) setting(variable string) string {
	name := strings.ToLower(strings.ReplaceAll(strings.TrimPrefix(variable, "KSBUILD_"), "_", "-"))
	if flag := f.cmd.Flag(name); flag != nil && flag.Changed {
		return flag.Value.String()
	}
	return os.Getenv(variable)
}

// config has no URL if there is no remote cache.
func (f *remoteFlags) config() (publish.RemoteCache, error) {
	config := publish.RemoteCache{
		URL:      f.setting(remoteEnv),
		Token:    os.Getenv(remoteEnv + "_TOKEN"),
		User:     os.Getenv(remoteEnv + "_USER"),
		Password: os.Getenv(remoteEnv + "_PASSWORD"),
	}
	if config.URL == "" {
		return config, nil
	}
	var err error
	for _, s := range []struct {
		variable string
		on       *bool
	}{{remoteEnv + "_READ_ONLY", &config.ReadOnly}, {remoteEnv + "_INSECURE", &config.Insecure}} {
		if word := f.setting(s.variable); word != "" {
			*s.on, err = strconv.ParseBool(word)
			if err != nil {
				return config, usagef("%s must be 1, true, 0 or false", s.variable)
			}
		}
	}
	if word := f.setting(remoteEnv + "_TIMEOUT"); word != "" {
		config.Timeout, err = parseTime(word)
		if err != nil || config.Timeout <= 0 || config.Timeout > time.Hour {
			return config, usagef("the remote cache's timeout must be a time such as 500ms or 10s, up to an hour")
		}
	}
	return config, nil
}

// finishRemote ends a command that runs no batch: it waits for the uploads, and shows the remote cache's warning.
func finishRemote(cmd *cobra.Command, opts pipeline.Options, scene string) {
	_ = showDiagnostics(cmd, opts.Build.Finish(scene, false)) // a warning fails nothing
}
