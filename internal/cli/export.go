package cli

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/gamefile"
)

type exportCommand struct {
	store  storeFlags
	to     gamefile.Target
	engine string
}

func newExport() *cobra.Command {
	e := new(exportCommand)
	cmd := &cobra.Command{
		Use:   "export NAME --out FILE",
		Short: "Write a tournament's games to a file",
		Long: `Write a tournament's games so far, in the order of its schedule, and in the
format of the file's extension.

NAME is the latest run of a tournament, and NAME@1 its first. Without --nats it
reads a data directory that no other process is using.`,
		Example: `  outflank export spring-league --out games.jsonl
  outflank export spring-league@1 --engine greedy --out - | head -1`,
		Args: takes("NAME"),
		RunE: e.run,
	}
	e.store.add(cmd)
	cmd.Flags().StringVar(&e.to.Path, "out", "", "write the games to `FILE`: "+gamefile.Extensions+"; - is stdout")
	addGamesFormat(cmd, &e.to.Format)
	_ = cmd.MarkFlagRequired("out") // fails only for an unknown flag
	cmd.Flags().StringVar(&e.engine, "engine", "", "write only the games of the engine `NAME`")
	return cmd
}

func (e *exportCommand) run(cmd *cobra.Command, args []string) error {
	e.to.Path, e.to.Stdout = cmp.Or(e.to.Path, "-"), cmd.OutOrStdout()
	if err := e.to.Check(); err != nil {
		return err
	}
	conn, closeStore, err := e.store.openExisting(cmd, newLog(cmd, slog.LevelWarn))
	if err != nil {
		return err
	}
	defer closeStore()
	ctx, cancel := conn.Guard(cmd.Context())
	defer cancel()
	games, err := writeGames(cmd, e.to, storedGames(ctx, conn, args[0], e.engine))
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	sayWritten(cmd, games, e.to)
	return nil
}
