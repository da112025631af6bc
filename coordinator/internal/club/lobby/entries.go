package lobby

import (
	"crypto/rand"
	"strings"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
)

// openEntryRoom opens a room in which the sender of the request plays a contest's bot.
func (l *Lobby) openEntryRoom(request api.ClubRequest) (room.Listing, error) {
	asked, err := decodeBody[api.NewEntryRoom](request)
	if err != nil {
		return room.Listing{}, err
	}
	// The link is checked first, so that nobody without one learns whether a name is a member's.
	entry, config, err := l.services.Bots.Entry(request.Contest, request.Link, asked.Opponent)
	if err != nil {
		return room.Listing{}, err
	}
	moderator, err := l.accounts.Identify(request.Member, asked.Guest)
	if err != nil {
		return room.Listing{}, err
	}
	settings, err := roomSettings(api.NewRoom{Rules: string(config.Rules)}, moderator)
	if err != nil {
		return room.Listing{}, err
	}
	return l.open(request, room.State{
		ID: api.EntryRoomPrefix + strings.ToLower(rand.Text()), Title: "Against " + entry.Bot.Name, Moderator: moderator, Settings: settings, Entry: entry,
	})
}
