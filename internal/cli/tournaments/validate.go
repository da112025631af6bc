package tournaments

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/config/bundle"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
)

func newValidate() *cobra.Command {
	var configFlags flags.Config
	var add bool
	cmd := &cobra.Command{
		Use:   "validate CONFIG",
		Short: "Check a config and say what would be played",
		Long:  "Check a config and say what would be played. No engine is started. CONFIG may be - for stdin.",
		Example: `  outflank validate tournament.yaml
  outflank validate tournament.yaml --set games=1000`,
		RunE: func(cmd *cobra.Command, args []string) error {
			load, describe := configFlags.Load, describeConfig
			if add {
				load, describe = configFlags.LoadAdditions, describeAdditions
			}
			c, err := load(cmd, args[0])
			if err == nil {
				_, err = fmt.Fprint(cmd.OutOrStdout(), describe(c))
			}
			return err
		},
	}
	configFlags.AddTo(cmd)
	cmd.Flags().BoolVar(&add, "add", false, "check it for submit --add, where one engine will do")
	return cmd
}

func describeConfig(c *config.Config) string {
	t := &c.Spec
	var text strings.Builder
	if t.Contest != nil {
		text.WriteString(describeContest(c, time.Now()))
	} else {
		fmt.Fprintf(&text, "%s: %s of %d engines, %s rules, seed %d\n", t.Name, t.Format, len(t.Engines), t.Rules, t.Seed)
		text.WriteString(describeGames(t))
	}
	openings := describeOpenings(c)
	if t.Openings.Shared != 0 {
		openings += ", shared by all pairings"
	}
	fmt.Fprintf(&text, "Openings:  %s\n", openings)
	fmt.Fprintf(&text, "Watchdogs: %v to start, %v a move", t.Timeouts.Start, t.Timeouts.Move)
	if slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.BuildCommand != nil }) || t.Contest != nil && t.Contest.Entry.BuildCommand != nil {
		fmt.Fprintf(&text, ", %v to build", cmp.Or(t.Timeouts.Build, spec.DefaultBuildTimeout))
	}
	text.WriteString("\n")
	if r := t.Repeat; r != nil {
		s, _ := r.Schedule() // loading the config has checked the schedule
		fmt.Fprintf(&text, "Repeats:   %s in %s, next at %s\n", r.Cron, r.Zone, report.LocalTime(s.Next(time.Now())))
	}
	if t.ScaleTime {
		text.WriteString("Time:      scaled by each worker's speed\n")
	}
	if t.TokenCap > 0 {
		fmt.Fprintf(&text, "Tokens:    paused at %s\n", report.Count(t.TokenCap))
	} else if slices.ContainsFunc(t.Engines, func(e spec.Engine) bool { return e.IsModel() }) {
		text.WriteString("Tokens:    no cap; token_cap sets one\n")
	}
	if t.Adjudicate > 0 {
		fmt.Fprintf(&text, "Endgames:  solved at %s\n", report.Plural(int64(t.Adjudicate), "empty square"))
	}
	text.WriteString("Engines:\n" + describeEngines(c))
	if c.Next != nil {
		text.WriteString("\nIf it passes, then " + describeConfig(c.Next))
	}
	return text.String()
}

func describeAdditions(c *config.Config) string {
	return "To be added to " + c.Spec.Name + ":\n" + describeEngines(c)
}

func describeEngines(c *config.Config) string {
	var text strings.Builder
	for _, e := range c.Spec.Engines {
		fmt.Fprintf(&text, "  %s: %s\n", e.Name, report.Printable(describeEngine(e, c.Bundles[e.Files])))
		for _, line := range describeSource(e) {
			fmt.Fprintf(&text, "    %s\n", report.Printable(line))
		}
	}
	return text.String()
}

// describeSource has a line each for where an engine's files come from, its build and its bench.
func describeSource(e spec.Engine) (lines []string) {
	if e.Commit != nil {
		lines = append(lines, fmt.Sprintf("from:  %s, at %v", cmp.Or(e.Commit.Ref, "the working tree"), e.Commit))
	}
	if e.BuildCommand != nil {
		lines = append(lines, "build: "+strings.ReplaceAll(spec.CommandText(e.BuildCommand), "\n", "; "))
	}
	if e.Bench != nil {
		lines = append(lines, fmt.Sprintf("bench: %s must print %q", spec.CommandText(e.Bench.Command), e.Bench.Output))
	}
	return lines
}

