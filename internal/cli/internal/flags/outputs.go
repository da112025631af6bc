package flags

import (
	"slices"

	"github.com/spf13/cobra"
)

// OutputFiles are the flags of run, submit and status that name a file to write.
var OutputFiles = []string{"out", "standings", "report", "summary", "engine-log"}

// Outputs lists the files and folders that the command's flags have it write.
func Outputs(cmd *cobra.Command) (paths []string) {
	for _, name := range slices.Concat(OutputFiles, []string{"data", "cache"}) {
		if path, _ := cmd.Flags().GetString(name); path != "" && path != "-" { // empty if the command has no such flag
			paths = append(paths, path)
		}
	}
	return paths
}
