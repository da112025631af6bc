package starters

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config/program"
	"github.com/outflank-reversi/outflank/internal/input"
	workercommand "github.com/outflank-reversi/outflank/worker/command"
)

// initFolder writes a config to target for the bots in a folder.
func initFolder(cmd *cobra.Command, folder, target string, timeout time.Duration) error {
	// Trying the bots takes a while, so what would stop the config from being written is found first.
	if _, err := os.Lstat(target); err == nil && target != "-" {
		return input.Errorf(`%s already exists; give another name, as in "outflank init %s league.yaml"`, target, folder)
	} else if !program.IsDir(filepath.Dir(target)) {
		return input.Errorf("the folder of %s does not exist", target)
	}
	engines, count, err := workercommand.FindBots(cmd, folder, filepath.Dir(target), timeout)
	if err != nil {
		return err
	} else if count == 0 {
		return fmt.Errorf(`no bot in %s plays, so nothing was written; "outflank engine check" says more about any one`, folder)
	}
	config := starter("folder.yaml") + string(engines)
	if count == 1 {
		config += "  - {name: built-in greedy, builtin: greedy}\n"
	}
	return writeStarters(cmd, []newFile{{target, config}})
}
