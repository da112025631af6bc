package room

import (
	"math/bits"
	"slices"

	"github.com/outflank-reversi/outflank/engine/record"
)

func stones(discs uint64) int { return bits.OnesCount64(discs) }

// Listing is a room as seen from outside.
type Listing struct {
	ID               string   `json:"id"`
	Title            string   `json:"title"`
	Rules            string   `json:"rules"`
	ClockSeconds     int      `json:"clock_seconds"`
	IncrementSeconds int      `json:"increment_seconds"`
	Ladder           bool     `json:"ladder"`
	People           int      `json:"people"`
	Playing          []string `json:"playing" jsonschema:"the names in the seats, during a game"`
}

// Listing describes the room.
func (r *Room) Listing() Listing {
	l := Listing{r.ID, r.Title, string(r.Rules), int(r.Clock.Seconds()), int(r.Increment.Seconds()), r.Ladder, r.Headcount(), []string{}}
	if r.playing() {
		l.Playing = []string{r.Game.Seats[0].Name, r.Game.Seats[1].Name}
	}
	return l
}

// PersonView is somebody in the room.
type PersonView struct {
	Identity
	Moderator bool `json:"moderator,omitempty"`
	Muted     bool `json:"muted,omitempty"`
	Away      bool `json:"away,omitempty"`
}

// People lists them in the order of their coming.
func (r *Room) People() []PersonView {
	people := []PersonView{}
	for _, p := range r.people {
		people = append(people, PersonView{p.Identity, p.ID == r.Moderator.ID, slices.Contains(r.Muted, p.ID), !p.away.IsZero()})
	}
	return people
}

// TableView is the board and the seats. Before the first game it has only Start.
type TableView struct {
	ID      string     `json:"id,omitempty"`
	Start   string     `json:"start"`
	Moves   string     `json:"moves"`
	Seats   []SeatView `json:"seats,omitempty"`
	Rated   bool       `json:"rated,omitempty"`
	Waiting string     `json:"waiting,omitempty"`
	Ended   string     `json:"ended,omitempty"`
	Tie     *TieView   `json:"tie,omitempty"`
}

// SeatView has the time that was left when it was made.
type SeatView struct {
	Identity
	LeftMS *int64 `json:"left_ms,omitempty"`
	Away   bool   `json:"away,omitempty"`
	Free   bool   `json:"free,omitempty"`
}

// TieView is who is awaited, and for how much longer.
type TieView struct {
	Names   [2]string `json:"names"`
	WaitMS  int64     `json:"wait_ms"`
	Settled bool      `json:"settled,omitempty"`
	Absent  [2]bool   `json:"absent,omitzero"`
}

// Table is as of the last tick.
func (r *Room) Table() TableView {
	v, g := TableView{Start: r.Rules.Start().String()}, r.Game
	if t := r.Tie; t != nil {
		v.Tie = &TieView{Names: [2]string{t.Players[0].Name, t.Players[1].Name}, WaitMS: t.Deadline.Sub(r.ticked).Milliseconds()}
		if t.Outcome != nil {
			v.Tie.Settled, v.Tie.Absent = true, t.Outcome.Absent
		}
	}
	if g == nil {
		return v
	}
	if v.ID, v.Moves, v.Rated, v.Waiting = g.ID, record.FormatTranscript(g.Moves), g.Rated, g.waiting; g.End != nil {
		v.Ended = g.End.Text
	}
	for colour, s := range g.Seats {
		seat := SeatView{Identity: s.Identity, Away: r.playing() && !s.Bot && !r.present(s.ID), Free: r.vacant(colour) && r.Tie == nil}
		if r.playing() && colour == int(g.Position.Turn) {
			s.Left -= max(0, r.ticked.Sub(g.since))
		}
		if r.timed(&s) {
			seat.LeftMS = new(s.Left.Milliseconds())
		}
		v.Seats = append(v.Seats, seat)
	}
	return v
}
