package lobby

import (
	"encoding/json"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/club"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/accounts"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/daily"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/query"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/club/store"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Handle answers one of the dashboard's requests about the club. The web server has
// already checked the admin's token for the topics that need it.
func (l *Lobby) Handle(request api.ClubRequest) (any, error) {
	switch request.Topic {
	case api.OfRooms:
		listed := slices.DeleteFunc(l.Listings(), func(r room.Listing) bool { return r.Contest != "" })
		return api.PageOf(listed, request.Window), nil
	case api.ToOpenRoom:
		return l.openRoom(request)
	case api.ToOpenEntryRoom:
		return l.openEntryRoom(request)
	case api.ToEnterRoom:
		return l.enterRoom(request)

	case api.ToSignUp:
		return withBody(request, func(given api.Account) (api.Pass, error) { return l.accounts.SignUp(given, request.Address) })
	case api.ToSignIn:
		return withBody(request, func(given api.Account) (api.Pass, error) { return l.accounts.SignIn(given, request.Address) })
	case api.ToResetPassword:
		return withBody(request, l.accounts.ResetPassword)
	case api.ToChangePassword:
		return withBody(request, func(given api.PasswordChange) (api.Pass, error) {
			return l.accounts.ChangePassword(request.Member, given, request.Address)
		})
	case api.ToSignOut:
		return l.updateAsMember(request, func(_ *club.Club, member *club.Player) (club.Event, error) {
			return accounts.SignOut(member, request.Member), nil
		})
	case api.ToRenameMember:
		return withBody(request, l.accounts.Rename)
	case api.ToRemoveMember:
		return withBody(request, l.accounts.Remove)
	case api.OfMe:
		return l.describeMember(request.Member)

	case api.ToVoidGame:
		return api.Done{}, l.voidGame(request.ID)
	case api.ToClaim:
		return l.reportGame(request)
	case api.ToConfirm:
		return l.answerClaim(request, (*club.Claim).Confirm)
	case api.ToDispute:
		return l.answerClaim(request, (*club.Claim).Dispute)
	case api.ToSettle:
		return api.Done{}, l.settleClaim(request)

	case api.ToEnterDaily:
		return l.updateAsMember(request, l.daily.Enter)
	case api.ToLeaveDaily:
		return l.updateAsMember(request, daily.Withdraw)
	case api.OfDaily:
		return store.Read(l.club, func(c *club.Club) (api.Daily, error) { return l.daily.View(c), nil })
	}
	return store.Read(l.club, func(c *club.Club) (any, error) { return query.Answer(c, request) })
}

func decodeBody[Body any](request api.ClubRequest) (body Body, _ error) {
	if err := json.Unmarshal(request.Body, &body); err != nil {
		example, _ := json.Marshal(body) // a request's body has only strings, numbers and booleans
		return body, input.Errorf("the body must be a JSON object with fields of the right types, like %s", example)
	}
	return body, nil
}

// withBody decodes a request's body and passes it to handle.
func withBody[Body, Reply any](request api.ClubRequest, handle func(Body) (Reply, error)) (reply Reply, _ error) {
	body, err := decodeBody[Body](request)
	if err != nil {
		return reply, err
	}
	return handle(body)
}

// updateAsMember checks the member's token in a request, and stores the event that decide returns.
func (l *Lobby) updateAsMember(request api.ClubRequest, decide func(*club.Club, *club.Player) (club.Event, error)) (api.Done, error) {
	return api.Done{}, l.club.Update(func(c *club.Club) ([]club.Event, error) {
		member, err := accounts.Member(c, request.Member)
		if err != nil {
			return nil, err
		}
		event, err := decide(c, member)
		return []club.Event{event}, err
	})
}

// describeMember tells the holder of a token who they are now, and which knockout room waits for them.
func (l *Lobby) describeMember(token string) (api.Me, error) {
	var who room.Identity
	me, err := store.Read(l.club, func(c *club.Club) (api.Me, error) {
		member, err := accounts.Member(c, token)
		if err != nil {
			return api.Me{}, err
		}
		who = member.Identity()
		return api.Me{Rung: query.Rung(member), CalledTo: c.Knockout().RoomOf(member.Name)}, nil
	})
	if server := l.findRoom(me.CalledTo); server == nil || server.Connected(who.ID) {
		me.CalledTo = ""
	}
	return me, err
}
