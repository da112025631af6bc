package cli

import (
	_ "embed" // for the starter
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/wire"
)

//go:embed starter.yaml
var starter string

func newInit() *cobra.Command {
	return &cobra.Command{
		Use:   "init [FILE]",
		Short: "Write a commented starter config",
		Long:  "Write a commented starter config to FILE (default tournament.yaml), or to stdout for -. It never overwrites a file.",
		Example: `  outflank init
  outflank init league.yaml`,
		Args: takes("[FILE]"),
		RunE: func(cmd *cobra.Command, args []string) error {
			path := append(args, "tournament.yaml")[0]
			if path == "-" {
				_, err := fmt.Fprint(cmd.OutOrStdout(), starter)
				return err
			}
			f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
			if errors.Is(err, fs.ErrExist) {
				return wire.BadInput(`%s already exists; give another name, as in "outflank init league.yaml"`, path)
			} else if err != nil {
				return wire.BadInput("%v", err)
			}
			_, err = f.WriteString(starter)
			if err = errors.Join(err, f.Close()); err == nil {
				fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Play it with: outflank run %[1]s\n", path)
			}
			return err
		},
	}
}
