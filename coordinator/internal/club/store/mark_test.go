package store

import (
	"errors"
	"fmt"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/clubtest"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func damageOf(t *testing.T, js jetstream.JetStream) string {
	t.Helper()
	damage, err := CheckRooms(t.Context(), js)
	check.NoError(t, err)
	return fmt.Sprint(damage)
}

const noDamage = "map[]"

func TestALostRoomIsNamedUntilARepair(t *testing.T) {
	for fault, left := range map[string][]string{"it is lost": nil, "its latest state is lost": {"first"}} {
		t.Run(fault, func(t *testing.T) {
			js := newStore(t)
			l, _ := takeOver(t, js, leading)
			check.NoError(t, errors.Join(l.save("first"), l.save("second"), l.Mark(t.Context())))
			check.Equal(t, "the damage at first", damageOf(t, js), noDamage)

			check.NoError(t, js.DeleteStream(t.Context(), wire.RoomStream))
			for _, title := range left {
				check.NoError(t, leader{NewRooms(js, 1, leading), t}.save(title))
			}
			want := fmt.Sprint(RoomDamage{"r": fault})
			check.Equal(t, "the damage", damageOf(t, js), want)
			l, titles := takeOver(t, js, leading)
			check.Equal(t, "the rooms", titles, left)
			check.NoError(t, errors.Join(l.save("third"), l.save("fourth"), l.Mark(t.Context())))
			check.Equal(t, "the damage after more play", damageOf(t, js), want)

			check.NoError(t, RepairRooms(t.Context(), js))
			check.Equal(t, "the damage after the repair", damageOf(t, js), noDamage)
			check.Equal(t, "the rooms after the repair", stored(t, js), []string{"fourth"})
		})
	}
}

func TestNeitherAKillNorAClosedRoomIsDamage(t *testing.T) {
	js := newStore(t)
	old, _ := takeOver(t, js, leading)
	check.NoError(t, errors.Join(old.save("first"), old.Mark(t.Context()), old.save("second")))
	check.Equal(t, "the damage with the mark behind", damageOf(t, js), noDamage)

	next, _ := takeOver(t, js, leading)
	check.NoError(t, next.Delete(t.Context(), "r"))
	check.Equal(t, "the old leader's mark is refused", errors.Is(old.Mark(t.Context()), broker.ErrNotLeader), true)
	check.Equal(t, "the damage after closing", damageOf(t, js), noDamage)
}

func TestTheRoomsMarkIsNoTournament(t *testing.T) {
	conn, log := clubtest.NewJournal(t)
	l, _ := takeOver(t, conn.JS, leading)
	check.NoError(t, errors.Join(l.save("first"), l.Mark(t.Context()), log.MarkAll(t.Context())))
	catalog, err := log.Catalog(t.Context())
	check.NoError(t, err)
	m, err := readMark(t.Context(), conn.JS)
	check.NoError(t, err)
	check.Equal(t, "tournaments and marked rooms", []int{len(catalog), len(m.Open)}, []int{0, 1})
}
