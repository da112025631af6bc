// Package room is the pure logic of a room where people play: who is in it, its
// game, and what is said. Time and chance are passed in, and news comes out.
package room

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/input"
)

const (
	// Capacity is how many people a room holds.
	Capacity = 32
	// Grace is how long a place, a seat and the moderator's role are kept for one who drops out.
	Grace = 10 * time.Second
	// After a restart everybody has this much longer to come back.
	restartGrace = 20 * time.Second
	// So many mutings and removals are remembered.
	maxMarked = 256
)

// Identity is who somebody is. A member's or a bot's name is its own everywhere.
type Identity struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Member bool   `json:"member,omitempty"`
	Bot    bool   `json:"bot,omitempty"`
}

// Settings are chosen when a room is opened.
type Settings struct {
	Rules board.Rules `json:"rules"`
	// Clock is each person's time for a game, or 0.
	Clock     time.Duration `json:"clock,omitempty"`
	Increment time.Duration `json:"increment,omitempty"`
	// Ladder has games between members and bots count.
	Ladder bool `json:"ladder,omitempty"`
}

// State is what outlasts a restart. It is stored as JSON.
type State struct {
	ID    string `json:"id"`
	Title string `json:"title"`
	Settings
	Moderator Identity `json:"moderator,omitzero"`
	Muted     []string `json:"muted,omitempty"`
	Removed   []string `json:"removed,omitempty"`
	// Games counts those that have begun, and Game is the last of them.
	Games int   `json:"games"`
	Game  *Game `json:"game,omitempty"`
	Tie   *Tie  `json:"tie,omitempty"`
}

// Room is not safe for concurrent use.
type Room struct {
	State
	random *rand.Rand
	people []*person // in the order of their coming
	// emptied is when the last person went, or zero.
	emptied time.Time
	ticked  time.Time
	talk    talk
	news    News
}

type person struct {
	Identity
	// away is when the connection was lost, or zero.
	away time.Time
	chat *rate.Limiter
}

// News is what has happened since it was last taken.
type News struct {
	// Save is true if State has changed, and Game and People if those views have.
	Save, Game, People bool
	Lines              []Line
	// Expelled have been removed by the moderator.
	Expelled []string
}

// New makes a room of a state that is new or was stored. Its moderator and its
// players are expected, and the time that it was down is charged to no clock.
func New(state State, random *rand.Rand, now time.Time) *Room {
	r := &Room{State: state, random: random, emptied: now, ticked: now, talk: talk{last: now.UnixMicro()}}
	expected := []Identity{state.Moderator}
	if g := r.Game; g != nil && g.End == nil {
		g.since, g.waited, expected = now, now, append(expected, g.Seats[0].Identity, g.Seats[1].Identity)
		if !g.Seats[g.Position.Turn].Bot {
			g.since = now.Add(restartGrace + Grace) // or when the mover is back
		}
	}
	for _, who := range expected {
		if who.ID != "" && !who.Bot && r.find(who.ID) == nil && !slices.Contains(r.Removed, who.ID) {
			r.add(who).away = now.Add(restartGrace)
		}
	}
	if t, back := r.Tie, now.Add(restartGrace+Grace); t != nil && t.Deadline.Before(back) && t.Opened.Before(now) {
		t.Deadline = back
	}
	return r
}

// News hands over what has happened.
func (r *Room) News() (news News) {
	news, r.news = r.news, News{}
	return news
}

func (r *Room) find(id string) *person {
	if at := slices.IndexFunc(r.people, func(p *person) bool { return p.ID == id }); at >= 0 {
		return r.people[at]
	}
	return nil
}

func (r *Room) present(id string) bool {
	p := r.find(id)
	return p != nil && p.away.IsZero()
}

func (r *Room) add(who Identity) *person {
	p := &person{Identity: who, chat: rate.NewLimiter(chatRate, chatBurst)}
	r.people = append(r.people, p)
	return p
}

// Refusal is why somebody may not come in.
type Refusal struct{ Reason, Text string }

func (r *Refusal) Error() string { return r.Text }

// ErrRemoved refuses one whom the moderator has removed.
var ErrRemoved = &Refusal{"removed", "the moderator has removed you from this room"}

// Join lets somebody in, or back in.
func (r *Room) Join(who Identity, now time.Time) error {
	p := r.find(who.ID)
	if p == nil {
		if err := r.admit(who); err != nil {
			return err
		}
		p = r.add(who)
		r.announce("%s has come in.", who.Name)
	}
	p.away, r.emptied, r.news.People, r.news.Game = time.Time{}, time.Time{}, true, r.news.Game || r.seatOf(who.ID) >= 0
	r.resumeClock(r.seatOf(who.ID), now)
	r.Tick(now)
	return nil
}

