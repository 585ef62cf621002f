//go:build manpages

package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/cobra/doc"
	"github.com/spf13/pflag"
)

// With this build tag, the program writes man pages and shell completions into the
// folder that it is given, and does nothing else. SOURCE_DATE_EPOCH dates the pages.
func init() {
	if err := writeManual(append(os.Args, "build/release")[1]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(exitFailed)
	}
	os.Exit(0)
}

func writeManual(dir string) error {
	root := newRoot()
	man := filepath.Join(dir, "man", "man1")
	completions := filepath.Join(dir, "completions")
	if err := errors.Join(os.RemoveAll(man), os.MkdirAll(man, 0o777), os.MkdirAll(completions, 0o777)); err != nil {
		return err
	}
	err := errors.Join(
		root.GenBashCompletionFileV2(filepath.Join(completions, "ksbuild.bash"), true),
		root.GenZshCompletionFile(filepath.Join(completions, "_ksbuild")),
		root.GenFishCompletionFile(filepath.Join(completions, "ksbuild.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(completions, "ksbuild.ps1")),
	)
	root.InitDefaultVersionFlag()
	asMarkdown(root)
	return errors.Join(err, doc.GenManTree(root, &doc.GenManHeader{Source: "ksbuild", Manual: "ksbuild manual"}, man))
}

var escapeMarkdown = strings.NewReplacer(`\`, `\\`, "*", `\*`, "_", `\_`, "[", `\[`, "<", `\<`, "`", "\\`").Replace

// asMarkdown rewrites the help, which is plain text, since cobra reads it as Markdown.
func asMarkdown(cmd *cobra.Command) {
	cmd.DisableAutoGenTag = true
	lines := strings.Split(cmp.Or(cmd.Long, cmd.Short+"."), "\n")
	for i, line := range lines {
		lines[i] = escapeMarkdown(line)
		if strings.HasPrefix(line, "  ") {
			lines[i] = "  " + line // a block that keeps its layout
		}
	}
	cmd.Long = strings.Join(lines, "\n")
	// Cobra's own list runs each flag into its help, so this one takes its place.
	cmd.InitDefaultHelpFlag()
	cmd.Use += " [flags]"
	cmd.Long += "\n\n# OPTIONS\n"
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if !f.Hidden {
			cmd.Long += describeFlag(f)
		}
		f.Hidden = true
	})
	for _, child := range cmd.Commands() {
		asMarkdown(child)
	}
}

func describeFlag(f *pflag.Flag) string {
	term := "**--" + f.Name + "**"
	if f.Shorthand != "" {
		term = "**-" + f.Shorthand + "**, " + term
	}
	value, usage := pflag.UnquoteUsage(f)
	if value != "" {
		term += " *" + value + "*"
	}
	if !slices.Contains([]string{"", "0", "0s", "false", "[]"}, f.DefValue) {
		usage += " (default: " + f.DefValue + ")"
	}
	return "\n" + term + "\n: " + escapeMarkdown(usage) + "\n"
}
