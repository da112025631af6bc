package tournaments

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// maxSearch is the most bytes of --search, as on the page.
const maxSearch = 400

// logFlags holds --log, and the flags that choose its runs.
type logFlags struct {
	wanted bool
	query  wire.TestLogQuery
}

func (f *logFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.wanted, "log", false, "show the test log: every run, the newest first")
	cmd.Flags().StringVar(&f.query.Search, "search", "", "show the runs of the log that have all the `WORDS` in their name, author, note, commits or verdict")
	cmd.Flags().IntVar(&f.query.Limit, "limit", 50, "show at most `N` runs of the log")
	cmd.Flags().IntVar(&f.query.Offset, "offset", 0, "skip the newest `N` runs of the log")
}

// check refuses flags that do not fit, and lets --search stand for --log.
func (f *logFlags) check(cmd *cobra.Command, args []string) error {
	f.wanted = f.wanted || cmd.Flags().Changed("search")
	switch {
	case !f.wanted && slices.ContainsFunc([]string{"limit", "offset"}, cmd.Flags().Changed):
		return input.Errorf("--limit and --offset need --log")
	case f.wanted && len(args) > 0:
		return input.Errorf("--log takes no NAME; to choose runs, use --search %q", args[0])
	case f.query.Limit < 1 || f.query.Offset < 0:
		return input.Errorf("--limit must be 1 or more, and --offset 0 or more")
	case len(f.query.Search) > maxSearch:
		return input.Errorf("--search is longer than the limit of %d bytes", maxSearch)
	}
	return nil
}

func (f *logFlags) print(cmd *cobra.Command, conn *broker.Conn, out *output.Flags) error {
	f.query.Topic = wire.TestLogTopic
	answer, err := broker.Call[struct {
		Body *report.TestLog `json:"body"`
	}](cmd.Context(), conn, wire.QuerySubject, f.query)
	if err != nil {
		return err
	} else if answer.Body == nil {
		return errors.New("the coordinator keeps no test log; run the same release there")
	}
	return out.Print(cmd, answer.Body, func() string {
		if answer.Body.Total == 0 && f.query.Search != "" {
			return "No run matches the search.\n"
		}
		return answer.Body.Text()
	})
}
