package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/report"
)

const adminExample = " --nats nats://" + defaultListen + " --token-file outflank-data/admin.token"

// newControls makes pause, resume and cancel.
func newControls() (commands []*cobra.Command) {
	for _, c := range []struct {
		verb, short string
		state       report.State
	}{
		{"pause", "Stop a tournament's games until it is resumed", report.Paused},
		{"resume", "Go on with a tournament that was paused, cancelled or failed", report.Running},
		{"cancel", "End a tournament early, and keep its games", report.Cancelled},
	} {
		var store storeFlags
		cmd := &cobra.Command{
			Use: c.verb + " NAME", Short: c.short, Example: "  outflank " + c.verb + " spring-league" + adminExample, Args: takes("NAME"),
			RunE: func(cmd *cobra.Command, args []string) error {
				conn, closeStore, err := store.reach(cmd, true)
				if err != nil {
					return err
				}
				defer closeStore()
				p, err := broker.Call[report.Progress](cmd.Context(), conn, wire.StateSubject, wire.StateRequest{Run: args[0], State: string(c.state)})
				if err == nil {
					schedule := ""
					if p.State != c.state && p.State.Over() {
						schedule = map[bool]string{true: "; any schedule goes on", false: "; its schedule is stopped"}[c.state == report.Running]
					}
					_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s: %s, %s%s\n", p.Title(), p.State, p.GamesText(), schedule)
				}
				return err
			},
		}
		store.add(cmd)
		commands = append(commands, cmd)
	}
	return commands
}
