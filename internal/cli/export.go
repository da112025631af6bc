package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/report"
)

type exportCommand struct {
	store  storeFlags
	output output
	engine string
}

func newExport() *cobra.Command {
	e := new(exportCommand)
	cmd := &cobra.Command{
		Use:   "export NAME --out FILE.jsonl",
		Short: "Write a tournament's games to a file",
		Long: `Write a tournament's games so far, one JSON object a line, in the order of its schedule.

NAME is the latest run of a tournament, and NAME@1 its first. Without --nats it
reads a data directory that no other process is using.`,
		Example: `  outflank export spring-league --out games.jsonl
  outflank export spring-league@1 --engine greedy --out - | head -1`,
		Args: takes("NAME"),
		RunE: e.run,
	}
	e.store.add(cmd)
	e.output.addGames(cmd, "write the games to `FILE.jsonl`, or - for stdout")
	_ = cmd.MarkFlagRequired("out") // fails only for an unknown flag
	cmd.Flags().StringVar(&e.engine, "engine", "", "write only the games of the engine `NAME`")
	return cmd
}

func (e *exportCommand) run(cmd *cobra.Command, args []string) error {
	path := e.output.games
	toStdout := path == "-" || path == ""
	if !toStdout {
		if err := e.output.check(); err != nil {
			return err
		}
	}
	conn, closeStore, err := e.store.openExisting(cmd, newLog(cmd, slog.LevelWarn))
	if err != nil {
		return err
	}
	defer closeStore()
	ctx, cancel := conn.Guard(cmd.Context())
	defer cancel()
	if toStdout {
		w := bufio.NewWriterSize(cmd.OutOrStdout(), 1<<16)
		_, err := coordinator.Export(ctx, conn, args[0], e.engine, w)
		return cmp.Or(context.Cause(ctx), err, w.Flush())
	}
	games, err := exportFile(ctx, conn, args[0], e.engine, path)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s to %s\n", report.Counted(games, "game"), path)
	return nil
}
