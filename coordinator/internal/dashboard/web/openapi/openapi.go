// Package openapi makes the API's OpenAPI document from its routes. A schema is
// named after the body's Go type, so renaming such a type changes the document.
package openapi

import (
	"errors"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
	"github.com/outflank-reversi/outflank/internal/version"
)

type object = map[string]any

var wildcards = []struct{ name, about string }{
	{"name", "NAME for a tournament's latest run, or NAME@N; under /contests, the contest's name."},
	{"secret", "The end of an entrant's link, which needs no token beside it."},
	{"version", "The number of one of the entrant's entries."},
	{"id", "The id of a game, a room or a claim."},
	{"holder", "A token's name."},
}

// security lists the ways to get each role. An empty object means that no token may be needed.
var security = map[access.Role][]object{
	access.Anyone: {},
	access.Reader: {{}, {"read": []string{}}, {"author": []string{}}, {"admin": []string{}}},
	access.Author: {{"author": []string{}}, {"admin": []string{}}},
	access.Admin:  {{"admin": []string{}}},
}

// builder collects the schemas that the operations refer to, and any errors in making them.
type builder struct {
	schemas object
	err     error
}

// Document returns the description of the routes, ready to encode as JSON.
func Document(routes []route.Route) (map[string]any, error) {
	b, paths := builder{schemas: object{}}, map[string]object{}
	for _, r := range routes {
		path := api.Prefix + r.Path
		if paths[path] == nil {
			paths[path] = object{}
		}
		paths[path][strings.ToLower(r.Method)] = b.operation(r)
	}
	if b.err != nil {
		return nil, b.err
	}
	return object{
		"openapi": "3.1.0",
		"info":    object{"title": "Outflank", "version": version.String(), "description": "Later releases may add routes, parameters and fields."},
		"paths":   paths,
		"components": object{"schemas": b.schemas, "securitySchemes": object{
			"admin":  object{"type": "http", "scheme": "bearer", "description": "The admin token, or a named admin's."},
			"author": object{"type": "http", "scheme": "bearer", "description": "An author's named token, which changes only their own tournaments."},
			"read":   object{"type": "http", "scheme": "bearer", "description": "The token of --read-token-file, if that is set."},
		}},
	}, nil
}

func (b *builder) operation(r route.Route) object {
	params := []object{}
	for _, p := range wildcards {
		if strings.Contains(r.Path, "{"+p.name+"}") {
			params = append(params, object{"name": p.name, "in": "path", "required": true, "description": p.about, "schema": object{"type": "string"}})
		}
	}
	for _, p := range r.Params {
		params = append(params, object{"name": p.Name, "in": "query", "description": p.About, "schema": paramSchema(p)})
	}
	op := object{
		"operationId": r.ID, "summary": r.About, "parameters": params, "security": security[r.Needs],
		"responses": object{
			"200":     object{"description": "Done.", "content": b.content(r.Response)},
			"default": object{"description": "Refused, or failed.", "content": b.content(route.JSON[reply.Failure]())},
		},
	}
	if r.Request != (route.Body{}) {
		op["requestBody"] = object{"required": true, "content": b.content(r.Request)}
	}
	return op
}

func paramSchema(p route.Param) object {
	switch {
	case p.Max > 0:
		return object{"type": "integer", "minimum": p.Min, "maximum": p.Max, "default": p.Default}
	case p.Choices != nil:
		return object{"type": "string", "enum": p.Choices}
	case p.MaxRepeats > 0:
		return object{"type": "array", "items": object{"type": "string"}, "minItems": 1, "maxItems": p.MaxRepeats}
	}
	return object{"type": "string", "maxLength": route.MaxText}
}

func (b *builder) content(body route.Body) object {
	if body.JSON == nil {
		return object{body.MediaType: object{}}
	}
	schema, err := jsonschema.ForType(body.JSON, nil)
	if err != nil {
		b.err = errors.Join(b.err, err)
		return nil
	}
	allowExtraFields(schema)
	name := schemaName(body.JSON)
	b.schemas[name] = schema
	return object{"application/json": object{"schema": object{"$ref": "#/components/schemas/" + name}}}
}

// schemaName is the type's name, or for example "WorkerPage" for api.Page[api.Worker].
func schemaName(t reflect.Type) string {
	if items, isPage := t.FieldByName("Items"); isPage {
		return items.Type.Elem().Name() + "Page"
	}
	return t.Name()
}

// allowExtraFields keeps a client that was generated from the document working when a later release adds fields.
func allowExtraFields(s *jsonschema.Schema) {
	s.AdditionalProperties = nil
	if s.Items != nil {
		allowExtraFields(s.Items)
	}
	for _, property := range s.Properties {
		allowExtraFields(property)
	}
}
