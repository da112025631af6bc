package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/outflank-reversi/outflank/internal/stats/rating"
)

// Totals is one engine's results as whole numbers that can be summed; Record is
// derived from it. Margin is the sum of the margins, and Margins the number of games
// that have one.
type Totals struct{ Games, Wins, Draws, Forfeits, Margin, Margins int64 }

// Add adds the games of o.
func (t *Totals) Add(o Totals) {
	*t = Totals{t.Games + o.Games, t.Wins + o.Wins, t.Draws + o.Draws, t.Forfeits + o.Forfeits, t.Margin + o.Margin, t.Margins + o.Margins}
}

// Record returns the totals in the form that users see.
func (t Totals) Record() Record {
	return Record{
		Games: t.Games, Wins: t.Wins, Draws: t.Draws, Losses: t.Games - t.Wins - t.Draws,
		Points: float64(t.Wins) + float64(t.Draws)/2, Forfeits: t.Forfeits,
		MeanMargin: float64(t.Margin) / float64(max(1, t.Margins)),
	}
}

// Field is a set of engines with their results and ratings, each indexed by engine. A
// tournament's standings and those of games in files are both made from a Field, so
// that they rank alike. Listed chooses the engines that appear.
type Field struct {
	Names  []string
	Totals []Totals
	Table  *rating.Table
	Listed func(engine int) bool
}

// ByPoints orders two engines by their share of the points, then by margin.
func (f *Field) ByPoints(a, b int) int {
	x, y := f.Totals[a].Record(), f.Totals[b].Record()
	return cmp.Or(cmp.Compare(y.Points/float64(max(1, y.Games)), x.Points/float64(max(1, x.Games))), cmp.Compare(y.MeanMargin, x.MeanMargin))
}

// Standings ranks the listed engines by ahead, which is negative if a ranks above b,
// and also returns their indexes in that order. Engines that ahead finds level share a
// rank.
func (f *Field) Standings(ahead func(a, b int) int) (standings []Standing, order []int) {
	groups := 0
	for engine, r := range f.Table.Ratings {
		if f.Listed(engine) {
			order, groups = append(order, engine), max(groups, r.Scale)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(ahead(a, b), f.ByPoints(a, b)) })
	for i, engine := range order {
		r := f.Table.Ratings[engine]
		s := Standing{Rank: i + 1, Name: f.Names[engine], Record: f.Totals[engine].Record(), Estimate: r.Estimate}
		s.NoMargin = s.Games > 0 && f.Totals[engine].Margins == 0
		if i > 0 && ahead(order[i-1], engine) == 0 {
			s.Rank = standings[i-1].Rank
		}
		if i+1 < len(order) {
			s.AboveNext = f.Table.ChanceStronger(engine, order[i+1])
		}
		if groups > 1 {
			s.Group = r.Scale
		}
		s.Note = s.note()
		if s.Elo == nil {
			s.GroupElo = r.Local
		} else if r.Anchor {
			s.Note = strings.TrimSuffix("the anchor; "+s.Note, "; ")
		}
		standings = append(standings, s)
	}
	return standings, order
}

func (s *Standing) note() string {
	var notes []string
	switch {
	case s.Games == 0:
		return "no games"
	case s.Wins == s.Games:
		notes = append(notes, "won every game")
	case s.Losses == s.Games:
		notes = append(notes, "lost every game")
	case s.Elo == nil && s.Low != nil:
		notes = append(notes, "its group won every game against those below")
	case s.Elo == nil && s.High != nil:
		notes = append(notes, "its group lost every game against those above")
	}
	if s.Group > 1 {
		notes = append(notes, fmt.Sprintf("in unconnected group %d: no result bounds it against group 1", s.Group))
	}
	return strings.Join(notes, "; ")
}

// margin returns the mean margin, or nil if there is none.
func (s *Standing) margin() *float64 {
	if s.NoMargin {
		return nil
	}
	return &s.MeanMargin
}

func (s *Standing) marginText() string {
	if s.NoMargin {
		return "-"
	}
	return fmt.Sprintf("%+.1f", math.Round(s.MeanMargin*10)/10+0)
}

