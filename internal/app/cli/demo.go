package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"example.com/hapax"
	"example.com/hapax/internal/base/stream"
)

var demonstrations = []struct{ purpose, command string }{
	{"tour: order a lab sweep so that the slow settings change least", "tour plan -f lab.yaml --count 6"},
	{"tour: see what that order costs", "tour score -f lab.yaml"},
	{"sudoku: is one puzzle a disguised copy of another?", "sudoku compare original.txt suspect.txt"},
	{"sudoku: does a test set leak into a training set?", "sudoku audit train.csv test.csv"},
	{"cse: turn formulas and their Jacobian into short, verified C", "cse optimize spring.txt --jacobian x,y --to c --name spring"},
	{"cse: compile a pendulum and its Jacobian to machine code, and time it", "cse time pendulum.txt --jacobian '*' --effort 0"},
}

func demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "demo",
		Short:   "Run each tool on a built-in example",
		Long:    "Run each tool on a built-in example, showing each command before its result.\nThe files are those in the project's examples folder.",
		Example: "  hapax demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return amongExamples(func() error { return demonstrate(cmd.Context()) })
		},
	}
}

func demonstrate(ctx context.Context) error {
	gap := ""
	for _, d := range demonstrations {
		args, err := shellquote.Split(d.command)
		if err != nil {
			return err
		}
		if _, err := fmt.Printf("%s# %s\n$ hapax %s\n", gap, d.purpose, d.command); err != nil {
			return err
		}
		gap = "\n"
		ctx, _ := stream.WithGuard(ctx) // each command has results of its own
		root := Root()
		root.SetArgs(args)
		if err := root.ExecuteContext(ctx); err != nil && !errors.Is(err, errNo) {
			return err
		}
	}
	return nil
}

// amongExamples calls run in a temporary folder that holds the built-in files.
func amongExamples(run func() error) error {
	folder, err := os.MkdirTemp("", "hapax-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	if err := os.CopyFS(folder, hapax.Demo); err != nil {
		return err
	}
	if err := os.Chdir(filepath.Join(folder, "examples")); err != nil {
		return err
	}
	defer os.Chdir(os.TempDir()) // Windows cannot remove the current folder
	return run()
}
