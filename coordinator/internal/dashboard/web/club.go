package web

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"reflect"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/gamefile"
)

const (
	memberHeader = "X-Outflank-Member"
	maxClubBody  = 4 << 10
	maxVisits    = 64
)

// visit puts a request to the rooms and the ladder. They have slots of their own, so that a slow report keeps nobody out of a room.
func (s *Server) visit(ctx context.Context, v api.Visit) (json.RawMessage, error) {
	return s.call(ctx, s.visits, wire.ClubSubject, v)
}

// addressOf takes a whole IPv6 network for one, as each household has so many.
func addressOf(r *http.Request) string {
	remote, _ := netip.ParseAddrPort(r.RemoteAddr) // a watched path has none, and needs none
	if address := remote.Addr().Unmap(); address.Is6() {
		network, _ := address.Prefix(64)
		return network.String()
	}
	return remote.Addr().String()
}

func (s *Server) relayVisit(w http.ResponseWriter, r *http.Request, q api.Query) (err error) {
	v := api.Visit{Topic: q.Topic, ID: q.Game, Player: q.Engine, Window: q.Window, Member: r.Header.Get(memberHeader), Address: addressOf(r)}
	if r.Method != http.MethodGet && r.Method != http.MethodHead {
		if v.Body, err = io.ReadAll(http.MaxBytesReader(w, r.Body, maxClubBody)); err != nil {
			return err
		} else if !json.Valid(v.Body) {
			v.Body = nil // those who need one say what it should be
		}
	}
	body, err := s.visit(r.Context(), v)
	if err != nil {
		return err
	}
	return reply(w, http.StatusOK, body)
}

func (s *Server) analyseClubGame(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := s.visit(r.Context(), api.Visit{Topic: api.OfClubGame, ID: q.Game})
	if err != nil {
		return err
	}
	return s.sendAnalysis(w, body)
}

func (s *Server) sendClubGames(w http.ResponseWriter, r *http.Request, q api.Query) error {
	return s.pourGames(w, r, "rooms", func(put func(*gamefile.Game) error) error { return s.exports.Rooms(r.Context(), s.conn, q.Engine, put) })
}

func look[Body any](path string, topic api.Topic, about string, params ...param) route {
	r := get[Body](path, topic, about, params...)
	r.serve = (*Server).relayVisit
	return r
}

// do makes a route that changes something. A Request of api.Done is no body.
func do[Request, Reply any](path string, topic api.Topic, needs role, about string) route {
	r := route{method: http.MethodPost, path: path, id: string(topic), about: about, needs: needs, gives: reflect.TypeFor[Reply](), topic: topic, serve: (*Server).relayVisit}
	if takes := reflect.TypeFor[Request](); takes != reflect.TypeFor[api.Done]() {
		r.takes = takes
	}
	return r
}

func clubRoutes() []route {
	const asMember = " It needs a member's token in " + memberHeader + "."
	byPlayer := engineNamed("player", "Only this player's.")
	return []route{
		look[api.Rooms]("/rooms", api.OfRooms, "The open rooms, the fullest first.", paged(50, 500)...),
		do[api.NewRoom, room.Listing]("/rooms", api.ToOpen, reader, "Open a room, as a guest or with a member's token in "+memberHeader+"."),
		{
			method: http.MethodGet, path: "/rooms/{id}/socket", id: "socket", needs: reader, gives: "application/octet-stream", serve: (*Server).socket,
			about: "A WebSocket into a room. docs/rooms.md gives its messages.",
		},
		do[api.Account, api.Pass]("/members", api.ToSignUp, reader, "Sign up for the ladder."),
		do[api.Account, api.Pass]("/members/sign-in", api.ToSignIn, reader, "Get a member's token."),
		do[api.Account, api.Pass]("/members/password", api.ToReset, admin, "Give a member a new password, which ends their tokens."),

		look[api.Page[api.Rung]]("/ladder", api.OfLadder, "The ladder from the top.", paged(50, 500)...),
		look[api.Career]("/ladder/player", api.OfPlayer, "A player's rung and Elo after each of their latest games.", engineNamed("player", "The player's name.")),
		look[api.Page[api.ClubGame]]("/ladder/games", api.OfClubGames, "Games of rooms, rated or not, and reported ones, newest first.", paged(20, 500, byPlayer)...),
		look[api.Game]("/ladder/games/{id}", api.OfClubGame, "A room's game with its moves."),
		{
			method: http.MethodGet, path: "/ladder/games/{id}/analysis", id: "ladder-analysis", needs: reader, serve: (*Server).analyseClubGame,
			about: "As for a tournament's game.", gives: reflect.TypeFor[api.Analysis](),
		},
		{
			method: http.MethodGet, path: "/ladder/export", id: "ladder-export", needs: reader, gives: "application/octet-stream", serve: (*Server).sendClubGames,
			about: "The games of rooms, oldest first.", params: []param{byPlayer, inFormat},
		},

		look[api.Page[api.Claim]]("/ladder/claims", api.OfClaims, "Reports of games played elsewhere that are still open.", paged(50, 500, byPlayer)...),
		do[api.NewClaim, api.Done]("/ladder/claims", api.ToClaim, reader, "Report a game played elsewhere."+asMember),
		do[api.Done, api.Done]("/ladder/claims/{id}/confirm", api.ToConfirm, reader, "Confirm it, as the opponent."+asMember),
		do[api.Done, api.Done]("/ladder/claims/{id}/dispute", api.ToDispute, reader, "Dispute it as the opponent, or take it back as its author."+asMember),
		do[api.Ruling, api.Done]("/ladder/claims/{id}/settle", api.ToSettle, admin, "Settle it."),

		look[api.Daily]("/daily", api.OfDaily, "The next knockout's entrants, and the latest one's rounds."),
		do[api.Done, api.Done]("/daily/enter", api.ToEnrol, reader, "Sign up for the next knockout."+asMember),
		do[api.Done, api.Done]("/daily/leave", api.ToWithdraw, reader, "Withdraw from it."+asMember),
	}
}
