package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/spec"
)

func newValidate() *cobra.Command {
	var flags configFlags
	cmd := &cobra.Command{
		Use:   "validate CONFIG",
		Short: "Check a config and say what would be played",
		Long:  "Check a config and say what would be played. No engine is started. CONFIG may be - for stdin.",
		Example: `  outflank validate tournament.yaml
  outflank validate tournament.yaml --set games=1000`,
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := flags.load(cmd, args[0])
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), describeConfig(c))
			}
			return err
		},
	}
	flags.add(cmd)
	return cmd
}

func describeConfig(c *config.Config) string {
	t := &c.Spec
	pairings := spec.Pairings(len(t.Engines))
	var text strings.Builder
	fmt.Fprintf(&text, "%s: %s of %d engines, %s rules, seed %d\n", t.Name, t.Format, len(t.Engines), t.Rules, t.Seed)
	fmt.Fprintf(&text, "Games:     %s (%s of %s, each opening with both colours)\n",
		report.Count(pairings*t.Games), report.Counted(pairings, "pairing"), report.Counted(t.Games, "game"))
	fmt.Fprintf(&text, "Openings:  %s\n", describeOpenings(c))
	fmt.Fprintf(&text, "Watchdogs: %v to start, %v a move\nEngines:\n", t.Timeouts.Start, t.Timeouts.Move)
	for _, e := range t.Engines {
		fmt.Fprintf(&text, "  %s: %s\n", e.Name, describeEngine(e))
	}
	return text.String()
}

func describeOpenings(c *config.Config) string {
	count := report.Count(int64(c.Openings))
	switch o := c.Spec.Openings; {
	case o.Book != "":
		return count + " from " + report.Printable(c.BookFile)
	case o.Random == 0:
		return "none"
	case c.Openings == 0:
		return fmt.Sprintf("%d random plies", o.Random)
	default:
		return fmt.Sprintf("%d random plies (%s different positions)", o.Random, count)
	}
}

func describeEngine(e spec.Engine) string {
	if e.Builtin == "" {
		words := make([]string, len(e.Command))
		for i, word := range e.Command {
			if words[i] = strconv.Quote(word); word != "" && words[i] == `"`+word+`"` && !strings.Contains(word, " ") {
				words[i] = word
			}
		}
		return e.Protocol + ", " + strings.Join(words, " ")
	}
	text := "built-in " + e.Builtin
	if e.Limit.Depth > 0 {
		text += fmt.Sprintf(", depth %d", e.Limit.Depth)
	}
	if e.Limit.Nodes > 0 {
		text += ", " + report.Counted(e.Limit.Nodes, "node")
	}
	if e.Limit.MoveTime > 0 {
		text += fmt.Sprintf(", %v a move", e.Limit.MoveTime)
	}
	return text
}
