package games

import (
	"cmp"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/cli/internal/flags"
	"github.com/outflank-reversi/outflank/internal/cli/internal/output"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const maxCount = 1e12

type sprtCommand struct {
	test                           sprt.Test
	pentanomial, trinomial, bounds string
	spread                         float64
	output                         output.Flags
}

func newSPRT() *cobra.Command {
	c := new(sprtCommand)
	cmd := &cobra.Command{
		Use:   "sprt --bounds LO,HI [--pentanomial A,B,C,D,E | --trinomial L,D,W]",
		Short: "Test counts of results, or estimate how long a test takes",
		Long: `Apply a match's sequential test to counts of results, from the worst outcome for
the tested engine to the best. With bounds alone, estimate how many games it takes.`,
		Example: `  outflank sprt --pentanomial 120,410,900,470,150 --bounds 0,5
  outflank sprt --trinomial 4700,420,4880 --bounds 0,5 --model logistic --json
  outflank sprt --bounds 0,0.5 --model discs`,
		Args: flags.NoArgs,
		RunE: c.run,
	}
	set := cmd.Flags()
	set.StringVar(&c.pentanomial, "pentanomial", "", "the `COUNTS` of pairs worth 0, ½, 1, 1½ and 2 points")
	set.StringVar(&c.trinomial, "trinomial", "", "the `COUNTS` of losses, draws and wins, where games were not paired")
	set.StringVar(&c.bounds, "bounds", "", "the leads `LO,HI` of H0 and H1")
	set.StringVar(&c.test.Model, "model", sprt.Normalized, "the unit `M` of the bounds: normalized, logistic or discs")
	set.Float64Var(&c.test.Alpha, "alpha", sprt.DefaultRisk, "the `CHANCE` of a false pass")
	set.Float64Var(&c.test.Beta, "beta", sprt.DefaultRisk, "the `CHANCE` of a false fail")
	set.Float64Var(&c.spread, "spread", 0, "for an estimate, the standard deviation `SD` of a pair's mean score or margin (default: a typical one)")
	_ = cmd.MarkFlagRequired("bounds") // fails only for an unknown flag
	c.output.AddJSON(cmd)
	return cmd
}

// parseNumbers reads a list that may have been pasted with its brackets and spaces.
func parseNumbers(flag, text string, count int, example string) (list []float64, err error) {
	for _, word := range strings.FieldsFunc(strings.ReplaceAll(text, "−", "-"), func(r rune) bool { return strings.ContainsRune(",;[]() \t", r) }) {
		value, bad := strconv.ParseFloat(word, 64)
		list, err = append(list, value), cmp.Or(err, bad)
	}
	if err != nil || len(list) != count {
		return nil, input.Errorf("%s is %.70q; give %d numbers, such as %s", flag, text, count, example)
	}
	return list, nil
}

func parseCounts(flag, text string, counts []int64, example string) error {
	list, err := parseNumbers(flag, text, len(counts), example)
	for i, n := range list {
		counts[i] = int64(n)
		if !(n >= 0 && n <= maxCount) || n != math.Trunc(n) {
			return input.Errorf("%s has %v; a count is a whole number from 0 to %g", flag, n, maxCount)
		}
	}
	return err
}

func (c *sprtCommand) check() error {
	bounds, err := parseNumbers("--bounds", c.bounds, 2, "0,5")
	if err != nil {
		return err
	}
	c.test.Model, c.test.Bounds = strings.Replace(strings.ToLower(c.test.Model), "ised", "ized", 1), [2]float64(bounds)
	err = cmp.Or(c.test.CheckBounds(), sprt.CheckRisk("--alpha", c.test.Alpha), sprt.CheckRisk("--beta", c.test.Beta))
	switch {
	case err != nil:
		return input.Errorf("%v", err)
	case c.pentanomial != "" && c.trinomial != "":
		return input.Errorf("give either --pentanomial or --trinomial, not both")
	case c.pentanomial+c.trinomial != "" && c.test.Model == sprt.Discs:
		return input.Errorf("the discs model needs each pair's margin, which counts of results lack; use it in a config, or choose another --model")
	case c.spread != 0 && !(c.spread >= 0.001 && c.spread <= 64):
		return input.Errorf("--spread is %v; use a number from 0.001 to 64", c.spread)
	}
	return nil
}

func (c *sprtCommand) run(cmd *cobra.Command, _ []string) (err error) {
	if err := c.check(); err != nil {
		return err
	}
	result := rating.Result{Distinct: 1}
	counts := result.Pairs[:]
	switch {
	case c.pentanomial != "":
		err = parseCounts("--pentanomial", c.pentanomial, counts, "5,12,20,12,5")
	case c.trinomial != "":
		counts = result.Singles[:]
		err = parseCounts("--trinomial", c.trinomial, counts, "85,5,110")
	default:
		e := report.NewTestLength(c.test, c.spread)
		return c.output.Print(cmd, e, e.Text)
	}
	if err != nil {
		return err
	}
	r := report.NewCountsTest(c.test, result, counts)
	return c.output.Print(cmd, r, r.Text)
}
