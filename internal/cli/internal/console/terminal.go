// Package console deals with a command's stdin and stderr: the log and its
// flags, redrawing a line on a terminal, and reads that Ctrl-C can end.
package console

import (
	"context"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"
)

// EraseLine moves a terminal's cursor to the start of its line and clears the line.
const EraseLine = "\r\x1b[K"

// Terminal returns w as a file if w is a terminal that can redraw a line, and otherwise nil. On Windows it
// switches on the escape sequences that redrawing needs.
func Terminal(w io.Writer) *os.File {
	f, ok := w.(*os.File)
	canRedraw := ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(f)
	if !canRedraw {
		return nil
	}
	return f
}

// Stdin returns the command's stdin, wrapped so that a signal ends a blocked read.
// It starts reading at once, so call it only when stdin is wanted.
func Stdin(cmd *cobra.Command) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(cmd.Context(), func() { w.CloseWithError(context.Canceled) })
	go func() {
		_, err := io.Copy(w, cmd.InOrStdin())
		w.CloseWithError(err)
	}()
	return r
}
