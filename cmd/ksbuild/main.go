// Command ksbuild publishes glTF levels for game servers that run the physics.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"ksbuild/cmd/ksbuild/internal/heap"
	"ksbuild/internal/diag/text"
	"ksbuild/internal/store/atomicfile"
)

// Exit codes.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errReported ends a command whose problems have been shown.
var errReported = errors.New("the problems were reported")

func main() {
	heap.Tune()
	code := run(untilSignal(), os.Args[1:], os.Stderr)
	atomicfile.Abandon() // the inspector may quit in the middle of a publish
	os.Exit(code)
}

func run(ctx context.Context, args []string, stderr io.Writer) int {
	root := newRoot()
	addCompletion(root)
	started := false
	var interrupt *interrupt
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		err := checkFlags(cmd)
		started = err == nil
		interrupt = enforceInterrupt(cmd)
		return err
	}
	root.SetArgs(args)
	cmd, err := root.ExecuteContextC(ctx)
	_, usage := errors.AsType[usageError](err)
	switch {
	case ctx.Err() != nil && interrupt != nil: // even without an error, the work may be incomplete
		return interrupt.end()
	case err == nil:
		return 0
	case usage || !started:
		showUsageError(stderr, cmd, err)
		return exitUsage
	case !errors.Is(err, errReported):
		fmt.Fprintln(stderr, "ksbuild:", text.Safe(err.Error()))
	}
	return exitFailed
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "ksbuild",
		Short: "Publish glTF levels for game servers that run the physics",
		Long: `ksbuild turns a glTF level into what a game server loads: entities with stable
IDs, collision shapes, physics settings and collision filters.

Exit codes: 0 fine; 1 the assets have errors, or a file could not be read or
written; 2 wrong usage.`,
		Example:       examples("ksbuild publish level.glb", "ksbuild init", "ksbuild inspect"),
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetFlagErrorFunc(rewordFlagError)
	root.AddCommand(
		newPublish(), newExport(), newFracture(), newPreview(), newInspect(), newSet(), newUnset(), newValidate(),
		newExplain(), newDiff(), newQuery(), newSchema(), newIDs(), newInit(), newBlender(), newCache(), newVersion(),
		newGenerate(),
	)
	return root
}

// addCompletion adds cobra's command for shell completion, with usage errors like those of the others.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, _ := root.Find([]string{"completion"}) // it was just added
	completion.Example = examples("source <(ksbuild completion bash)")
	completion.Args = onlySubcommands
	completion.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() } // else Args is not checked
	for _, shell := range completion.Commands() {
		shell.Args = atMost(0)
	}
}