func (s *Standing) eloText() string {
	if s.Elo != nil {
		return signedElo(*s.Elo)
	} else if s.GroupElo != nil {
		return "(" + signedElo(*s.GroupElo) + ")"
	}
	return "-"
}

func standingsText(standings []Standing) string {
	t, swiss := table{align: "rlrrrrrrrrrrl"}, standings[0].MatchPoints != nil
	t.add("#", "Engine", "Games", "W", "D", "L", "Points", "Forfeits", "Margin", "Elo", "95% interval", "Above next", "")
	for _, s := range standings {
		above := "-"
		if s.AboveNext != nil {
			above = percentText(*s.AboveNext)
		}
		t.add(strconv.Itoa(s.Rank), s.Name, Count(s.Games), Count(s.Wins), Count(s.Draws), Count(s.Losses), pointsText(s.Points), Count(s.Forfeits),
			s.marginText(), s.eloText(), intervalText(s.Estimate), above, s.Note)
		if swiss {
			t.rows[len(t.rows)-1] = slices.Insert(t.rows[len(t.rows)-1], 2, pointsText(*s.MatchPoints), pointsText(*s.Buchholz))
		}
	}
	if swiss {
		t.align, t.rows[0] = "rlrr"+t.align[2:], slices.Insert(t.rows[0], 2, "Matches", "Buchholz")
	}
	if slices.ContainsFunc(standings, func(s Standing) bool { return s.GroupElo != nil }) {
		return t.String() + "An Elo in brackets compares an engine only with those of its own group that it traded points with.\n"
	}
	return t.String()
}

// stepsText writes a table of Elo by training step, for the engines that are
// checkpoints.
func stepsText(standings []Standing) string {
	checkpoints := slices.DeleteFunc(slices.Clone(standings), func(s Standing) bool { return s.Step == nil })
	if len(checkpoints) == 0 {
		return ""
	}
	slices.SortStableFunc(checkpoints, func(a, b Standing) int { return cmp.Compare(*a.Step, *b.Step) })
	t := table{align: "rlr", rows: [][]string{{"Step", "Engine", "Elo", "95% interval"}}}
	for _, s := range checkpoints {
		t.add(Count(*s.Step), s.Name, s.eloText(), intervalText(s.Estimate))
	}
	return t.String()
}

// commitsText writes a table of the engines that came from git, or nothing if there is none.
func commitsText(standings []Standing) string {
	t := table{align: "l", rows: [][]string{{"Engine", "Commit"}}}
	for _, s := range standings {
		if s.Commit != nil {
			t.add(s.Name, s.Commit.String())
		}
	}
	if len(t.rows) == 1 {
		return ""
	}
	return t.String()
}

// Unconnected returns a warning if the engines fall into groups that no result ties
// together.
func Unconnected(standings []Standing) []string {
	groups, outside := 0, []string{}
	for _, s := range standings {
		groups = max(groups, s.Group)
		if s.Group > 1 {
			outside = append(outside, strconv.Quote(s.Name))
		}
	}
	if groups == 0 {
		return nil
	}
	if len(outside) > 5 {
		outside = append(outside[:4], fmt.Sprint(len(outside)-4, " others"))
	}
	return []string{fmt.Sprintf("the field falls into %d unconnected groups, and only the first has Elo; that leaves out %s", groups, strings.Join(outside, ", "))}
}

// Ratings is the result of the command rate. It differs from Report in that games from
// files belong to no run, so there is no progress, format or pairing.
type Ratings struct {
	Games     int64      `json:"games"`
	Standings []Standing `json:"standings"`
	Warnings  []string   `json:"warnings"`
}

// Text writes the ratings for people.
func (r *Ratings) Text() string {
	text := fmt.Sprintf("%s between %s\n\n%s", Plural(r.Games, "game"), Plural(int64(len(r.Standings)), "player"), standingsText(r.Standings))
	for _, warning := range r.Warnings {
		text += "Warning: " + Printable(warning) + "\n"
	}
	return text
}
