package openapi

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/route"
)

func TestARouteIsDescribed(t *testing.T) {
	document, err := Document([]route.Route{
		{Method: http.MethodGet, Path: "/things/{id}", Needs: access.Reader, Params: route.Paged(5, 9), Response: route.JSON[api.Page[api.Worker]]()},
		{Method: http.MethodPost, Path: "/things/{id}", Needs: access.Admin, Request: route.Media("text/plain"), Response: route.JSON[api.Done]()},
	})
	if err != nil {
		t.Fatal(err)
	}
	encode := func(part any) string {
		data, err := json.Marshal(part)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	operations := document["paths"].(map[string]object)["/api/v1/things/{id}"]
	get, post, schemas := encode(operations["get"]), encode(operations["post"]), encode(document["components"])
	for _, c := range [][2]string{
		{get, `"in":"path","name":"id","required":true`},
		{get, `"name":"limit","schema":{"default":5,"maximum":9,"minimum":1,"type":"integer"}`},
		{get, `"$ref":"#/components/schemas/WorkerPage"`},
		{post, `"requestBody":{"content":{"text/plain":{}},"required":true}`},
		{post, `"security":[{"admin":[]}]`},
		{schemas, `"WorkerPage":{`},
		{schemas, `"Failure":{`},
	} {
		if !strings.Contains(c[0], c[1]) {
			t.Errorf("%s is not in %s", c[1], c[0])
		}
	}
	if strings.Contains(get, "requestBody") || strings.Contains(schemas, "additionalProperties") {
		t.Errorf("a GET has a body, or a schema forbids new fields: %s %s", get, schemas)
	}
}

func TestATypeWithNoSchemaIsAnError(t *testing.T) {
	if _, err := Document([]route.Route{{Response: route.JSON[struct{ C chan int }]()}}); err == nil {
		t.Error("a channel was described")
	}
}
