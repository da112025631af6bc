package games

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
)

type exportCommand struct {
	store  connect.Store
	to     gamefile.Target
	engine string
	rooms  bool
}

func newExport() *cobra.Command {
	e := new(exportCommand)
	cmd := &cobra.Command{
		Use:   "export {NAME | --room-games} --out FILE",
		Short: "Write a tournament's games to a file",
		Long: `Write a tournament's games so far, in the order of its schedule, and in the
format of the file's extension.

NAME is the latest run of a tournament, and NAME@1 its first. Without --nats it
reads a data directory that no other process is using.`,
		Example: `  outflank export spring-league --out games.jsonl
  outflank export spring-league@1 --engine greedy --out - | head -1
  outflank export --room-games --out club.pgn`,
		Args: flags.OptionalArg,
		RunE: e.run,
	}
	e.store.AddTo(cmd)
	cmd.Flags().StringVar(&e.to.Path, "out", "", "write the games to `FILE`: "+gamefile.Extensions+"; - is stdout")
	addFormatFlag(cmd, &e.to.Format)
	_ = cmd.MarkFlagRequired("out") // fails only for an unknown flag
	cmd.Flags().StringVar(&e.engine, "engine", "", "write only the games of the engine `NAME`")
	cmd.Flags().BoolVar(&e.rooms, "room-games", false, "write the games of the rooms, instead of a tournament's")
	return cmd
}

func (e *exportCommand) run(cmd *cobra.Command, args []string) error {
	if len(args) == 0 && !e.rooms {
		return input.Errorf("NAME is missing; name a tournament, or add --room-games")
	} else if len(args) > 0 && e.rooms {
		return input.Errorf("give either a tournament's NAME or --room-games")
	}
	e.to.Path, e.to.Stdout = cmp.Or(e.to.Path, "-"), cmd.OutOrStdout()
	if err := cmp.Or(e.to.Check(), output.CheckNotInput("--out", e.to.Path, output.StoreFiles(e.store.Data, e.store.Access)...)); err != nil {
		return err
	}
	conn, closeStore, err := e.store.OpenExisting(cmd, console.Logger(cmd, slog.LevelWarn))
	if err != nil {
		return err
	}
	defer closeStore()
	ctx, cancel := conn.UntilRefused(cmd.Context())
	defer cancel()
	source := func(put func(*gamefile.Game) error) error { return coordinator.ExportRooms(ctx, conn, e.engine, put) }
	if len(args) > 0 {
		source = output.StoredGames(ctx, conn, args[0], e.engine)
	}
	games, err := output.WriteGames(cmd, e.to, source)
	if err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	sayWritten(cmd, games, e.to)
	return nil
}
