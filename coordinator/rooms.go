package coordinator

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/lobby"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/query"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/journal"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

// RoomOptions configures the rooms and the ladder.
type RoomOptions struct {
	lobby.Options
	// Upload stores the files that the engines in Engines need, for workers to fetch.
	Upload func(context.Context) error
}

// openLobby starts the rooms and registers their metrics, unless rooms are turned off.
func (c *Coordinator) openLobby(ctx context.Context) (err error) {
	rooms := c.options.Rooms
	if rooms == nil {
		return nil
	}
	if err := rooms.Upload(ctx); err != nil {
		return err
	}
	deps := lobby.Dependencies{Conn: c.conn, Journal: c.journal, Replicas: c.options.Replicas, CanStore: c.canStore, WakeWorkers: c.wake, Contests: c.contests, Log: c.options.Log}
	c.lobby, err = lobby.Open(ctx, c.ctx, deps, rooms.Options)
	if err != nil {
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

// answerClubRequest answers one of the dashboard's requests about the rooms and the ladder.
func (c *Coordinator) answerClubRequest(request api.ClubRequest) (api.Answer, error) {
	switch {
	case c.deposed():
		return api.Answer{}, broker.ErrNotLeader
	case c.lobby == nil:
		return answer(nil, api.NotFound("this coordinator has no rooms"))
	}
	return answer(c.lobby.Handle(request))
}

// ExportRooms calls write for each game that has ended in a room, oldest first. If
// player is not empty, the games of other players are left out.
func ExportRooms(ctx context.Context, conn *broker.Conn, player string, write func(*gamefile.Game) error) error {
	var state *club.Club
	err := conn.RetryOnReconnect(ctx, func(ctx context.Context) error {
		log, err := journal.Open(ctx, conn.JS)
		if err == nil {
			state, err = store.ReplayClub(ctx, log)
		}
		return err
	})
	if err != nil {
		return err
	}
	return query.Export(state, player, write)
}
