package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// commandPaths returns the arguments that lead to cmd, and to each command below it.
func commandPaths(cmd *cobra.Command) [][]string {
	paths := [][]string{strings.Fields(cmd.CommandPath())[1:]}
	for _, below := range cmd.Commands() {
		paths = append(paths, commandPaths(below)...)
	}
	return paths
}

func wholeRoot() *cobra.Command {
	root := newRoot()
	addCompletion(root)
	return root
}

// mistakesOf returns wrong arguments for a command, of each kind that is caught before it runs.
func mistakesOf(cmd *cobra.Command) [][]string {
	mistakes := [][]string{{"--no-such-flag"}, {"-Z"}}
	for _, args := range [][]string{{}, strings.Fields("a b c d e f")} {
		if cmd.Runnable() && cmd.ValidateArgs(args) != nil {
			mistakes = append(mistakes, args)
		}
	}
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.NoOptDefVal == "" {
			mistakes = append(mistakes, []string{"--" + flag.Name})
		}
		if !strings.HasPrefix(flag.Value.Type(), "string") {
			mistakes = append(mistakes, []string{"--" + flag.Name + "=?"})
		}
	})
	return mistakes
}

func TestEveryUsageErrorIsInPlainWordsAndShowsAnExample(t *testing.T) {
	jargon := regexp.MustCompile(`arg\(s\)|flag\(s\)|strconv|unknown (shorthand )?flag|invalid argument|needs an argument`)
	for _, path := range commandPaths(wholeRoot()) {
		cmd, _, err := wholeRoot().Find(path)
		if err != nil {
			t.Fatal(err)
		}
		example := regexp.MustCompile(`For example:\n  .*` + regexp.QuoteMeta(cmd.CommandPath()))
		for _, mistake := range mistakesOf(cmd) {
			args := slices.Concat(path, mistake)
			var stderr strings.Builder
			code := run(t.Context(), args, &stderr)
			if got := stderr.String(); code != exitUsage || jargon.MatchString(got) || !example.MatchString(got) {
				t.Errorf("%q exits with %d, and says:\n%s", args, code, got)
			}
		}
	}
}

func TestExamplesUseFlagsAndArgumentsThatExist(t *testing.T) {
	words := regexp.MustCompile(`'[^']*'|\S+`)
	for _, path := range commandPaths(newRoot()) {
		owner, _, _ := newRoot().Find(path)
		if owner.Example == "" {
			t.Errorf("%s has no example", owner.CommandPath())
		}
		for line := range strings.Lines(owner.Example) {
			command := line[:strings.IndexAny(line+"<", "<>")] // without a redirection
			cmd, args, err := newRoot().Find(words.FindAllString(command, -1)[1:])
			if err == nil {
				err = cmd.ParseFlags(args)
			}
			if err == nil {
				err = checkFlags(cmd)
			}
			if err == nil {
				err = cmd.ValidateArgs(cmd.Flags().Args())
			}
			if err != nil {
				t.Errorf("%s: %v", line, err)
			}
		}
	}
}
