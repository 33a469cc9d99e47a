package cli

import "github.com/spf13/cobra"

func tourCommand() *cobra.Command {
	return group("tour", "Order a parameter sweep for the least changeover",
		tourPlanCommand(), tourRankCommand(), tourScoreCommand(), tourPlotCommand(), tourRunCommand(), tourResultsCommand())
}
