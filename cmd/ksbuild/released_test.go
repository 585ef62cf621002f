package main

import (
	"fmt"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ksbuild/internal/diag"
	records "ksbuild/internal/testkit/release"
)

func TestReleasedCommandsAndFlagsRemain(t *testing.T) {
	root := newRoot()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	today := describeCommand(root)
	records.Each(t, func(t *testing.T, r records.Record) { r.Keeps(t, "commands.txt", today) })
}

func TestReleasedDiagnosticCodesRemain(t *testing.T) {
	var today []string
	for _, code := range diag.Codes() {
		today = append(today, code.Name+" "+code.Severity.String())
	}
	records.Each(t, func(t *testing.T, r records.Record) { r.Keeps(t, "codes.txt", today) })
}

// describeCommand returns a line for each thing that a script may rely on, in a command and those below it.
func describeCommand(cmd *cobra.Command) []string {
	facts := []string{"exists"}
	for _, alias := range cmd.Aliases {
		facts = append(facts, "has the alias "+alias)
	}
	for _, word := range cmd.ValidArgs {
		facts = append(facts, "takes the word "+word)
	}
	if cmd.Runnable() && len(cmd.ValidArgs) == 0 {
		for count := range 5 {
			if cmd.ValidateArgs(strings.Fields(strings.Repeat("a ", count))) == nil {
				facts = append(facts, fmt.Sprintf("takes %d arguments", count))
			}
		}
	}
	addFlag := func(flag *pflag.Flag) { facts = append(facts, flagLines(cmd, flag)...) }
	cmd.LocalFlags().VisitAll(addFlag)
	cmd.InheritedFlags().VisitAll(addFlag)

	var lines []string
	for _, fact := range facts {
		lines = append(lines, cmd.CommandPath()+": "+fact)
	}
	for _, below := range cmd.Commands() {
		lines = append(lines, describeCommand(below)...)
	}
	return lines
}

func flagLines(cmd *cobra.Command, flag *pflag.Flag) []string {
	name := "--" + flag.Name
	facts := []string{fmt.Sprintf("%s is a %s, by default %q", name, flag.Value.Type(), flag.DefValue)}
	if flag.Shorthand != "" {
		facts = append(facts, name+" is -"+flag.Shorthand)
	}
	if flag.Annotations[cobra.BashCompOneRequiredFlag] == nil {
		facts = append(facts, name+" is optional")
	}
	if complete, ok := cmd.GetFlagCompletionFunc(flag.Name); ok {
		words, _ := complete(cmd, nil, "")
		for _, word := range words {
			if flag.Value.Set(word) == nil {
				facts = append(facts, name+" takes "+word)
			}
		}
	}
	return facts
}
