// Package cli is the hapax command: flags, streams and exit codes, one file a
// command. The algorithms are in the libraries.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/hapax/internal/base/diag"
	"example.com/hapax/internal/base/stream"
)

const (
	exitNo          = 1
	exitBadInput    = 2
	exitInterrupted = 130
)

// errNo is what a command returns when it has printed its answer, and that is no.
var errNo = errors.New("no")

// Main runs the command that os.Args names, and returns its exit status.
func Main() int {
	ctx, guard := stream.WithGuard(catchSignals())
	err := rootFor(os.Args[1:]).ExecuteContext(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errClosedPipe) && guard.Results() <= 1:
		return 0 // the reader has all that it wanted
	case errors.Is(err, errClosedPipe):
		err = fmt.Errorf("%w; the other results were not completed, and their files are as they were", err)
	case errors.Is(err, errNo):
		return exitNo
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "hapax: interrupted")
		return exitInterrupted
	}
	fmt.Fprintln(os.Stderr, "hapax:", diag.Spell(err, asFlag))
	return exitBadInput
}

// catchSignals returns a context that the first request to stop cancels, so that
// commands can clean up. A second request kills the program.
func catchSignals() context.Context {
	// With SIGPIPE caught, a closed pipe is an error like any other.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	requests := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		requests = append(requests, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), requests...)
	context.AfterFunc(ctx, stop)
	return ctx
}

// Root returns the tree of all commands.
func Root() *cobra.Command {
	return newRoot(tourCommand(), sudokuCommand(), cseCommand(), contestCommand(), demoCommand(), bridgeCommand())
}

// rootFor builds only the tool that args name, if they do. The others' flags would lengthen a short run.
func rootFor(args []string) *cobra.Command {
	tools := map[string]func() *cobra.Command{"tour": tourCommand, "sudoku": sudokuCommand, "cse": cseCommand}
	if len(args) > 0 && tools[args[0]] != nil {
		return newRoot(tools[args[0]]())
	}
	return Root()
}

func newRoot(commands ...*cobra.Command) *cobra.Command {
	root := group("hapax", "Take the repetition out of sweeps, Sudoku collections and formulas", commands...)
	root.Example = "  hapax demo"
	root.Version = version()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see '%s --help'", err, cmd.CommandPath())
	})
	root.PersistentFlags().Int("threads", 0, "use at most `N` cores (default: all)")
	root.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
		n, _ := cmd.Flags().GetInt("threads")
		if n < 0 || n > maxThreads {
			return fmt.Errorf("--threads must be from 1 to %d, or 0 for every core", maxThreads)
		}
		runtime.GOMAXPROCS(n)
		return nil
	}
	return root
}

const maxThreads = 1024

// version is what the go command recorded: a tag, a commit, or "(devel)".
func version() string {
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Version
	}
	return "unknown"
}

// group returns a command that only holds others.
func group(name, short string, commands ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use:                        name,
		Short:                      short,
		SuggestionsMinimumDistance: 2,
		// Cobra's own check of the subcommand covers only the root.
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return nil
			}
			if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
				return fmt.Errorf("unknown command %q; did you mean '%s %s'?", args[0], cmd.CommandPath(), near[0])
			}
			return fmt.Errorf("unknown command %q; see '%s --help'", args[0], cmd.CommandPath())
		},
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(commands...)
	return cmd
}
