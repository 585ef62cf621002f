package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"ksbuild/internal/store/atomicfile"
)

// grace is how long an interrupted command has to return. Every write is atomic, so
// one that is deep in a parse or a decomposition loses nothing by being cut off.
const grace = 100 * time.Millisecond

// leaveInspector ends synchronised output, the keyboard protocols, the alternate
// screen, mouse reports and bracketed paste, then resets the style and shows the cursor.
const leaveInspector = "\x1b[?2026l\x1b[>4m\x1b[<u\x1b[?1049l\x1b[?1002l\x1b[?1003l\x1b[?1006l\x1b[?2004l\x1b[m\x1b[?25h"

// untilSignal returns a context that ends on Ctrl-C or SIGTERM. Writing stops first,
// so that no command can save what a cancelled stage left incomplete.
func untilSignal() context.Context {
	signalled, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	ctx, cancel := context.WithCancel(context.Background())
	context.AfterFunc(signalled, func() {
		stop() // a second signal ends the process at once
		atomicfile.Abandon()
		cancel()
	})
	return ctx
}

// interrupt ends a command after Ctrl-C or SIGTERM.
type interrupt struct {
	watching bool        // an interrupt is the normal end
	terminal *term.State // as it was before the inspector took it, or nil
	ending   sync.Mutex  // never released: the command or the timer has the last word
}

// enforceInterrupt makes the process exit if cmd outlasts its context by the grace.
func enforceInterrupt(cmd *cobra.Command) *interrupt {
	i := &interrupt{}
	i.watching, _ = cmd.Flags().GetBool("watch") // false without the flag
	if cmd.Name() == "inspect" {
		i.terminal, _ = term.GetState(int(os.Stdin.Fd())) // nil without a terminal
	}
	context.AfterFunc(cmd.Context(), func() {
		time.Sleep(grace)
		time.AfterFunc(grace, func() { os.Exit(i.code()) }) // nobody may be reading standard error
		os.Exit(i.end())
	})
	return i
}

func (i *interrupt) code() int {
	if i.watching {
		return 0
	}
	return exitInterrupted
}

// end tidies the terminal, and returns the exit code. A second call never returns.
func (i *interrupt) end() int {
	i.ending.Lock()
	if stdin := int(os.Stdin.Fd()); i.terminal != nil {
		if now, err := term.GetState(stdin); err == nil && *now != *i.terminal {
			_ = term.Restore(stdin, i.terminal) // the terminal may be gone
			fmt.Print(leaveInspector)
		}
	}
	if isTerminal(os.Stderr) {
		fmt.Fprint(os.Stderr, "\r\x1b[K") // the progress line
	}
	if !i.watching {
		fmt.Fprintln(os.Stderr, "ksbuild: interrupted")
	}
	return i.code()
}
