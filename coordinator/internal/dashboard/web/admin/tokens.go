package admin

import (
	"encoding/json"
	"io"
	"net/http"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/cluster/broker"
	"github.com/outflank-reversi/outflank/internal/cluster/token"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input"
)

// Tokens lists the named tokens.
type Tokens struct {
	Tokens []token.Listed `json:"tokens"`
}

// NewToken is the body that adds a named token.
type NewToken struct {
	Name string `json:"name"`
	Role string `json:"role" jsonschema:"author, worker or admin"`
}

// AddedToken has a token that is not shown again.
type AddedToken struct {
	Token string `json:"token"`
}

type tokenHandlers struct{ tokens token.Registry }

// TokenRoutes returns the routes that list, add and revoke named tokens. tokens is nil if there can be none.
func TokenRoutes(tokens token.Registry) []route.Route {
	h, list := tokenHandlers{tokens}, route.JSON[Tokens]()
	routes := []route.Route{
		{Method: http.MethodGet, Path: "/tokens", ID: "tokens", Needs: access.Admin, Response: list, Serve: h.list, About: "The named tokens."},
		{
			Method: http.MethodPost, Path: "/tokens", ID: "add-token", Needs: access.Admin, Request: route.JSON[NewToken](), Response: route.JSON[AddedToken](), Serve: h.add,
			About: "Make a token for a person or a machine.",
		},
		{
			Method: http.MethodDelete, Path: "/tokens/{holder}", ID: "revoke-token", Needs: access.Admin, Response: list, Serve: h.revoke,
			About: "End a named token and its connections, and list the rest.",
		},
	}
	for i := 0; tokens == nil && i < len(routes); i++ {
		routes[i].Serve = func(http.ResponseWriter, *http.Request, api.Query) error { return broker.ErrNoTokens }
	}
	return routes
}

func (h tokenHandlers) list(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	list, err := h.tokens.List(r.Context())
	if err != nil {
		return err
	}
	return reply.JSON(w, Tokens{token.Public(list)})
}

func (h tokenHandlers) add(w http.ResponseWriter, r *http.Request, _ api.Query) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	var t NewToken
	if json.Unmarshal(body, &t) != nil {
		return input.Errorf(`the body must be JSON like {"name": "ann", "role": "author"}`)
	}
	secret, err := h.tokens.Add(r.Context(), wire.Caller{Role: wire.Role(t.Role), Name: t.Name})
	if err != nil {
		return err
	}
	return reply.JSON(w, AddedToken{secret})
}

func (h tokenHandlers) revoke(w http.ResponseWriter, r *http.Request, q api.Query) error {
	if err := h.tokens.Revoke(r.Context(), r.PathValue("holder")); err != nil {
		return err
	}
	return h.list(w, r, q)
}
