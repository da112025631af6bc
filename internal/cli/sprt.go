package cli

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
)

const maxCount = 1e12

// typicalSpread is the standard deviation of a pair's mean score or margin.
// The margin's is on the high side for search, so that a test seldom outlasts its estimate.
var typicalSpread = map[string]float64{sprt.Logistic: 0.3, sprt.Discs: 15}

type sprtCommand struct {
	test                           sprt.Test
	pentanomial, trinomial, bounds string
	spread                         float64
	output                         output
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
		Args: takes(""),
		RunE: c.run,
	}
	flags := cmd.Flags()
	flags.StringVar(&c.pentanomial, "pentanomial", "", "the `COUNTS` of pairs worth 0, ½, 1, 1½ and 2 points")
	flags.StringVar(&c.trinomial, "trinomial", "", "the `COUNTS` of losses, draws and wins, where games were not paired")
	flags.StringVar(&c.bounds, "bounds", "", "the leads `LO,HI` of H0 and H1")
	flags.StringVar(&c.test.Model, "model", sprt.Normalized, "the unit `M` of the bounds: normalized, logistic or discs")
	flags.Float64Var(&c.test.Alpha, "alpha", sprt.DefaultRisk, "the `CHANCE` of a false pass")
	flags.Float64Var(&c.test.Beta, "beta", sprt.DefaultRisk, "the `CHANCE` of a false fail")
	flags.Float64Var(&c.spread, "spread", 0, "for an estimate, the standard deviation `SD` of a pair's mean score or margin (default: a typical one)")
	_ = cmd.MarkFlagRequired("bounds") // fails only for an unknown flag
	c.output.addJSON(cmd)
	return cmd
}

// numbers reads a list that may have been pasted with its brackets and spaces.
func numbers(flag, text string, count int, example string) (list []float64, err error) {
	for _, word := range strings.FieldsFunc(strings.ReplaceAll(text, "−", "-"), func(r rune) bool { return strings.ContainsRune(",;[]() \t", r) }) {
		value, bad := strconv.ParseFloat(word, 64)
		list, err = append(list, value), cmp.Or(err, bad)
	}
	if err != nil || len(list) != count {
		return nil, input.Errorf("%s is %.70q; give %d numbers, such as %s", flag, text, count, example)
	}
	return list, nil
}

func readCounts(flag, text string, counts []int64, example string) error {
	list, err := numbers(flag, text, len(counts), example)
	for i, n := range list {
		if counts[i] = int64(n); !(n >= 0 && n <= maxCount) || n != math.Trunc(n) {
			return input.Errorf("%s has %v; a count is a whole number from 0 to %g", flag, n, maxCount)
		}
	}
	return err
}

func (c *sprtCommand) check() error {
	bounds, err := numbers("--bounds", c.bounds, 2, "0,5")
	if err != nil {
		return err
	}
	c.test.Model, c.test.Bounds = strings.Replace(strings.ToLower(c.test.Model), "ised", "ized", 1), [2]float64(bounds)
	switch err := cmp.Or(c.test.CheckBounds(), sprt.CheckRisk("--alpha", c.test.Alpha), sprt.CheckRisk("--beta", c.test.Beta)); {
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
		err = readCounts("--pentanomial", c.pentanomial, counts, "5,12,20,12,5")
	case c.trinomial != "":
		counts = result.Singles[:]
		err = readCounts("--trinomial", c.trinomial, counts, "85,5,110")
	default:
		e := estimate(c.test, c.spread)
		return c.output.print(cmd, e, e.text)
	}
	if err != nil {
		return err
	}
	var pairs int64
	for _, n := range result.Pairs {
		pairs += n
	}
	r := struct {
		*report.SPRT
		rating.Estimate
		LOS float64 `json:"los"`
	}{report.NewSPRT(c.test, c.test.LLR(counts), pairs), result.Gap(), result.Superiority()}
	return c.output.print(cmd, r, func() string { return report.GapText(r.Estimate, r.LOS) + r.Text("the tested engine", "its opponent") })
}

// length is how many games a test takes on average, by where the truth lies.
type length struct {
	sprt.Test
	Spread float64 `json:"spread,omitempty"`
	H0     int64   `json:"games_if_h0"`
	Midway int64   `json:"games_if_midway"`
	H1     int64   `json:"games_if_h1"`
}

func estimate(test sprt.Test, spread float64) length {
	l := length{Test: test}
	if test.Model != sprt.Normalized {
		l.Spread = cmp.Or(spread, typicalSpread[test.Model])
	}
	games := func(truth float64) int64 { return 2 * int64(math.Ceil(test.ExpectedGames(truth, l.Spread)/2)) }
	l.H0, l.Midway, l.H1 = games(test.Bounds[0]), games((test.Bounds[0]+test.Bounds[1])/2), games(test.Bounds[1])
	return l
}

func (l length) text() string {
	text := fmt.Sprintf("On average, a test of %v against %v %s takes:\n", l.Bounds[0], l.Bounds[1], l.Unit())
	for i, games := range []int64{l.H0, l.Midway, l.H1} {
		text += fmt.Sprintf("%12s games if the true lead is %.4g\n", report.Count(games), l.Bounds[0]+float64(i)*(l.Bounds[1]-l.Bounds[0])/2)
	}
	if text += "It takes fewer outside the bounds, and any one test may take several times as many.\n"; l.Spread > 0 {
		text += fmt.Sprintf("This assumes a --spread of %v; the games go with its square.\n", l.Spread)
	}
	return text
}
