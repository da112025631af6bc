package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/broker"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/spec"
	"github.com/outflank-reversi/outflank/internal/textfile"
	"github.com/outflank-reversi/outflank/internal/wire"
)

// output is where a command's results go.
type output struct {
	json             bool
	games, standings string
}

func (o *output) addJSON(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print JSON instead of text")
}

func (o *output) addStandings(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.standings, "standings", "", "write the standings to `FILE.csv`")
}

// check finds a bad path before any game is played.
func (o *output) check() error {
	if err := o.checkGames(); err != nil || o.standings == "" {
		return err
	}
	if !strings.EqualFold(filepath.Ext(o.standings), ".csv") {
		return wire.BadInput("--standings %s: the extension chooses the format; use a name ending in .csv", o.standings)
	}
	if err := textfile.CanReplace(o.standings); err != nil {
		return wire.BadInput("--standings: %v", err)
	}
	return nil
}

func (o *output) print(cmd *cobra.Command, value any, text func() string) error {
	if !o.json {
		_, err := io.WriteString(cmd.OutOrStdout(), text())
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// report fetches a run's report, writes the files that were asked for, and prints it.
func (o *output) report(cmd *cobra.Command, conn *broker.Conn, run string) error {
	r, err := broker.Call[*report.Report](cmd.Context(), conn, wire.ReportSubject, wire.ReportRequest{Run: run, Pairings: o.json})
	if err != nil {
		return err
	}
	// The files come first, as a closed stdout ends the process.
	if o.standings != "" {
		err = textfile.Replace(o.standings, 0o666, r.WriteStandings)
	}
	if err == nil {
		err = o.exportGames(cmd, conn, run)
	}
	return errors.Join(err, o.print(cmd, r, r.Text))
}

// conclude is report for a run that has ended, and fails unless it finished.
func (o *output) conclude(cmd *cobra.Command, conn *broker.Conn, end report.Progress) error {
	err := o.report(cmd, conn, spec.RunName(end.Name, end.Run))
	if end.State != report.Finished {
		return fmt.Errorf("%s %s: %s\nIts games are kept, and the same command goes on from them", end.Title(), end.State, end.Reason)
	}
	return err
}
