// Package frontend holds the browser's scripts, style sheets and HTML, and serves them.
// Every page's URL gets the same index.html, and assets/main.js draws the page from the API.
package frontend

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"net/http"
	"path"
	"strings"
	"time"
)

//go:embed assets
var assets embed.FS

// The URLs of the pages. assets/main.js has the matching list of what draws each page.
var (
	tournamentPages = []string{
		"/{$}", "/log", "/live", "/workers", "/admin",
		"/tournaments/{name}", "/tournaments/{name}/engine", "/tournaments/{name}/explain", "/tournaments/{name}/games", "/tournaments/{name}/games/{id}",
	}
	contestPages = []string{
		"/contests", "/contests/{name}", "/contests/{name}/host", "/contests/{name}/entrants/{secret}",
		"/contests/{name}/entrants/{secret}/explain", "/contests/{name}/entrants/{secret}/games", "/contests/{name}/entrants/{secret}/games/{id}",
	}
	clubPages = []string{"/rooms", "/rooms/{id}", "/ladder", "/ladder/player", "/ladder/games/{id}", "/help"}
)

// mediaTypes replaces the operating system's table, which may be wrong. Browsers refuse a module of the wrong type.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// Register serves the pages of tournaments and contests, the assets, and a "not found" page for every
// other path. None of these holds data, so none needs a token.
func Register(mux *http.ServeMux) {
	registerPages(mux, tournamentPages)
	registerPages(mux, contestPages)
	mux.HandleFunc("GET /assets/{file...}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, r.PathValue("file")) })
	mux.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "icon.svg") })
	mux.HandleFunc("/", serveUnknownPath)
}

// RegisterClub serves the pages of the rooms and the ladder.
func RegisterClub(mux *http.ServeMux) { registerPages(mux, clubPages) }

func registerPages(mux *http.ServeMux, pages []string) {
	for _, page := range pages {
		mux.HandleFunc("GET "+page, func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "index.html") })
	}
}

// serveUnknownPath redirects a path that ends in a slash to the path without one, and answers others with status 404.
func serveUnknownPath(w http.ResponseWriter, r *http.Request) {
	// The mux has cleaned the path, so the redirect cannot lead to another host.
	if page, ok := strings.CutSuffix(r.URL.EscapedPath(), "/"); ok && page != "" {
		http.Redirect(w, r, strings.TrimSuffix(page+"?"+r.URL.RawQuery, "?"), http.StatusTemporaryRedirect)
		return
	}
	w.Header().Set("Content-Type", mediaTypes[".html"])
	w.WriteHeader(http.StatusNotFound)
	_, _ = w.Write(Asset("index.html")) // fails only if the client has left
}

// Asset returns a file under assets/, or nothing if there is no such file.
// It removes the carriage returns that a checkout on Windows may have added.
func Asset(name string) []byte {
	data, _ := assets.ReadFile("assets/" + name)
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	data := Asset(name)
	if len(data) == 0 {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
