package engines

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/config/yamlread"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
)

func newDialect() *cobra.Command {
	return &cobra.Command{
		Use:   "dialect [PRESET]",
		Short: "Print a preset's description, to start a dialect of your own from",
		Long: `Print a preset as an entry for a config's list of engines, with the description
written out. As it stands, it is the same engine as one that names the preset.
Without a name, list the presets.`,
		Example:   "  outflank engine dialect\n  outflank engine dialect nthu >> tournament.yaml",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: dialect.Presets(),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			text := listPresets()
			if len(args) > 0 {
				if text, err = presetEntry(args[0]); err != nil {
					return err
				}
			}
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			return err
		},
	}
}

func listPresets() (list string) {
	for _, name := range dialect.Presets() {
		text, _ := dialect.Preset(name)
		title, _, _ := strings.Cut(text, "\n")
		list += fmt.Sprintf("%-9s %s\n", name, strings.TrimPrefix(title, "# "))
	}
	return list
}

func presetEntry(name string) (string, error) {
	text, ok := dialect.Preset(strings.ToLower(name))
	if !ok {
		return "", input.Errorf("there is no preset %.70q; %s", name, yamlread.Suggest(name, dialect.Presets()))
	}
	entry := "  - command: ./bot\n    protocol:\n"
	for line := range strings.Lines(text) {
		entry += "      " + line
	}
	return entry, nil
}
