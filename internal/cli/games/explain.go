package games

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator"
	"github.com/outflank-reversi/outflank/internal/cli/internal/connect"
	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/listen"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/game/judge"
	"github.com/outflank-reversi/outflank/internal/gamefile"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/report/explain"
)

type explainCommand struct {
	store                        connect.Store
	from                         gamefile.Options
	output                       output.Flags
	engine, positions, dashboard string
	page                         string // --report
	sample, suiteSize, bookPlies int
}

func newExplain() *cobra.Command {
	c := new(explainCommand)
	cmd := &cobra.Command{
		Use:   "explain {NAME | FILE...} --engine ENGINE",
		Short: "Say why an engine loses, and what to work on",
		Long: `Judge the moves of an engine and of its opponents in the same games, and say
what to work on. Endings are solved, and the rest is the built-in search's
opinion, so this is advice and not a verdict.

NAME is the latest run of a tournament, and NAME@1 its first. Its games are
judged only once, and on a cluster by the workers. A FILE is in any format that
"rate" reads, and - is stdin.`,
		Example: `  outflank explain spring-league --engine my-bot
  outflank explain spring-league --engine my-bot --positions worst.obf
  outflank explain spring-league --engine my-bot --report report.html
  outflank explain club.pgn --engine "Ann Smith" --json`,
		Args: func(cmd *cobra.Command, args []string) error {
			return flags.Args("NAME or FILE")(cmd, args[:min(1, len(args))])
		},
		RunE: c.run,
	}
	c.store.AddTo(cmd)
	c.output.AddJSON(cmd)
	addReadFlags(cmd, &c.from)
	cmd.Flags().StringVar(&c.engine, "engine", "", "explain the engine or player `NAME`")
	cmd.Flags().IntVar(&c.sample, "sample", explain.DefaultGames, "judge at most `N` games; 0 is all")
	cmd.Flags().StringVar(&c.positions, "positions", "", "write the worst positions to `FILE.obf`, for \"engine suite\" or as openings")
	cmd.Flags().StringVar(&c.page, "report", "", "write the tournament's report, with this explanation, into one `FILE.html`")
	cmd.Flags().IntVar(&c.suiteSize, "max-positions", 100, "write at most `N` positions")
	cmd.Flags().IntVar(&c.bookPlies, "book-plies", 0, "count the first `N` moves of every game as a book's, beside those that are marked so")
	cmd.Flags().StringVar(&c.dashboard, "dashboard", "http://"+listen.DefaultDashboardAddress, "link to replays on the dashboard at `URL`")
	return cmd
}

func (c *explainCommand) check(args []string) error {
	c.engine = norm.NFC.String(strings.TrimSpace(c.engine))
	address, err := url.Parse(c.dashboard)
	switch {
	case c.sample < 0:
		return input.Errorf("--sample is %d; use a number of games, or 0 for all", c.sample)
	case c.suiteSize < 1:
		return input.Errorf("--max-positions is %d; use 1 or more", c.suiteSize)
	case c.bookPlies < 0 || c.bookPlies > 59:
		return input.Errorf("--book-plies is %d; use 0 to 59", c.bookPlies)
	case c.page != "" && (c.bookPlies > 0 || 0 < c.sample && c.sample < explain.MinReportGames):
		return input.Errorf("--report needs a --sample of %d or more, and no --book-plies; change those, or leave --report out", explain.MinReportGames)
	case err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https":
		return input.Errorf("--dashboard is %q; write a URL like http://%s", c.dashboard, listen.DefaultDashboardAddress)
	}
	inputs := slices.Concat(args, output.StoreFiles(c.store.Data, c.store.Access))
	return cmp.Or(
		output.CheckPath("--positions", c.positions, ".obf"), output.CheckNotInput("--positions", c.positions, inputs...),
		output.CheckPath("--report", c.page, ".html", ".htm"), output.CheckNotInput("--report", c.page, inputs...),
	)
}

func (c *explainCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.check(args); err != nil {
		return err
	}
	var r *explain.Result
	var err error
	stored := len(args) == 1 && !c.isFile(cmd, args[0])
	switch {
	case stored:
		r, err = c.explainStored(cmd, args[0])
	case c.page != "":
		return input.Errorf("--report needs a stored tournament, and %s is a file; name a tournament, or use --json", args[0])
	default:
		r, err = c.explainFiles(cmd, args)
	}
	if err != nil {
		return err
	}
	if err := c.output.Print(cmd, r, r.Text); err != nil {
		return err
	}
	if stored && !c.output.JSON && !cmd.Flags().Changed("dashboard") {
		fmt.Fprintln(cmd.ErrOrStderr(), c.linkAdvice())
	}
	return c.writePositions(cmd, r)
}

