package flags

import (
	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config"
)

// Config is the CONFIG argument's flag, --set.
type Config struct{ overrides []string }

// AddTo declares --set and the CONFIG argument on cmd.
func (f *Config) AddTo(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.overrides, "set", nil, "override a key of the config with `KEY=VALUE`, such as limit.depth=6; may be repeated")
	cmd.Args = Args("CONFIG")
	cmd.ValidArgsFunction = cobra.FixedCompletions([]string{"yaml", "yml"}, cobra.ShellCompDirectiveFilterFileExt)
}

// Load reads a tournament's config and prints its warnings.
func (f *Config) Load(cmd *cobra.Command, path string) (*config.Config, error) {
	return loadUntilSignal(cmd, func() (*config.Config, error) { return config.Load(path, cmd.InOrStdin(), f.overrides) })
}

// LoadAdditions is Load for a config of engines that join a tournament or the rooms.
func (f *Config) LoadAdditions(cmd *cobra.Command, path string) (*config.Config, error) {
	return loadUntilSignal(cmd, func() (*config.Config, error) { return config.LoadAdditions(path, cmd.InOrStdin(), f.overrides) })
}

// loadUntilSignal loads in a goroutine, because a signal does not end a read from a terminal.
func loadUntilSignal(cmd *cobra.Command, load func() (*config.Config, error)) (*config.Config, error) {
	done := make(chan error, 1)
	var loaded *config.Config
	go func() {
		var err error
		loaded, err = load()
		done <- err
	}()
	select {
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	case err := <-done:
		if err != nil {
			return nil, err
		}
	}
	loaded.Warnings.Warn(cmd.ErrOrStderr())
	return loaded, nil
}
