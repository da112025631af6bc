package spec

import (
	"fmt"
	"slices"
	"strconv"
)

// Bounds on a contest's marks.
const (
	MaxMarks      = 50
	MaxMarkPoints = 1_000_000
)

// Mark is a rule that awards points. It has one of Beats, Top and Works.
type Mark struct {
	// Beats names one of the house's engines, against which an entry must score Percent of the points in Games games.
	Beats   string  `json:"beats,omitempty"`
	Percent float64 `json:"percent,omitempty"`
	Games   int64   `json:"games,omitempty"`
	// Top is the worst rank among the entrants that earns the mark.
	Top int `json:"top,omitempty"`
	// Works is earned by any entry that has passed its check.
	Works  bool    `json:"works,omitempty"`
	Points float64 `json:"points"`
}

// Rule says what earns the mark, as a config would.
func (m Mark) Rule() string {
	switch {
	case m.Works:
		return "works"
	case m.Top > 0:
		return fmt.Sprint("top ", m.Top)
	}
	return fmt.Sprintf("beats %s in %v%% of games", m.Beats, m.Percent)
}

// String is the rule with its points.
func (m Mark) String() string {
	if m.Points == 1 {
		return m.Rule() + ": 1 point"
	}
	return m.Rule() + ": " + strconv.FormatFloat(m.Points, 'f', -1, 64) + " points"
}

func (m Mark) check(house []Engine) error {
	beats := m == Mark{Beats: m.Beats, Percent: m.Percent, Games: m.Games, Points: m.Points} &&
		m.Percent > 0 && m.Percent <= 100 && validContestGames(m.Games) && slices.ContainsFunc(house, func(e Engine) bool { return e.Name == m.Beats })
	top := m == Mark{Top: m.Top, Points: m.Points} && m.Top > 0
	works := m == Mark{Works: true, Points: m.Points}
	if (beats || top || works) && m.Points >= 0 && m.Points <= MaxMarkPoints {
		return nil
	}
	return fmt.Errorf("the mark %.200q cannot be given", m.String())
}

// Opponent is one of the house's engines that marks name, and how many games each entry plays against it for them.
type Opponent struct {
	Name  string
	Games int64
}

// Opponents lists the marks' opponents, in the order of their first marks.
func (c *Contest) Opponents() (opponents []Opponent) {
	for _, m := range c.Marks {
		if at := slices.IndexFunc(opponents, func(o Opponent) bool { return o.Name == m.Beats }); at >= 0 {
			opponents[at].Games = max(opponents[at].Games, m.Games)
		} else if m.Beats != "" {
			opponents = append(opponents, Opponent{m.Beats, m.Games})
		}
	}
	return opponents
}
