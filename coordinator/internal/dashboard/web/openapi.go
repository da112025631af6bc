package web

import (
	"errors"
	"net/http"
	"reflect"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/outflank-reversi/outflank/internal/version"
)

type object = map[string]any

var pathParams = [][2]string{{"name", "NAME for a tournament's latest run, or NAME@N."}, {"id", "The id of a game, a room or a claim."}}

// description collects the parts of an OpenAPI document, and its first failures.
type description struct {
	paths   map[string]object
	schemas object
	err     error
}

func describeAPI(w http.ResponseWriter, routes []route) error {
	d := description{paths: map[string]object{}, schemas: object{}}
	for _, r := range routes {
		if d.paths[prefix+r.path] == nil {
			d.paths[prefix+r.path] = object{}
		}
		d.paths[prefix+r.path][strings.ToLower(r.method)] = d.operation(r)
	}
	if d.err != nil {
		return d.err
	}
	return reply(w, http.StatusOK, object{
		"openapi": "3.1.0",
		"info":    object{"title": "Outflank", "version": version.String(), "description": "Later releases may add routes, parameters and fields."},
		"paths":   d.paths,
		"components": object{"schemas": d.schemas, "securitySchemes": object{
			"admin": object{"type": "http", "scheme": "bearer", "description": "The admin token."},
			"read":  object{"type": "http", "scheme": "bearer", "description": "The token of --read-token-file, if that is set."},
		}},
	})
}

func (d *description) operation(r route) object {
	params := []object{}
	for _, p := range pathParams {
		if strings.Contains(r.path, "{"+p[0]+"}") {
			params = append(params, object{"name": p[0], "in": "path", "required": true, "description": p[1], "schema": object{"type": "string"}})
		}
	}
	for _, p := range r.params {
		params = append(params, object{"name": p.name, "in": "query", "description": p.about, "schema": p.schema()})
	}
	op := object{
		"operationId": r.id, "summary": r.about, "parameters": params,
		"security": map[role][]object{anyone: {}, reader: {{}, {"read": []string{}}, {"admin": []string{}}}, admin: {{"admin": []string{}}}}[r.needs],
		"responses": object{
			"200":     object{"description": "Done.", "content": d.content(r.gives)},
			"default": object{"description": "Refused, or failed.", "content": d.content(reflect.TypeFor[Failure]())},
		},
	}
	if r.takes != nil {
		op["requestBody"] = object{"required": true, "content": d.content(r.takes)}
	}
	return op
}

func (p param) schema() object {
	switch {
	case p.most > 0:
		return object{"type": "integer", "minimum": p.least, "maximum": p.most, "default": p.preset}
	case p.choices != nil:
		return object{"type": "string", "enum": p.choices}
	case p.name == "watch":
		return object{"type": "array", "items": object{"type": "string"}, "minItems": 1, "maxItems": maxWatched}
	}
	return object{"type": "string", "maxLength": maxText}
}

func (d *description) content(body any) object {
	t, isJSON := body.(reflect.Type)
	if !isJSON {
		return object{body.(string): object{}}
	}
	name := t.Name()
	if items, isPage := t.FieldByName("Items"); isPage {
		name = items.Type.Elem().Name() + "Page"
	}
	schema, err := jsonschema.ForType(t, nil)
	if d.schemas[name], d.err = schema, errors.Join(d.err, err); err == nil {
		allowMore(schema)
	}
	return object{"application/json": object{"schema": object{"$ref": "#/components/schemas/" + name}}}
}

// allowMore keeps a client that was generated today working when fields are added.
func allowMore(s *jsonschema.Schema) {
	if s.AdditionalProperties = nil; s.Items != nil {
		allowMore(s.Items)
	}
	for _, property := range s.Properties {
		allowMore(property)
	}
}
