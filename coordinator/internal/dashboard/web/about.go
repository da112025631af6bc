package web

import (
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/openapi"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
)

// Session says what a request's token allows. The OpenAPI document uses the type's name.
type Session struct {
	Read         bool   `json:"read"`
	Admin        bool   `json:"admin"`
	AdminEnabled bool   `json:"admin_enabled" jsonschema:"false if no token would do"`
	Rooms        bool   `json:"rooms" jsonschema:"whether there are rooms and a ladder"`
	Author       bool   `json:"author,omitempty" jsonschema:"true for an author, who may submit, and change their own tournaments"`
	Name         string `json:"name,omitempty" jsonschema:"that of a named token"`
	Tokens       bool   `json:"tokens,omitempty" jsonschema:"true for an admin who can manage named tokens here"`
}

// serverRoutes returns the routes that describe the server itself. They need no token and no coordinator.
func (s *server) serverRoutes() []route.Route {
	return []route.Route{
		{
			Method: http.MethodGet, Path: "/session", ID: "session", Response: route.JSON[Session](), Serve: s.sendSession,
			About: "What the request's token allows. It sets a cookie for reading.",
		},
		{Method: http.MethodGet, Path: "/openapi.json", ID: "openapi", Response: route.Media("application/json"), Serve: s.sendOpenAPI, About: "This document."},
	}
}

func (s *server) sendSession(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	visitor := s.guard.VisitorOf(r)
	admin := visitor.Role == access.Admin
	s.guard.SetReadCookie(w, r)
	return reply.JSON(w, Session{
		Read: visitor.Role >= access.Reader, Admin: admin, AdminEnabled: s.guard.MayChange(), Rooms: s.hasRooms,
		Author: visitor.Role == access.Author, Name: visitor.Caller.Name, Tokens: admin && s.guard.Tokens != nil,
	})
}

func (s *server) sendOpenAPI(w http.ResponseWriter, _ *http.Request, _ api.Query) error {
	document, err := openapi.Document(s.routes)
	if err != nil {
		return err
	}
	return reply.JSON(w, document)
}
