package web

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
)

const (
	memberHeader     = "X-Outflank-Member"
	maxClubBodyBytes = 4 << 10
)

// clubRoutes returns the JSON routes of the rooms, the ladder and the daily knockout.
func (s *server) clubRoutes() []route.Route {
	get := func(path string, topic api.Topic, response route.Body, about string, params ...route.Param) route.Route {
		return route.Route{Method: http.MethodGet, Path: path, ID: string(topic), About: about, Needs: access.Reader, Params: params, Response: response, Topic: topic, Serve: s.forwardClubRead}
	}
	post := func(path string, topic api.Topic, needs access.Role, request, response route.Body, about string) route.Route {
		return route.Route{Method: http.MethodPost, Path: path, ID: string(topic), About: about, Needs: needs, Request: request, Response: response, Topic: topic, Serve: s.forwardClubChange}
	}
	const asMember = " It needs a member's token in " + memberHeader + "."
	noBody, done, account, pass := route.Body{}, route.JSON[api.Done](), route.JSON[api.Account](), route.JSON[api.Pass]()
	return append([]route.Route{
		get("/rooms", api.OfRooms, route.JSON[api.Rooms](), "The open rooms, the fullest first.", route.Paged(50, 500)...),
		post("/rooms", api.ToOpenRoom, access.Reader, route.JSON[api.NewRoom](), route.JSON[room.Listing](), "Open a room, as a guest or with a member's token in "+memberHeader+"."),
		post("/members", api.ToSignUp, access.Reader, account, pass, "Sign up for the ladder."),
		post("/members/sign-in", api.ToSignIn, access.Reader, account, pass, "Get a member's token."),
		post("/members/password", api.ToResetPassword, access.Admin, account, pass, "Give a member a new password, which ends their tokens."),
		post("/members/rename", api.ToRenameMember, access.Admin, route.JSON[api.NameChange](), done, "Rename a member, also in their games, reports and rooms."),
		post("/members/remove", api.ToRemoveMember, access.Admin, route.JSON[api.MemberName](), done, "Remove a member. Their games stay, without their name."),
		get("/members/me", api.OfMe, route.JSON[api.Me](), "One's own name and rung, and any call to the knockout."+asMember),
		post("/members/me/password", api.ToChangePassword, access.Reader, route.JSON[api.PasswordChange](), pass, "Change one's own password, which ends all earlier tokens."+asMember),
		post("/members/sign-out", api.ToSignOut, access.Reader, noBody, done, "End a token, and the connections to rooms that were made with it."+asMember),

		get("/ladder", api.OfLadder, pageOf[api.Rung](), "The ladder from the top.", route.Paged(50, 500)...),
		get("/ladder/player", api.OfPlayer, route.JSON[api.Career](), "A player's rung and Elo after each of their latest games.", route.OfPlayer),
		get("/ladder/games", api.OfClubGames, pageOf[api.ClubGame](), "Games of rooms, rated or not, and reported ones, newest first.", route.Paged(20, 500, route.ByPlayer)...),
		get("/ladder/games/{id}", api.OfClubGame, route.JSON[api.Game](), "A room's game with its moves."),
		{
			Method: http.MethodGet, Path: "/ladder/games/{id}/analysis", ID: "ladder-analysis", Needs: access.Reader, Response: route.JSON[api.Analysis](), Serve: s.analyseClubGame,
			About: "As for a tournament's game.",
		},
		post("/ladder/games/{id}/void", api.ToVoidGame, access.Admin, noBody, done, "Work out the ladder again without this game."),

		get("/ladder/claims", api.OfClaims, pageOf[api.Claim](), "Reports of games played elsewhere that are still open.", route.Paged(50, 500, route.ByPlayer)...),
		post("/ladder/claims", api.ToClaim, access.Reader, route.JSON[api.NewClaim](), route.JSON[api.Reported](), "Report a game played elsewhere, or confirm the opponent's report of it."+asMember),
		post("/ladder/claims/{id}/confirm", api.ToConfirm, access.Reader, noBody, done, "Confirm it, as the opponent."+asMember),
		post("/ladder/claims/{id}/dispute", api.ToDispute, access.Reader, noBody, done, "Dispute it as the opponent, or take it back as its author."+asMember),
		post("/ladder/claims/{id}/settle", api.ToSettle, access.Admin, route.JSON[api.Ruling](), done, "Settle it."),

		get("/daily", api.OfDaily, route.JSON[api.Daily](), "The next knockout's entrants, and the latest one's rounds."),
		post("/daily/enter", api.ToEnterDaily, access.Reader, noBody, done, "Sign up for the next knockout."+asMember),
		post("/daily/leave", api.ToLeaveDaily, access.Reader, noBody, done, "Withdraw from it."+asMember),
	}, s.entryRoomRoutes()...)
}

func clubRequest(r *http.Request, q api.Query) api.ClubRequest {
	return api.ClubRequest{
		Topic: q.Topic, ID: q.Game, Player: q.Engine, Window: q.Window, Contest: q.Run, Link: r.PathValue("secret"),
		Member: r.Header.Get(memberHeader), Address: access.ClientAddress(r),
	}
}

func (s *server) forwardClubRead(w http.ResponseWriter, r *http.Request, q api.Query) error {
	return s.forwardToClub(w, r, clubRequest(r, q))
}

func (s *server) forwardClubChange(w http.ResponseWriter, r *http.Request, q api.Query) error {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxClubBodyBytes))
	if err != nil {
		return err
	}
	request := clubRequest(r, q)
	if json.Valid(body) { // otherwise the club answers with the body that it expects, if the topic needs one
		request.Body = body
	}
	return s.forwardToClub(w, r, request)
}

func (s *server) forwardToClub(w http.ResponseWriter, r *http.Request, request api.ClubRequest) error {
	body, err := s.backend.Club(r.Context(), request)
	if err != nil {
		return err
	}
	return reply.JSON(w, body)
}

func (s *server) analyseClubGame(w http.ResponseWriter, r *http.Request, q api.Query) error {
	game, err := s.backend.Club(r.Context(), api.ClubRequest{Topic: api.OfClubGame, ID: q.Game})
	if err != nil {
		return err
	}
	return s.sendAnalysis(w, game)
}
