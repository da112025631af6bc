// Package flags reads what several commands take: positional arguments, a
// config, a worker's settings, and variables that stand in for flags.
package flags

import (
	"fmt"

	"github.com/spf13/cobra"
)

// NoArgs refuses any positional argument.
func NoArgs(_ *cobra.Command, args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q", args[0])
	}
	return nil
}

// OptionalArg accepts at most one positional argument.
func OptionalArg(cmd *cobra.Command, args []string) error {
	return NoArgs(cmd, args[min(1, len(args)):])
}

// Args requires exactly the named positional arguments.
func Args(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < len(names) {
			return fmt.Errorf("%s is missing", names[len(args)])
		}
		return NoArgs(cmd, args[len(names):])
	}
}
