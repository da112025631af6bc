// Package games holds the commands that work with files of games and with counts
// of results: export, convert, rate, explain and sprt.
package games

import (
	"github.com/spf13/cobra"
)

// Commands returns the commands of this package.
func Commands() []*cobra.Command {
	return []*cobra.Command{newExport(), newConvert(), newRate(), newExplain(), newSPRT()}
}
