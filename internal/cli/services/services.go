// Package services holds the commands that run until they are stopped:
// coordinator, worker and dashboard.
package services

import (
	"github.com/spf13/cobra"
)

// Commands returns the commands of this package.
func Commands() []*cobra.Command {
	return []*cobra.Command{newCoordinator(), newWorker(), newDashboard()}
}
