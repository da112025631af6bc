// Package tournaments holds the commands that check, play and manage a
// tournament: validate, run, submit, status, pause, resume, cancel and void.
package tournaments

import (
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/report"
)

// Commands returns the commands of this package.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		newValidate(), newRun(), newSubmit(), newStatus(), newVoid(),
		newStateChange("pause", "Stop a tournament's games until it is resumed", report.Paused),
		newStateChange("resume", "Go on with a tournament that was paused, cancelled or failed", report.Running),
		newStateChange("cancel", "End a tournament early, and keep its games", report.Cancelled),
	}
}
