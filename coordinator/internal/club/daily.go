package club

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

const (
	// MaxEntrants bounds a knockout.
	MaxEntrants = 128
	// One that could not begin for longer than this is left out, as its players will have gone.
	latest = time.Hour
)

type entry struct {
	name string
	at   time.Time
}

// Draw begins a knockout.
type Draw struct {
	Due   time.Time `json:"due"`
	Seeds []string  `json:"seeds"`
}

// Decision ends a tie, by the higher seed's lead or by who was absent.
type Decision struct {
	Room   string  `json:"room"`
	Lead   int     `json:"lead,omitempty"`
	Absent [2]bool `json:"absent,omitzero"`
}

// Daily is a knockout among members, paired as one among engines is.
type Daily struct {
	Draw
	Rounds []Round
	Over   bool
	// Winner is empty if both finalists were absent, or the last one left had only byes.
	Winner string

	contest format.Contest
	// showing is by seed, and tells of the latest tie.
	showing []showing
}

type showing uint8

const (
	uncalled showing = iota
	came
	absent
)

// Round is one of a Daily's.
type Round struct {
	Ties []*Tie
	Byes []int
}

// Tie is between two seeds, the higher first.
type Tie struct {
	Room     string
	Seeds    [2]int
	Decision *Decision
	Winner   string
}

// Entrants lists those who have signed up for the next knockout.
func (c *Club) Entrants() []string {
	names := []string{}
	for _, e := range c.entries {
		names = append(names, e.name)
	}
	return names
}

// Daily is the latest knockout, or nil.
func (c *Club) Daily() *Daily { return c.daily }

func (c *Club) withdraw(name string) {
	c.entries = slices.DeleteFunc(c.entries, func(e entry) bool { return e.name == name })
}

// Due gives the event that begins a knockout, if one should. Those who signed up
// in time are seeded by their rungs; if they are too few, they stay for the next.
func (c *Club) Due(s cron.Schedule, now time.Time) (Event, bool) {
	after := now.Add(-latest)
	if len(c.entries) < 2 || c.daily != nil && !c.daily.Over {
		return Event{}, false
	} else if c.daily != nil && c.daily.Due.After(after) {
		after = c.daily.Due
	}
	draw := &Draw{Due: s.Due(after, now)}
	for _, e := range c.entries {
		if e.at.Before(draw.Due) {
			draw.Seeds = append(draw.Seeds, e.name)
		}
	}
	slices.SortFunc(draw.Seeds, func(a, b string) int { return cmp.Compare(c.Player(a).Rung, c.Player(b).Rung) })
	return Event{Began: draw}, len(draw.Seeds) >= 2
}

func (c *Club) begin(draw Draw) {
	for _, name := range draw.Seeds {
		c.withdraw(name)
	}
	c.daily = &Daily{Draw: draw, showing: make([]showing, len(draw.Seeds)), contest: format.NewContest(&spec.Tournament{Format: spec.Knockout, Engines: make([]spec.Engine, len(draw.Seeds))})}
	c.daily.pair()
}

// pair adds rounds until one has a tie to play, or the knockout is over.
func (d *Daily) pair() {
	for {
		bouts, byes, over := d.contest.Next(func(seed int) bool { return seed >= 0 && d.showing[seed] != absent })
		if d.Over = over; over {
			for _, seed := range byes {
				if d.showing[seed] == came {
					d.Winner = d.Seeds[seed]
				}
			}
			return
		}
		round := Round{Byes: byes}
		for i, seeds := range bouts {
			round.Ties = append(round.Ties, &Tie{Room: fmt.Sprintf("daily-%d-%d-%d", d.Due.Unix(), len(d.Rounds)+1, i+1), Seeds: seeds})
		}
		if d.Rounds = append(d.Rounds, round); len(bouts) > 0 {
			return
		}
		d.contest.Record(format.Round{Block: format.Block{Byes: byes}})
	}
}

// Open lists the ties that are still to be decided. The Daily may be nil.
func (d *Daily) Open() []*Tie {
	if d == nil || d.Over {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(d.Rounds[len(d.Rounds)-1].Ties), func(t *Tie) bool { return t.Decision != nil })
}

// Awaits reports whether a room's tie is open. The Daily may be nil.
func (d *Daily) Awaits(room string) bool {
	return slices.ContainsFunc(d.Open(), func(t *Tie) bool { return t.Room == room })
}

func (decision *Decision) lead() format.Lead {
	if decision.Absent[0] {
		return format.Lead{Wins: -1}
	}
	return format.Lead{Discs: int64(decision.Lead)}
}

func (d *Daily) decide(decision Decision) {
	if !d.Awaits(decision.Room) {
		return
	}
	round := d.Rounds[len(d.Rounds)-1]
	tie := round.Ties[slices.IndexFunc(round.Ties, func(t *Tie) bool { return t.Room == decision.Room })]
	tie.Decision = &decision
	for i, seed := range tie.Seeds {
		if d.showing[seed] = came; decision.Absent[i] {
			d.showing[seed] = absent
		}
	}
	if winner := tie.Seeds[d.contest.Winner(tie.Seeds, decision.lead())]; d.showing[winner] == came {
		tie.Winner = d.Seeds[winner]
	}
	if len(d.Open()) > 0 {
		return
	}
	played := format.Round{Block: format.Block{Byes: round.Byes}}
	for _, t := range round.Ties {
		played.Bouts, played.Leads = append(played.Bouts, format.Bout{Engines: t.Seeds}), append(played.Leads, t.Decision.lead())
	}
	d.contest.Record(played)
	d.pair()
}
