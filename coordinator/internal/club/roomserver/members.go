package roomserver

import (
	"time"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/accounts"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
)

var errSignedOut = &room.Refusal{Reason: "member", Text: "your sign-in has ended"}

// followed says which room was last brought into line with which of the club's Club.MemberChanges.
type followed struct {
	room    *room.Room
	changes int
}

// EndWithToken makes the connection that sends to inbox last only as long as a member's token.
func (s *Server) EndWithToken(inbox, token string) {
	s.enqueue(func() {
		for _, conn := range s.connections {
			if conn.inbox == inbox {
				conn.token = token
			}
		}
		s.followed = followed{} // the token may have ended since it was checked
	})
}

// Connected reports whether a person is in the room now.
func (s *Server) Connected(personID string) bool {
	var connected bool
	err := s.call(func() error {
		connected = s.connections[personID] != nil
		return nil
	})
	return err == nil && connected
}

// followMembers ends the connections whose tokens have ended, and follows renamed and removed members.
// It runs before every task, so nothing that a browser sends after its token's end has any effect.
func (s *Server) followMembers() {
	s.services.Club.View(func(c *club.Club) {
		now := followed{s.room, c.MemberChanges()}
		if s.followed == now {
			return
		}
		s.followed = now
		for id, conn := range s.connections {
			if _, err := accounts.Member(c, conn.token); conn.token != "" && err != nil {
				s.expel(id, errSignedOut)
			}
		}
		s.room.FollowMembers(c.Current, time.Now())
	})
}
