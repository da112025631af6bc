package command

import (
	"context"
	"strings"

	"github.com/spf13/cobra"
)

func execute(ctx context.Context, cmd *cobra.Command, args []string) (stdout, stderr string, err error) {
	var out, log strings.Builder
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetArgs(append([]string{}, args...)) // given nil, cobra would read os.Args
	cmd.SetOut(&out)
	cmd.SetErr(&log)
	err = cmd.ExecuteContext(ctx)
	return out.String(), log.String(), err
}
