// Package storage holds the commands that look after stored data: backup,
// restore, verify, repair, delete, prune and token.
package storage

import (
	"github.com/spf13/cobra"
)

// Commands returns the commands of this package.
func Commands() []*cobra.Command {
	return []*cobra.Command{newBackup(), newRestore(), newVerify(), newRepair(), newDelete(), newPrune(), newToken()}
}
