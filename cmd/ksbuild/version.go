package main

import (
	"fmt"
	"runtime/debug"

	"github.com/spf13/cobra"

	"ksbuild/sceneconfig"
)

// release is set by the linker in a release build.
var release string

func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}

func newVersion() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the version",
		Example: examples("ksbuild version"),
		Args:    atMost(0),
		Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintf(cmd.OutOrStdout(), "ksbuild %s, scene format %d\n", version(), sceneconfig.Version)
		},
	}
}
