package coordinator

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/lobby"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// RoomOptions configures the rooms and the ladder.
type RoomOptions struct {
	lobby.Options
	// Upload stores the files of the listed engines.
	Upload func(context.Context) error
}

func (c *Coordinator) openLobby(ctx context.Context) (err error) {
	rooms := c.options.Rooms
	if rooms == nil {
		return nil
	} else if err := rooms.Upload(ctx); err != nil {
		return err
	}
	fit := func() error {
		if c.deposed() {
			return broker.ErrNotLeader
		} else if c.options.Room != nil {
			return c.options.Room()
		}
		return nil
	}
	ground := lobby.Ground{Conn: c.conn, Journal: c.journal, Replicas: c.options.Replicas, Fit: fit, Wake: c.wake, Log: c.options.Log}
	if c.lobby, err = lobby.Open(ctx, c.ctx, ground, rooms.Options); err != nil {
		return err
	}
	c.options.Metrics.MustRegister(
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "outflank_rooms", Help: "Rooms that are open."}, func() float64 { return float64(len(c.lobby.Listings())) }),
		prometheus.NewGaugeFunc(prometheus.GaugeOpts{Name: "outflank_room_people", Help: "People who are connected to a room."}, func() (people float64) {
			for _, room := range c.lobby.Listings() {
				people += float64(room.People)
			}
			return people
		}))
	return nil
}

func (c *Coordinator) visit(v api.Visit) (api.Answer, error) {
	switch {
	case c.deposed():
		return api.Answer{}, broker.ErrNotLeader
	case c.lobby == nil:
		return answer(nil, api.NotFound("this coordinator has no rooms"))
	}
	return answer(c.lobby.Visit(v))
}

// ExportRooms is Export for the games that have ended in rooms, oldest first.
func ExportRooms(ctx context.Context, conn *broker.Conn, player string, visit func(*gamefile.Game) error) error {
	var club *store.Club
	err := conn.RetryOnReconnect(ctx, func(ctx context.Context) error {
		log, err := journal.Open(ctx, conn.JS)
		if err == nil {
			club, err = store.LoadClub(ctx, log)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, r := range club.Games() {
		if r.Elsewhere() || player != "" && player != r.Names[0] && player != r.Names[1] {
			continue
		}
		out := gamefile.Game{ID: r.ID, Rules: r.Rules, Cause: r.Cause}
		out.Black, out.White, out.Start, out.Event, out.Date = r.Names[0], r.Names[1], r.Rules.Start(), "rooms", r.At.Format("2006.01.02")
		out.Result, out.HasResult, out.Margin, out.HasMargin, out.Termination = float64(referee.Halves(r.Margin))/2, true, r.Margin, true, r.Termination
		for _, ms := range r.MoveMS {
			out.Notes = append(out.Notes, record.Note{Time: time.Duration(ms) * time.Millisecond})
		}
		if out.Moves, _, err = record.ParseTranscript(out.Start, r.Moves); err == nil {
			err = visit(&out)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