func (r *Room) admit(who Identity) error {
	// Places are kept for those who have a game to play.
	kept := map[string]bool{who.ID: true}
	for _, p := range r.people {
		kept[p.ID] = true
	}
	if r.Tie != nil && r.Tie.Outcome == nil {
		kept[r.Tie.Players[0].ID], kept[r.Tie.Players[1].ID] = true, true
	}
	namesake := slices.IndexFunc(r.people, func(p *person) bool { return strings.EqualFold(p.Name, who.Name) })
	switch {
	case slices.Contains(r.Removed, who.ID):
		return ErrRemoved
	case len(kept) > Capacity:
		return &Refusal{"full", fmt.Sprintf("this room is full: it holds %d people", Capacity)}
	case who.Member || namesake < 0:
		return nil
	case !r.people[namesake].away.IsZero():
		return &Refusal{"name", fmt.Sprintf("a place is being kept for %s, who has just dropped out; if that was you, try again in a few seconds", who.Name)}
	}
	return &Refusal{"name", fmt.Sprintf("somebody in this room is called %s already; choose another name", who.Name)}
}

// Drop notes that somebody's connection has ended.
func (r *Room) Drop(id string, now time.Time) {
	if !r.present(id) {
		return
	}
	r.find(id).away, r.news.People, r.news.Game = now, true, r.news.Game || r.seatOf(id) >= 0
	if r.Headcount() == 0 {
		r.emptied = now
	}
}

// Headcount is how many are connected.
func (r *Room) Headcount() (n int) {
	for _, p := range r.people {
		if p.away.IsZero() {
			n++
		}
	}
	return n
}

// Emptied is when the last person went, or zero while anyone is here.
func (r *Room) Emptied() time.Time { return r.emptied }

// Tick does what has become due.
func (r *Room) Tick(now time.Time) {
	r.ticked = now
	for _, p := range slices.Clone(r.people) {
		if !p.away.IsZero() && now.Sub(p.away) >= Grace {
			r.announce("%s has left.", p.Name)
			r.forget(p)
		}
	}
	if r.Tie != nil {
		r.tickTie(now)
	} else if at := slices.IndexFunc(r.people, func(p *person) bool { return p.away.IsZero() }); at >= 0 && r.find(r.Moderator.ID) == nil {
		r.Moderator, r.news.Save, r.news.People = r.people[at].Identity, true, true
		r.Muted = slices.DeleteFunc(r.Muted, func(id string) bool { return id == r.Moderator.ID }) // nobody else could lift it
		r.announce("%s is now the moderator.", r.Moderator.Name)
	}
	if r.playing() {
		r.tickGame(now)
	}
}

func (r *Room) forget(p *person) {
	r.people, r.news.People = slices.DeleteFunc(r.people, func(other *person) bool { return other == p }), true
	if r.seatOf(p.ID) >= 0 {
		if r.news.Game = true; r.Tie == nil {
			r.announce("Anyone may now take over the position of %s.", p.Name)
		}
	}
}

// Action is what a browser asks for.
type Action struct {
	Type string `json:"type"`
	// Square is played as move number Ply + 1, so that a click on an old board does nothing.
	Square string `json:"square,omitempty"`
	Ply    int    `json:"ply,omitempty"`
	Seat   int    `json:"seat,omitempty"`
	Text   string `json:"text,omitempty"`
	Person string `json:"person,omitempty"`
	// Bots may name one for the moderator's seat, and one for the other.
	Bots [2]string `json:"bots,omitzero"`
}

// Bots gives the identity of a bot, if it can play under those rules.
type Bots func(name string, rules board.Rules) (Identity, error)

// Do carries out somebody's action. Its error is for that person alone.
func (r *Room) Do(id string, a Action, bots Bots, now time.Time) error {
	r.Tick(now)
	p := r.find(id)
	if p == nil {
		return input.Errorf("you are no longer in this room")
	}
	switch a.Type {
	case "move":
		return r.moveBy(p, a, now)
	case "resign":
		return r.resign(p, now)
	case "claim":
		return r.claim(p, a.Seat, now)
	case "rematch":
		return r.rematch(p, bots, now)
	case "say", "sound":
		return r.say(p, a, now)
	case "launch", "mute", "unmute", "remove":
		if p.ID != r.Moderator.ID {
			return input.Errorf("only the moderator can do that")
		} else if a.Type == "launch" {
			return r.launch(a.Bots, bots, now)
		}
		return r.moderate(a)
	}
	return input.Errorf("%.20q is not something that can be done here", a.Type)
}

func (r *Room) moderate(a Action) error {
	p := r.find(a.Person)
	if p == nil || p.ID == r.Moderator.ID {
		return input.Errorf("choose somebody else who is in the room")
	} else if a.Type == "remove" && r.seatOf(p.ID) >= 0 && r.Game.Rated {
		return input.Errorf("a player cannot be removed during a ladder game, but can be muted")
	}
	without := func(list []string) []string {
		return slices.DeleteFunc(slices.Clone(list[max(0, len(list)-maxMarked):]), func(id string) bool { return id == p.ID })
	}
	r.news.Save, r.news.People = true, true
	switch a.Type {
	case "unmute":
		r.Muted = without(r.Muted)
	case "mute":
		r.Muted = append(without(r.Muted), p.ID)
	default:
		r.Removed, r.news.Expelled = append(without(r.Removed), p.ID), append(r.news.Expelled, p.ID)
	}
	r.announce("The moderator has %sd %s.", a.Type, p.Name)
	if a.Type == "remove" {
		r.forget(p)
	}
	return nil
}
