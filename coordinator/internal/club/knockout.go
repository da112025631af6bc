package club

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/tournament/format"
	"github.com/outflank-reversi/outflank/internal/config/cron"
	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// A knockout that could not start within maxStartDelay of its time is skipped, as its players will have gone.
const maxStartDelay = time.Hour

// entrant is a member who has entered the next knockout, and when.
type entrant struct {
	name string
	at   time.Time
}

// Seeding is a knockout's scheduled time, and its players' names from the highest seed down.
type Seeding struct {
	Due   time.Time `json:"due"`
	Seeds []string  `json:"seeds"`
}

// Decision is the outcome of the knockout pairing that had the given room.
type Decision struct {
	Room string `json:"room"`
	room.Outcome
}

// Knockout is the bracket of a daily knockout. Members are paired by the same code
// as engines in a knockout tournament. A seed is an index into Seeds.
type Knockout struct {
	Seeding
	Rounds []Round
	Over   bool
	// Winner is empty if both finalists were absent, or if the last player left had only byes.
	Winner string

	contest format.Contest
	// attendance says, by seed, whether the player showed up for their latest pairing.
	attendance []attendance
}

type attendance uint8

const (
	notYetPaired attendance = iota
	present
	absent
)

// Round is one round of a knockout. Byes holds the seeds who go through without playing.
type Round struct {
	Pairings []*Pairing
	Byes     []int
}

// Pairing is a place in the bracket where two players meet. Its room runs the game, as a room.Pairing.
type Pairing struct {
	Room  string
	Seeds [2]int // the higher seed first
	// Outcome is nil until the pairing is decided. Winner stays empty if both players were absent.
	Outcome *room.Outcome
	Winner  string
}

// Entrants lists the names of the members who have entered the next knockout.
func (c *Club) Entrants() []string {
	names := []string{}
	for _, e := range c.entrants {
		names = append(names, e.name)
	}
	return names
}

// Knockout returns the latest knockout, or nil if none has begun.
func (c *Club) Knockout() *Knockout { return c.knockout }

func (c *Club) removeEntrant(name string) {
	c.entrants = slices.DeleteFunc(c.entrants, func(e entrant) bool { return e.name == name })
}

// KnockoutDue returns the event that starts a knockout, if one should start now. The members
// who entered in time are seeded by rung. If they are fewer than two, their entries stay.
func (c *Club) KnockoutDue(s cron.Schedule, now time.Time) (Event, bool) {
	after := now.Add(-maxStartDelay)
	if len(c.entrants) < 2 || c.knockout != nil && !c.knockout.Over {
		return Event{}, false
	} else if c.knockout != nil && c.knockout.Due.After(after) {
		after = c.knockout.Due
	}
	seeding := &Seeding{Due: s.Due(after, now)}
	for _, e := range c.entrants {
		if e.at.Before(seeding.Due) {
			seeding.Seeds = append(seeding.Seeds, e.name)
		}
	}
	slices.SortFunc(seeding.Seeds, func(a, b string) int { return cmp.Compare(c.Player(a).Standing.Rung, c.Player(b).Standing.Rung) })
	return Event{Began: seeding}, len(seeding.Seeds) >= 2
}

func (c *Club) startKnockout(seeding Seeding) {
	c.keepMembers(seeding.Seeds...)
	for _, name := range seeding.Seeds {
		c.removeEntrant(name)
	}
	players := len(seeding.Seeds)
	contest := format.NewContest(&spec.Tournament{Format: spec.Knockout, Engines: make([]spec.Engine, players)})
	c.knockout = &Knockout{Seeding: seeding, contest: contest, attendance: make([]attendance, players)}
	c.knockout.addRounds()
}

// addRounds adds rounds until one has a pairing to play, or the knockout is over.
func (k *Knockout) addRounds() {
	for {
		pairings, byes, over := k.contest.Next(func(seed int) bool { return seed >= 0 && k.attendance[seed] != absent })
		k.Over = over
		if over {
			for _, seed := range byes {
				if k.attendance[seed] == present {
					k.Winner = k.Seeds[seed]
				}
			}
			return
		}
		round := Round{Byes: byes}
		for i, seeds := range pairings {
			round.Pairings = append(round.Pairings, &Pairing{Room: fmt.Sprintf("daily-%d-%d-%d", k.Due.Unix(), len(k.Rounds)+1, i+1), Seeds: seeds})
		}
		k.Rounds = append(k.Rounds, round)
		if len(pairings) > 0 {
			return
		}
		k.contest.Record(format.Round{Block: format.Block{Byes: byes}})
	}
}

// Undecided lists the current round's pairings that have no outcome yet. A nil Knockout has none.
func (k *Knockout) Undecided() []*Pairing {
	if k == nil || k.Over {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(k.Rounds[len(k.Rounds)-1].Pairings), func(p *Pairing) bool { return p.Outcome != nil })
}

// Awaits reports whether the room with this ID has an undecided pairing. The Knockout may be nil.
func (k *Knockout) Awaits(roomID string) bool {
	return slices.ContainsFunc(k.Undecided(), func(p *Pairing) bool { return p.Room == roomID })
}

// RoomOf returns the room of a member's undecided pairing, or "". The Knockout may be nil.
func (k *Knockout) RoomOf(name string) string {
	for _, p := range k.Undecided() {
		if k.Seeds[p.Seeds[0]] == name || k.Seeds[p.Seeds[1]] == name {
			return p.Room
		}
	}
	return ""
}

// Players returns who meet in one of the latest knockout's pairings, the higher seed first.
func (c *Club) Players(p *Pairing) (players [2]room.Identity) {
	for i, seed := range p.Seeds {
		players[i] = c.players[NameKey(c.knockout.Seeds[seed])].Identity()
	}
	return players
}

// eachName lets change alter every name in the Knockout, which may be nil.
func (k *Knockout) eachName(change func(*string)) {
	if k == nil {
		return
	}
	change(&k.Winner)
	for i := range k.Seeds {
		change(&k.Seeds[i])
	}
	for _, round := range k.Rounds {
		for _, p := range round.Pairings {
			change(&p.Winner)
		}
	}
}

// lead gives a decided pairing's result for the higher seed, in the terms of a tournament's format.
func (p *Pairing) lead() format.Lead {
	if p.Outcome.Absent[0] {
		return format.Lead{Wins: -1}
	}
	return format.Lead{Discs: int64(p.Outcome.Lead)}
}

// decide records a pairing's outcome. The round's last outcome starts the next round.
func (k *Knockout) decide(d Decision) {
	if !k.Awaits(d.Room) {
		return
	}
	round := k.Rounds[len(k.Rounds)-1]
	pairing := round.Pairings[slices.IndexFunc(round.Pairings, func(p *Pairing) bool { return p.Room == d.Room })]
	pairing.Outcome = &d.Outcome
	for i, seed := range pairing.Seeds {
		k.attendance[seed] = present
		if d.Absent[i] {
			k.attendance[seed] = absent
		}
	}
	if winner := pairing.Seeds[k.contest.Winner(pairing.Seeds, pairing.lead())]; k.attendance[winner] == present {
		pairing.Winner = k.Seeds[winner]
	}
	if len(k.Undecided()) > 0 {
		return
	}
	played := format.Round{Block: format.Block{Byes: round.Byes}}
	for _, p := range round.Pairings {
		played.Bouts, played.Leads = append(played.Bouts, format.Bout{Engines: p.Seeds}), append(played.Leads, p.lead())
	}
	k.contest.Record(played)
	k.addRounds()
}
