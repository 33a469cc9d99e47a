package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"time"

	"github.com/spf13/cobra"

	"example.com/hapax/cse"
)

// A timingReport gives the times of a function in machine code.
type timingReport struct {
	Code  string  `json:"code"`
	Build float64 `json:"build_ms"`
	Call  float64 `json:"call_ns"`
	Point float64 `json:"point_ns"`
}

func cseTimeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "time [FILE]",
		Short: "Compile formulas to machine code in memory, and time it",
		Long: `Compile formulas to machine code in memory, and time it on one core of this machine.

"build" is the time from the text to a function, the search included. "a call"
computes one point, and "a point" is one of many in a batch. The inputs are
random numbers from 0.1 to 0.9.`,
		Example: `  hapax cse time pendulum.txt
  hapax cse time lagrangian.txt --jacobian '*' --effort 0`,
		Args: cobra.MaximumNArgs(1),
	}
	addOutputFlag(cmd)
	options := cse.Options{Threads: 1}
	formulas, asJSON := addFormulaFlags(cmd), addJSONFlag(cmd)
	addSearchFlags(cmd, &options)
	addDerivativeFlags(cmd, &options)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		in, err := formulas.read(cmd, inputNames(args)[0])
		if err != nil {
			return err
		}
		start := time.Now()
		f, err := cse.Compile(cmd.Context(), in, options)
		if err != nil {
			return err
		}
		defer f.Close()
		report := timingReport{Code: cmp.Or(string(f.Processor()), "interpreter"), Build: time.Since(start).Seconds() * 1e3}
		if err := report.measure(f); err != nil {
			return err
		}
		return writeOutput(cmd, func(w io.Writer) error {
			if *asJSON {
				return writeJSON(w, report)
			}
			_, err := fmt.Fprintf(w, "code     %s\nbuild    %.1f ms\na call   %.1f ns\na point  %.1f ns\n", report.Code, report.Build, report.Call, report.Point)
			return err
		})
	}
	return cmd
}

func (r *timingReport) measure(f *cse.Function) (err error) {
	const points = 200
	random := rand.New(rand.NewPCG(1, 1))
	numbers := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = 0.1 + 0.8*random.Float64()
		}
		return values
	}
	arrays := func(names []string) (arrays [][]float64) {
		for range names {
			arrays = append(arrays, numbers(points))
		}
		return arrays
	}
	in, out := numbers(len(f.Inputs())), numbers(len(f.Results()))
	r.Call = fastest(func() {
		for i := 0; i < points && err == nil; i++ {
			err = f.Call(in, out)
		}
	}) / points
	ins, outs := arrays(f.Inputs()), arrays(f.Results())
	r.Point = fastest(func() { err = cmp.Or(err, f.Batch(ins, outs)) }) / points
	return err
}

// fastest returns the nanoseconds of the quickest of many runs, which other work disturbed least.
func fastest(run func()) float64 {
	const patience, shortestRound = 100 * time.Millisecond, 2 * time.Millisecond // a round must outlast the clock's tick
	best := math.Inf(1)
	for start := time.Now(); time.Since(start) < patience; {
		round, runs := time.Now(), 0
		for ; runs == 0 || time.Since(round) < shortestRound; runs++ {
			run()
		}
		best = min(best, float64(time.Since(round))/float64(runs))
	}
	return best
}
