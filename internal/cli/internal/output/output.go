// Package output prints a command's results as text or JSON, and writes files
// of standings and games.
package output

import (
	"encoding/json"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
)

// Flags holds --json, --standings and --anchor.
type Flags struct {
	JSON      bool
	Standings string
	Anchor    string
}

// AddJSON declares --json on cmd.
func (o *Flags) AddJSON(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.JSON, "json", false, "print JSON instead of text")
}

// AddStandings declares --standings and --anchor on cmd.
func (o *Flags) AddStandings(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.Standings, "standings", "", "write the standings to `FILE.csv`")
	cmd.Flags().StringVar(&o.Anchor, "anchor", "", "rate the engine `NAME` 0, instead of the mean")
}

// Check normalises --anchor as names are normalised, and finds a bad
// --standings before any work is done.
func (o *Flags) Check() error {
	o.Anchor = norm.NFC.String(strings.TrimSpace(o.Anchor))
	return CheckPath("--standings", o.Standings, ".csv")
}

// CheckPath refuses a flag's path if it has none of the extensions or cannot be
// written. An empty path is accepted.
func CheckPath(flag, path string, extensions ...string) error {
	if path == "" {
		return nil
	}
	if !slices.Contains(extensions, strings.ToLower(filepath.Ext(path))) {
		return input.Errorf("%s %s: the extension chooses the format; use a name ending in %s", flag, path, extensions[0])
	}
	if err := textfile.CanReplace(path); err != nil {
		return input.Errorf("%s: %v", flag, err)
	}
	return nil
}

// WriteStandings writes the file of --standings, if that flag was given.
func (o *Flags) WriteStandings(standings []report.Standing, tuned ...report.TunedParam) error {
	if o.Standings == "" {
		return nil
	}
	return textfile.Replace(o.Standings, 0o666, func(w io.Writer) error { return report.WriteStandings(w, standings, tuned...) })
}

// Print writes value to stdout as JSON under --json, and otherwise writes text().
func (o *Flags) Print(cmd *cobra.Command, value any, text func() string) error {
	if !o.JSON {
		_, err := io.WriteString(cmd.OutOrStdout(), text())
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
