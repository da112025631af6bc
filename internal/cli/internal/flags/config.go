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
	return loadUntilSignal(cmd, func() (*config.Config, error) {
		return config.Load(path, cmd.InOrStdin(), f.overrides, Outputs(cmd)...)
	})
}

// LoadAdditions is Load for a config of engines that join a tournament or the rooms.
func (f *Config) LoadAdditions(cmd *cobra.Command, path string) (*config.Config, error) {
	return loadUntilSignal(cmd, func() (*config.Config, error) {
		return config.LoadAdditions(path, cmd.InOrStdin(), f.overrides, Outputs(cmd)...)
	})
}

// Open parses a config that is to be read many times.
func (f *Config) Open(cmd *cobra.Command, path string) (*config.Template, error) {
	return untilSignal(cmd, func() (*config.Template, error) {
		return config.Open(path, cmd.InOrStdin(), f.overrides, Outputs(cmd)...)
	})
}

func loadUntilSignal(cmd *cobra.Command, load func() (*config.Config, error)) (*config.Config, error) {
	c, err := untilSignal(cmd, load)
	if err == nil {
		c.Warnings.Warn(cmd.ErrOrStderr())
	}
	return c, err
}

// untilSignal loads in a goroutine, because a signal does not end a read from a terminal.
func untilSignal[T any](cmd *cobra.Command, load func() (*T, error)) (*T, error) {
	done := make(chan error, 1)
	var loaded *T
	go func() {
		var err error
		loaded, err = load()
		done <- err
	}()
	select {
	case <-cmd.Context().Done():
		return nil, cmd.Context().Err()
	case err := <-done:
		return loaded, err
	}
}
