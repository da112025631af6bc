package cli

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

const eraseLine = "\r\x1b[K"

// terminal gives nil unless w is one that can redraw a line.
func terminal(w io.Writer) *os.File {
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		return f
	}
	return nil
}

func addLogFlags(cmd *cobra.Command) {
	cmd.Flags().String("log-format", "text", "write the log as `FORMAT`: text or json")
	cmd.Flags().String("log-level", "", "log from `LEVEL` up: debug, info, warn or error")
}

// logFlags gives "" for a command that has none.
func logFlags(cmd *cobra.Command) (format, level string) {
	format, _ = cmd.Flags().GetString("log-format")
	level, _ = cmd.Flags().GetString("log-level")
	return strings.ToLower(format), level
}

func checkLogFlags(cmd *cobra.Command) error {
	if format, level := logFlags(cmd); format != "" && format != "text" && format != "json" {
		return fmt.Errorf("--log-format is %q; use text or json", format)
	} else if level != "" && new(slog.Level).UnmarshalText([]byte(level)) != nil {
		return fmt.Errorf("--log-level is %q; use debug, info, warn or error", level)
	}
	return nil
}

// newLog takes the level that the command has by default.
func newLog(cmd *cobra.Command, level slog.Level) *slog.Logger {
	w := cmd.ErrOrStderr()
	if terminal(w) != nil {
		w = overwriter{w}
	}
	format, chosen := logFlags(cmd)
	if chosen != "" {
		_ = level.UnmarshalText([]byte(chosen)) // checkLogFlags has seen to it
	}
	if format == "json" {
		return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level}))
	}
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}))
}

// overwriter puts each record in place of the live line of progress.
type overwriter struct{ w io.Writer }

func (o overwriter) Write(record []byte) (int, error) {
	_, err := o.w.Write(append([]byte(eraseLine), record...))
	return len(record), err
}
