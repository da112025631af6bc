package web

import (
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/club/room"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
)

// entryRoomRoutes returns the routes that open a room against a contest's bot.
func (s *server) entryRoomRoutes() []route.Route {
	post := func(path, id string, needs access.Role, about string) route.Route {
		return route.Route{
			Method: http.MethodPost, Path: path, ID: id, About: about, Needs: needs,
			Request: route.JSON[api.NewEntryRoom](), Response: route.JSON[room.Listing](), Topic: api.ToOpenEntryRoom, Serve: s.forwardClubChange,
		}
	}
	return []route.Route{
		post("/contests/{name}/rooms", "contest-room", access.Reader, "Open a room against a bot of the contest's table. It is in no list, and its id lets anybody in."),
		post("/contests/{name}/entrants/{secret}/rooms", "entrant-room", access.Anyone, "The same with an entrant's link, who may also play their own bot."),
	}
}
