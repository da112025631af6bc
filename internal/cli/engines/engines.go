// Package engines holds the command engine, whose subcommands check a user's
// engine or work with the built-in one. Most are defined in engine/command and
// worker/command.
package engines

import (
	"io"

	"github.com/spf13/cobra"

	enginecommand "github.com/outflank-reversi/outflank/engine/command"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	workercommand "github.com/outflank-reversi/outflank/worker/command"
)

// Command returns the command engine.
func Command() *cobra.Command {
	cmd := &cobra.Command{Use: "engine", Short: "Check your engine, or work with the built-in one", Example: "  outflank engine check ./my-engine"}
	cmd.AddCommand(workercommand.NewCheck(), enginecommand.NewServe(), enginecommand.NewOpenings(textfile.CanReplace, textfile.Replace), newPerft())
	cmd.AddCommand(workercommand.NewGauge(), workercommand.NewSuite(readProblems), enginecommand.NewTrain(textfile.Replace, input.Errorf))
	cmd.AddCommand(enginecommand.NewSolve(readProblems), enginecommand.NewBench())
	cmd.AddCommand(newDialect())
	return cmd
}

func readProblems(cmd *cobra.Command, path string) (name string, problems []*record.Game, err error) {
	var stdin io.Reader
	if path == "-" {
		stdin = console.Stdin(cmd)
	}
	return gamefile.ReadProblems(path, stdin)
}
