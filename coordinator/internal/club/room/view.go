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
// and says who is away. Before the first game only Start, MayLaunch and Pairing are set.
type TableView struct {
	ID      string       `json:"id,omitempty"`
	Start   string       `json:"start"`
	Moves   string       `json:"moves"`
	Seats   []SeatView   `json:"seats,omitempty"`
	Rated   bool         `json:"rated,omitempty"`
	Waiting string       `json:"waiting,omitempty"`
	Ended   string       `json:"ended,omitempty"`
	Pairing *PairingView `json:"tie,omitempty"`
	// CalledOff is true if the game has ended without a result.
	CalledOff bool `json:"called_off,omitempty"`
	// MayLaunch is true if the moderator may launch a game.
	MayLaunch bool `json:"may_launch,omitempty"`
	// HeldMS is how much longer the mover's clock waits for the mover after a restart.
	HeldMS int64 `json:"held_ms,omitempty"`
}

// SeatView is one side of a TableView. LeftMS is nil for a side without a clock, and
// Free means that a spectator may take over the seat.
type SeatView struct {
	Identity
	LeftMS *int64 `json:"left_ms,omitempty"`
	Away   bool   `json:"away,omitempty"`
	Free   bool   `json:"free,omitempty"`
	// Undecided is true while a rematch waits for this player to agree. No clock runs meanwhile.
	Undecided bool `json:"undecided,omitempty"`
	// KeptMS is how much longer the place of a player who is away is kept, and
	// ForfeitMS how long a player who has lost the place still has to come back.
	KeptMS    int64 `json:"kept_ms,omitempty"`
	ForfeitMS int64 `json:"forfeit_ms,omitempty"`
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
	v, g := TableView{Start: r.Rules.Start().String(), MayLaunch: r.mayLaunch()}, r.Game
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
		v.Ended, v.CalledOff = g.End.Text, g.End.CalledOff
	} else if r.Clock > 0 {
		v.HeldMS = max(0, g.turnBegan.Sub(r.lastTick)).Milliseconds()
	}
	v.Seats = []SeatView{r.seatView(0), r.seatView(1)}
	return v
}

func (r *Room) seatView(seat int) SeatView {
	g, s := r.Game, &r.Game.Seats[seat]
	v := SeatView{Identity: s.Identity}
	if r.hasClock(s) {
		v.LeftMS = new((s.TimeLeft - r.timeUsed(seat)).Milliseconds())
	}
	if !r.playing() || s.Bot {
		return v
	}
	v.Away, v.Free, v.Undecided = !r.connected(s.ID), r.vacant(seat) && r.Pairing == nil, s.Undecided
	if p := r.find(s.ID); p != nil && v.Away {
		v.KeptMS = p.awaySince.Add(ReconnectGrace).Sub(r.lastTick).Milliseconds()
	} else if seat == r.abandonedSeat() && !g.abandonedSince.IsZero() {
		v.ForfeitMS = g.abandonedSince.Add(abandonAfter).Sub(r.lastTick).Milliseconds()
	}
	return v
}
