package flags

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/pflag"
)

// FromEnvironment sets each flag that the command line did not give from its
// OUTFLANK_ variable.
func FromEnvironment(set *pflag.FlagSet) (err error) {
	// --nats excludes --data and --listen, so giving one side on the command line
	// cancels the variables of the other.
	overridden := map[string]bool{"nats": set.Changed("data") || set.Changed("listen")}
	overridden["data"], overridden["listen"] = set.Changed("nats"), set.Changed("nats")
	set.VisitAll(func(f *pflag.Flag) {
		variable := "OUTFLANK_" + strings.ToUpper(strings.ReplaceAll(f.Name, "-", "_"))
		if value := os.Getenv(variable); value != "" && !f.Changed && !overridden[f.Name] {
			bad := set.Set(f.Name, value)
			if bad != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variable, bad))
			}
		}
	})
	return err
}
