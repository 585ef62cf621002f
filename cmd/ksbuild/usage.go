package main

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ksbuild/internal/diag/text"
)

// usageError is a wrong argument or flag.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// showUsageError says what is wrong, and how the command is used.
func showUsageError(w io.Writer, cmd *cobra.Command, err error) {
	fmt.Fprintf(w, "ksbuild: %s\n\n", text.SafeLines(err.Error()))
	if cmd.HasParent() && cmd.Use != cmd.Name() {
		fmt.Fprintf(w, "Usage:\n  %s %s\n", cmd.Parent().CommandPath(), cmd.Use)
	}
	fmt.Fprintf(w, "For example:\n%s\n\nRun '%s --help' for more.\n", exampleOf(cmd), cmd.CommandPath())
}

// exampleOf returns the examples of a command. Those that cobra adds have none, and need no arguments.
func exampleOf(cmd *cobra.Command) string {
	if cmd.Example == "" {
		return examples(cmd.CommandPath())
	}
	return cmd.Example
}

func examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }

// takes accepts from least to most arguments. missing says what to add to too few.
func takes(least, most int, missing string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usagef("%s", missing)
		case len(args) > most:
			return usagef("%q is more than %s takes", args[most], cmd.Name())
		}
		return nil
	}
}

func atMost(most int) cobra.PositionalArgs { return takes(0, most, "") }

// onlySubcommands refuses an argument, as a misspelled subcommand.
func onlySubcommands(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	var names []string
	for _, below := range cmd.Commands() {
		if below.IsAvailableCommand() {
			names = append(names, below.Name())
		}
	}
	if names == nil {
		return atMost(0)(cmd, args)
	}
	return usagef("%q is not a command of %s; %s", args[0], cmd.Name(), text.Suggest(args[0], names, ""))
}

// rewordFlagError says what the flag parser found in the words of the help.
func rewordFlagError(cmd *cobra.Command, err error) error {
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		return unknownFlag(cmd, unknown)
	}
	if missing, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		_, help := pflag.UnquoteUsage(missing.GetFlag())
		return usagef("--%s needs a value: %s", missing.GetFlag().Name, help)
	}
	invalid, ok := errors.AsType[*pflag.InvalidValueError](err)
	if !ok {
		return err
	}
	flag := invalid.GetFlag()
	fix, isBuiltIn := flagValues[flag.Value.Type()]
	if !isBuiltIn {
		fix = invalid.Unwrap().Error()
	}
	return usagef("--%s cannot be %q; %s", flag.Name, invalid.GetValue(), fix)
}

// flagValues says what the parser's own types of flag take. Its errors name Go functions.
var flagValues = map[string]string{
	"bool":         "use true or false",
	"boolfunc":     "use true or false",
	"int":          "use a whole number",
	"uint64":       "use a whole number from 0",
	"float64":      "use a number",
	"float64Slice": "use numbers with commas between them",
	"stringSlice":  "use names with commas between them",
}

func unknownFlag(cmd *cobra.Command, err *pflag.NotExistError) error {
	name := err.GetSpecifiedName()
	written := "--" + name
	if letters := err.GetSpecifiedShortnames(); letters != "" {
		name = letters // as in -strict
		written = "-" + letters
	}
	var flags []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Hidden {
			flags = append(flags, flag.Name)
		}
	})
	near, ok := text.Nearest(name, flags)
	if i := slices.IndexFunc(flags, func(flag string) bool { return strings.HasPrefix(flag, name) }); i >= 0 {
		near, ok = flags[i], true
	}
	if ok {
		return usagef("%s has no flag %s; did you mean --%s?", cmd.Name(), written, near)
	}
	return usagef("%s has no flag %s", cmd.Name(), written)
}

// exclusiveWith is the annotation that lists the flags that a flag cannot be given with.
const exclusiveWith = "ksbuild-exclusive-with"

// markExclusive refuses two flags together. Cobra's own check words its error for programmers.
func markExclusive(cmd *cobra.Command, a, b string) {
	_ = cmd.Flags().SetAnnotation(a, exclusiveWith, []string{b}) // the flag exists
}

// checkFlags reports the flags that are missing, and those that are given with one that they exclude.
func checkFlags(cmd *cobra.Command) error {
	var problems []error
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		isRequired := flag.Annotations[cobra.BashCompOneRequiredFlag] != nil
		if isRequired && !flag.Changed {
			_, help := pflag.UnquoteUsage(flag)
			problems = append(problems, usagef("--%s is missing: %s", flag.Name, help))
		}
		for _, other := range flag.Annotations[exclusiveWith] {
			if flag.Changed && cmd.Flags().Changed(other) {
				problems = append(problems, usagef("give --%s or --%s, not both", flag.Name, other))
			}
		}
	})
	return errors.Join(problems...)
}