func describeGames(t *spec.Tournament) string {
	meetings, unit := t.Meetings(len(t.Engines)), "pairing"
	if t.PlannedFromResults() {
		unit = "meeting"
	}
	text := fmt.Sprintf("Games:     %s (%s of %s, each opening with both colours)\n", report.Count(meetings*t.Games), report.Plural(meetings, unit), report.Plural(t.Games, "game"))
	switch {
	case t.Rounds > 0:
		text += fmt.Sprintf("Rounds:    %d\n", t.Rounds)
	case t.Screen != nil && t.Games == 0:
		text = "Games:     until the screen can tell; its verdict is a forecast\n"
	case t.SPRT != nil:
		text = "Games:     until the test decides"
		if t.Games > 0 {
			text += ", and at most " + report.Count(t.Games)
		}
		e := report.NewTestLength(*t.SPRT, 0)
		text += fmt.Sprintf("\nTest:      %v against %v %s, alpha %v, beta %v; about %s to %s games\n",
			t.SPRT.Bounds[0], t.SPRT.Bounds[1], t.SPRT.Unit(), t.SPRT.Alpha, t.SPRT.Beta, report.Count(min(e.H0, e.H1)), report.Count(e.Midway))
	case t.Adaptive != nil:
		text = "Games:     at most " + report.Count(t.Adaptive.Budget) + " new ones"
		if t.Adaptive.Precision > 0 {
			text += fmt.Sprintf(", until every gap between neighbours is known to ±%v Elo", t.Adaptive.Precision)
		}
		text += "\n"
	case t.Tune != nil:
		for _, p := range t.Tune.Params {
			kind := map[bool]string{true: "whole numbers", false: "decimals"}[p.Whole]
			text += fmt.Sprintf("Tunes:     %s from %v, in %s from %v to %v, by ±%v\n", p.Name, p.Start, kind, p.Min, p.Max, p.Step)
		}
	}
	return text
}

func describeOpenings(c *config.Config) string {
	count := report.Count(int64(c.Openings))
	o := c.Spec.Openings
	switch {
	case o.Name != "":
		return fmt.Sprintf("%s from the %s book, version %d", count, o.Name, o.Version)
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

func describeEngine(e spec.Engine, files bundle.Bundle) string {
	var parts []string
	add := func(when bool, format string, args ...any) {
		if when {
			parts = append(parts, fmt.Sprintf(format, args...))
		}
	}
	values := e.Values(0)
	delete(values, spec.Seed)
	l := e.Limit
	add(e.Builtin != "", "built-in %s", e.Builtin)
	add(e.Level > 0, "level %d", e.Level)
	add(e.Use != "", "the workers' %q", e.Use)
	add(e.Wasm != "", "%s, wasm %s in %d MiB", e.Protocol, quoteWords(append([]string{e.Wasm}, values.ExpandAll(e.Args)...)), e.MemoryMiB)
	add(e.Command != nil, "%s, %s", e.Protocol, quoteWords(values.ExpandAll(slices.Concat(e.Wrapper, e.Command))))
	add(e.Python != "", "%s", quoteWords(slices.Concat(values.ExpandAll(e.Wrapper), []string{cmp.Or(e.Interpreter, "python"), e.Python})))
	add(e.Style != "", "style %s", e.Style)
	add(e.IsService() && !e.IsModel(), "posts to %s", e.ShownURL())
	add(e.IsModel(), "model %s at %s, tries: %d", e.Model.Name, e.ShownURL(), e.Model.Tries)
	add(e.KeyEnv != "", "key from $%s", e.KeyEnv)
	add(e.Dir != "", "in %s", e.Dir)
	add(e.RunsProgram() && e.Files != "", "with %s", report.Plural(int64(len(files)), "file"))
	add(e.Sandbox, "sandboxed in %d MiB of memory and %d MiB of disk", e.MemoryMiB, e.DiskMiB)
	add(e.Threads > 1, "%d threads", e.Threads)
	add(l.Depth > 0, "depth %d", l.Depth)
	add(l.Nodes > 0, "%s", report.Plural(l.Nodes, "node"))
	add(l.MoveTime > 0, "%v a move", l.MoveTime)
	add(l.Clock > 0, "clock %s", l.ClockText())
	add(l.Grace > 0, "%v of grace", l.Grace)
	eachMove := e.Dialect != nil && e.Dialect[0].EachMove
	add(eachMove, "a process for each move")
	add(e.Restart && !eachMove, "a process for each game")
	add(e.GamesAtOnce() > 1, "%d games at once", e.GamesAtOnce())
	add(e.Unfit != "", "withdrawn")
	return strings.Join(parts, ", ")
}

func quoteWords(words []string) string {
	for i, word := range words {
		if quoted := strconv.Quote(word); word == "" || quoted != `"`+word+`"` || strings.Contains(word, " ") {
			words[i] = quoted
		}
	}
	return strings.Join(words, " ")
}
