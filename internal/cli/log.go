package cli

import (
	"io"
	"log/slog"
	"os"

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

func newLog(cmd *cobra.Command, level slog.Level) *slog.Logger {
	w := cmd.ErrOrStderr()
	if terminal(w) != nil {
		w = overwriter{w}
	}
	return slog.New(slog.NewTextHandler(w, &slog.HandlerOptions{Level: level}))
}

// overwriter puts each record in place of the live line of progress.
type overwriter struct{ w io.Writer }

func (o overwriter) Write(record []byte) (int, error) {
	_, err := o.w.Write(append([]byte(eraseLine), record...))
	return len(record), err
}
