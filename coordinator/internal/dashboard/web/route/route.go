// Package route describes one route of the API, and checks a request's URL against
// that description. The server's handlers and the OpenAPI document come from the same routes.
package route

import (
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/input"
)

// RunPath is the path of one run, and the start of the paths about that run.
const RunPath = "/tournaments/{name}"

// MaxBodyBytes bounds the body of a request.
const MaxBodyBytes = 1 << 20

// Handler answers a request whose URL has been parsed into q. It returns an error only if it has written nothing.
type Handler func(w http.ResponseWriter, r *http.Request, q api.Query) error

// Route is one method on one path.
type Route struct {
	Method string
	// Path is a ServeMux pattern, without api.Prefix. It may have the wildcards {name}, {id} and {secret}.
	Path string
	// ID and About are the operationId and the summary in the OpenAPI document.
	ID, About         string
	Needs             access.Role
	Params            []Param
	Request, Response Body
	// LargeBody leaves it to Serve to limit the request's body.
	LargeBody bool
	// Topic is copied into the query that Serve gets.
	Topic api.Topic
	Serve Handler
}

// Body describes the body of a request or a response. One field is set, or neither if there is no body.
type Body struct {
	JSON      reflect.Type
	MediaType string
}

// JSON describes a body that is a T in JSON.
func JSON[T any]() Body { return Body{JSON: reflect.TypeFor[T]()} }

// Media describes a body that has no schema.
func Media(mediaType string) Body { return Body{MediaType: mediaType} }

// Watchable reports whether an event stream may follow the route's response.
func (r Route) Watchable() bool {
	return r.Response.JSON != nil && r.Needs == access.Reader && r.Method == http.MethodGet
}

// ServeHTTP parses the URL and calls Serve. The caller has checked the request's role.
func (r Route) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	if !r.LargeBody {
		request.Body = http.MaxBytesReader(w, request.Body, MaxBodyBytes)
	}
	q, err := r.parse(request)
	if err == nil {
		err = r.Serve(w, request, q)
	}
	if err != nil {
		reply.Error(w, err)
	}
}

// parse refuses an unknown parameter, because a misspelt filter would silently match every game.
func (r Route) parse(request *http.Request) (api.Query, error) {
	q := api.Query{Topic: r.Topic, Run: norm.NFC.String(request.PathValue("name")), Game: request.PathValue("id"), Secret: request.PathValue("secret")}
	values, err := url.ParseQuery(request.URL.RawQuery)
	if err != nil {
		return q, input.Errorf("the URL's query cannot be read: %v", err)
	}
	names := []string{}
	for _, p := range r.Params {
		if err := p.parse(&q, values.Get(p.Name)); err != nil {
			return q, input.Errorf("%s is %.70q: %v", p.Name, values.Get(p.Name), err)
		}
		names = append(names, p.Name)
		values.Del(p.Name)
	}
	if len(values) > 0 {
		return q, input.Errorf("unknown parameter %.70q; this route takes %s", slices.Min(slices.Collect(maps.Keys(values))), spec.ListNames(names))
	}
	return q, nil
}