// isFile tells a file from a tournament, whose name may have a dot too.
func (c *explainCommand) isFile(cmd *cobra.Command, arg string) bool {
	if arg == "-" || c.from.Format != "" {
		return true
	}
	extension := strings.ToLower(filepath.Ext(arg))
	known := slices.Contains(strings.FieldsFunc(gamefile.Extensions+" "+gamefile.ReadOnlyExtensions, func(r rune) bool { return r == ' ' || r == ',' }), extension)
	storeNamed := cmd.Flags().Changed("data") || cmd.Flags().Changed("nats")
	if info, err := os.Stat(arg); err == nil && !info.IsDir() {
		return known || extension != "" && !storeNamed
	}
	return known && !storeNamed
}

// open starts a coordinator on a data directory only for a report, which is made of its answers.
func (c *explainCommand) open(cmd *cobra.Command) (*broker.Conn, func(), error) {
	if c.page != "" {
		return c.store.OpenForOneTournament(cmd)
	}
	return c.store.OpenExisting(cmd, console.Logger(cmd, slog.LevelWarn))
}

func (c *explainCommand) explainStored(cmd *cobra.Command, name string) (*explain.Result, error) {
	conn, closeStore, err := c.open(cmd)
	if err != nil {
		return nil, err
	}
	defer closeStore()
	ctx, cancel := conn.UntilRefused(cmd.Context())
	defer cancel()
	r, err := c.explain(ctx, cmd, name, output.StoredGames(ctx, conn, name, c.engine), coordinator.Judge(conn))
	if err == nil && c.page != "" {
		err = textfile.Replace(c.page, 0o666, func(w io.Writer) error { return coordinator.WriteReport(ctx, conn, w, name, "") })
	}
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	r.Link(strings.TrimRight(c.dashboard, "/"), name)
	return r, nil
}

func (c *explainCommand) explainFiles(cmd *cobra.Command, paths []string) (*explain.Result, error) {
	games := func(put func(*gamefile.Game) error) error {
		for _, path := range paths {
			warnings, err := readFile(cmd, path, c.from, func(g *gamefile.Game) error {
				placed := *g // the reader reuses g
				if placed.ID == "" {
					placed.ID = fmt.Sprintf("%s:%d", filepath.Base(path), g.Place)
				}
				return put(&placed)
			})
			if err != nil {
				return err
			}
			output.Warn(cmd, warnings)
		}
		return nil
	}
	return c.explain(cmd.Context(), cmd, strings.Join(paths, ", "), games, judge.Locally)
}

// explain samples the games, which come from the tournament or the files called source, and has them judged.
func (c *explainCommand) explain(ctx context.Context, cmd *cobra.Command, source string, games gamefile.Source, judgeGames judge.Func) (*explain.Result, error) {
	if c.engine == "" {
		return nil, missingEngine(source, games)
	}
	progress := newProgress(cmd.ErrOrStderr())
	defer progress.erase()
	sampler, players := explain.NewSampler(c.engine, c.sample), playerCounts{}
	var count int64
	err := games(func(g *gamefile.Game) error {
		count++
		if count%gamesPerProgress == 0 {
			progress.show("Reading: %s", report.Plural(count, "game"))
		}
		players.add(g)
		g.OpeningPlies = max(g.OpeningPlies, c.bookPlies)
		return sampler.Add(g)
	})
	if err != nil {
		return nil, err
	} else if sampler.Played() == 0 {
		return nil, players.noGamesOf(source, c.engine)
	}
	sample, note := sampler.Sample(), ""
	judgements, err := judgeGames(ctx, sample.Games, func(p judge.Progress) {
		if p.Note != "" && p.Note != note {
			progress.erase()
			fmt.Fprintln(cmd.ErrOrStderr(), report.Printable(p.Note))
			note = p.Note
		}
		progress.show("Judging: %s of %s", report.Count(int64(p.Done)), report.Plural(int64(p.Total), "game"))
	})
	if err != nil {
		return nil, err
	}
	return explain.Explain(sample, judgements), nil
}

func (c *explainCommand) linkAdvice() string {
	if c.store.Stopped() {
		return fmt.Sprintf("The links open while \"outflank dashboard --data %s\" runs.", report.Printable(c.store.Data))
	}
	return "The links are for a dashboard on this machine; --dashboard URL names another."
}

func (c *explainCommand) writePositions(cmd *cobra.Command, r *explain.Result) error {
	if c.positions == "" {
		return nil
	}
	suite := r.Suite(c.suiteSize)
	if err := textfile.Replace(c.positions, 0o666, func(w io.Writer) error { return gamefile.WriteSuite(w, suite) }); err != nil {
		return err
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s to %s\n", report.Plural(int64(len(suite)), "position"), report.Printable(c.positions))
	return nil
}
