package room

import (
	"slices"

	"github.com/outflank-reversi/outflank/engine/record"
)

// Listing is a room's entry in the list of open rooms.
type Listing struct {
	ID               string   `json:"id"`
	Title            string   `json:"title"`
	Rules            string   `json:"rules"`
	ClockSeconds     int      `json:"clock_seconds"`
	IncrementSeconds int      `json:"increment_seconds"`
	Ladder           bool     `json:"ladder"`
	People           int      `json:"people"`
	Playing          []string `json:"playing" jsonschema:"the names in the seats, during a game"`
	Contest          string   `json:"contest,omitempty" jsonschema:"the contest whose bot the room was opened against"`
}

// Listing returns the room's entry for the list of open rooms.
func (r *Room) Listing() Listing {
	l := Listing{r.ID, r.Title, string(r.Rules), int(r.Clock.Seconds()), int(r.Increment.Seconds()), r.Ladder, r.connectedCount(), []string{}, ""}
	if r.Entry != nil {
		l.Contest = r.Entry.Contest
	}
	if r.playing() {
		l.Playing = []string{r.Game.Seats[0].Name, r.Game.Seats[1].Name}
	}
	return l
}

// PersonView is a person in the room, as browsers are shown them.
type PersonView struct {
	Identity
	Moderator bool `json:"moderator,omitempty"`
	Muted     bool `json:"muted,omitempty"`
	Away      bool `json:"away,omitempty"`
}

// People lists everybody who has a place in the room, in order of arrival.
func (r *Room) People() []PersonView {
	people := []PersonView{}
	for _, p := range r.people {
		people = append(people, PersonView{p.Identity, p.ID == r.Moderator.ID, slices.Contains(r.Muted, p.ID), !p.connected()})
	}
	return people
}

// TableView is the game as browsers are shown it. Unlike Game, it has running clocks
// and says who is away. Before the first game only Start and Pairing are set.
type TableView struct {
	ID      string       `json:"id,omitempty"`
	Start   string       `json:"start"`
	Moves   string       `json:"moves"`
	Seats   []SeatView   `json:"seats,omitempty"`
	Rated   bool         `json:"rated,omitempty"`
	Waiting string       `json:"waiting,omitempty"`
	Ended   string       `json:"ended,omitempty"`
	Pairing *PairingView `json:"tie,omitempty"`
}

// SeatView is one side of a TableView. LeftMS is nil for a side without a clock, and
// Free means that a spectator may take over the seat.
type SeatView struct {
	Identity
	LeftMS *int64 `json:"left_ms,omitempty"`
	Away   bool   `json:"away,omitempty"`
	Free   bool   `json:"free,omitempty"`
}

// PairingView names the players of a knockout pairing, and how long they still have to show up.
type PairingView struct {
	Names   [2]string `json:"names"`
	WaitMS  int64     `json:"wait_ms"`
	Settled bool      `json:"settled,omitempty"`
	Absent  [2]bool   `json:"absent,omitzero"`
}

// Table returns the view of the game, with the clocks as they stood at the last Tick.
func (r *Room) Table() TableView {
	v, g := TableView{Start: r.Rules.Start().String()}, r.Game
	if p := r.Pairing; p != nil {
		v.Pairing = &PairingView{Names: [2]string{p.Players[0].Name, p.Players[1].Name}, WaitMS: p.Deadline.Sub(r.lastTick).Milliseconds()}
		if p.Outcome != nil {
			v.Pairing.Settled, v.Pairing.Absent = true, p.Outcome.Absent
		}
	}
	if g == nil {
		return v
	}
	v.ID, v.Moves, v.Rated, v.Waiting = g.ID, record.FormatTranscript(g.Moves), g.Rated, g.botDelay
	if g.End != nil {
		v.Ended = g.End.Text
	}
	for colour, s := range g.Seats {
		seat := SeatView{Identity: s.Identity, Away: r.playing() && !s.Bot && !r.connected(s.ID), Free: r.vacant(colour) && r.Pairing == nil}
		if r.playing() && colour == int(g.Position.Turn) {
			s.TimeLeft -= max(0, r.lastTick.Sub(g.turnBegan))
		}
		if r.hasClock(&s) {
			seat.LeftMS = new(s.TimeLeft.Milliseconds())
		}
		v.Seats = append(v.Seats, seat)
	}
	return v
}
