package cli

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/mattn/go-shellwords"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/manual"
)

// invocation matches outflank where a shell would run it, and the rest of its line.
var invocation = regexp.MustCompile(`(?m)(?:^|[|&;(]|\bdo|\$|\brun:|\bsrun|\bexec)[ \t]*(?:\w+=\S* +)*(?:\./)?outflank( .*)`)

// mistakesIn checks the commands, flags and number of arguments of each use of outflank in a script, and counts the uses.
func mistakesIn(script string) (mistakes []string, uses int) {
	script = strings.ReplaceAll(script, "\\\n", " ")
	for at := invocation.FindStringSubmatchIndex(script); at != nil; at = invocation.FindStringSubmatchIndex(script) {
		line := script[at[2]:at[3]]
		if err := checkLine(line); err != nil {
			mistakes = append(mistakes, fmt.Sprintf("outflank%s: %v", line, err))
		}
		script, uses = script[at[2]:], uses+1
	}
	return mistakes, uses
}

// notWords matches a comment, a substitution, and the bracket that ends one.
var notWords = regexp.MustCompile(` #.*|\$\([^)]*\)|\$\{\{.*?\}\}|\)(\s.*)?$`)

func checkLine(line string) error {
	words, err := shellwords.Parse(notWords.ReplaceAllStringFunc(line, func(found string) string {
		if found[0] == '$' {
			return "VALUE"
		}
		return ""
	}))
	if err != nil {
		return err
	}
	cmd, args, err := newRoot().Find(words)
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	cmd.InitDefaultVersionFlag()
	// Values are not parsed, since they may be stand-ins such as URL.
	if err := cmd.Flags().ParseAll(args, func(*pflag.Flag, string) error { return nil }); err != nil {
		return err
	}
	if cmd.Name() == "init" {
		return cobra.MaximumNArgs(2)(cmd, cmd.Flags().Args()) // it looks on disk for its folder
	}
	return cmd.ValidateArgs(cmd.Flags().Args())
}

func TestTheManualNamesRealCommandsAndFlags(t *testing.T) {
	total := 0
	for _, example := range manual.Examples(t, "sh", "console", "yaml", "") {
		mistakes, uses := mistakesIn(example.Text)
		if total += uses; len(mistakes) > 0 && example.NotRun == "" {
			t.Errorf("%s:\n%s", example.Place, strings.Join(mistakes, "\n"))
		}
	}
	if total < 50 {
		t.Errorf("found only %d commands in the manual", total)
	}
}

func TestAWrongCommandLineIsNoticed(t *testing.T) {
	for script, want := range map[string]string{
		"outflank rnu t.yaml":                                "unknown command",
		"outflank engine chekc ./bot":                        "unknown command",
		"outflank init && outflank run t.yaml \\\n  --gaems": "unknown flag",
		"T=$(outflank status --jsno) # a comment":            "unknown flag",
		"cat x | outflank validate":                          "CONFIG",
	} {
		mistakes, _ := mistakesIn(script)
		check.Contains(t, script+" gave "+strings.Join(mistakes, "\n"), want)
	}
}
