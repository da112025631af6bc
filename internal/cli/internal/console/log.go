package console

import (
	"fmt"
	"io"
	"log/slog"
	"strings"

	"github.com/spf13/cobra"
)

// AddLogFlags declares --log-format and --log-level on cmd.
func AddLogFlags(cmd *cobra.Command) {
	cmd.Flags().String("log-format", "text", "write the log as `FORMAT`: text or json")
	cmd.Flags().String("log-level", "", "log from `LEVEL` up: debug, info, warn or error")
}

// logFlags returns empty strings for a command without the log flags.
func logFlags(cmd *cobra.Command) (format, level string) {
	format, _ = cmd.Flags().GetString("log-format")
	level, _ = cmd.Flags().GetString("log-level")
	return strings.ToLower(format), level
}

// LogsJSON reports whether --log-format is json.
func LogsJSON(cmd *cobra.Command) bool {
	format, _ := logFlags(cmd)
	return format == "json"
}

// CheckLogFlags refuses an unknown --log-format or --log-level.
func CheckLogFlags(cmd *cobra.Command) error {
	format, level := logFlags(cmd)
	if format != "" && format != "text" && format != "json" {
		return fmt.Errorf("--log-format is %q; use text or json", format)
	} else if level != "" && new(slog.Level).UnmarshalText([]byte(level)) != nil {
		return fmt.Errorf("--log-level is %q; use debug, info, warn or error", level)
	}
	return nil
}

// Logger returns a logger on stderr. level applies unless --log-level is given.
func Logger(cmd *cobra.Command, level slog.Level) *slog.Logger {
	w := cmd.ErrOrStderr()
	if Terminal(w) != nil {
		w = lineEraser{w}
	}
	format, chosen := logFlags(cmd)
	if chosen != "" {
		_ = level.UnmarshalText([]byte(chosen)) // CheckLogFlags has accepted the level
	}
	if format == "json" {
		return slog.New(slog.NewJSONHandler(w, &slog.HandlerOptions{Level: level}))
	}
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}))
}

// lineEraser erases the terminal's progress line before each log record.
type lineEraser struct{ w io.Writer }

func (e lineEraser) Write(record []byte) (int, error) {
	_, err := e.w.Write(append([]byte(EraseLine), record...))
	return len(record), err
}
