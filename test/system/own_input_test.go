package system

import (
	"os"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

func TestFileCommandsKeepTheirInput(t *testing.T) {
	harness.Parallel(t)
	const table = "black,white,result\na,b,1\nb,a,1\n"
	d := harness.NewDir(t)
	d.Write("a.csv", table)
	for _, args := range []string{
		"rate a.csv --standings ./a.csv", "export t --out a.csv --token-file a.csv",
	} {
		d.Run(2, strings.Fields(args)...).StderrHas("would overwrite a.csv, which this command reads")
	}
	stdin, err := os.Open(d.Path("a.csv"))
	check.NoError(t, err)
	defer stdin.Close()
	p := d.Command(programs.Outflank(t), "rate", "-", "--from", "csv", "--standings", "a.csv")
	p.Cmd.Stdin = stdin
	p.Start().Wait(2).StderrHas("would overwrite stdin")
	check.Equal(t, "the input", d.Read("a.csv"), table)

	d.Run(0, "convert", "a.csv", "a.csv", "--to", "jsonl")
	check.Contains(t, d.Read("a.csv"), `"black":"a","white":"b"`, `"black":"b","white":"a"`)
}
