// Package exit decides how a command ends: what signals do, what is said about
// an error, and the exit status.
package exit

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/outflank-reversi/outflank/internal/config"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Exit statuses.
const (
	Done        = 0
	failed      = 1
	badInput    = 2
	interrupted = 130
)

// Interruption is the error of a command that a signal ended. Its text tells
// the user how to go on.
type Interruption string

func (i Interruption) Error() string { return string(i) }

// Explained is an error that carries only an exit status, because the command
// has already printed the message.
type Explained int

func (e Explained) Error() string { return fmt.Sprint("exit status ", int(e)) }

// Explain writes a command's error to w for the user, and returns the exit status.
func Explain(ctx context.Context, w io.Writer, err error) int {
	if err == nil {
		return Done
	}
	message, status := "outflank: "+err.Error(), failed
	if advice, ok := errors.AsType[Interruption](err); ok {
		message, status = string(advice), interrupted
	} else if ctx.Err() != nil {
		message, status = "Interrupted.", interrupted
	} else if _, ok := errors.AsType[config.Problems](err); ok {
		message, status = err.Error(), badInput
	} else if input.IsError(err) {
		status = badInput
	}
	for line := range strings.SplitSeq(message, "\n") {
		fmt.Fprintln(w, report.PrintableLine(line))
	}
	return status
}
