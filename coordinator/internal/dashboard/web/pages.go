package web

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

// The system's own table may be wrong about these, and browsers refuse a module of the wrong type.
var mediaTypes = map[string]string{
	".html": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".svg": "image/svg+xml",
}

// servePages gives every page the same shell, which has no data and so needs no token.
func servePages(mux *http.ServeMux, rooms bool) {
	pages := []string{"/{$}", "/live", "/workers", "/admin", oneRun, oneRun + "/engine", oneRun + "/games", oneRun + "/games/{id}"}
	if rooms {
		pages = append(pages, "/rooms", "/rooms/{id}", "/ladder", "/ladder/player", "/ladder/games/{id}", "/help")
	}
	for _, page := range pages {
		mux.HandleFunc("GET "+page, func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "index.html") })
	}
	mux.HandleFunc("GET /assets/{file...}", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, r.PathValue("file")) })
	mux.HandleFunc("GET /favicon.ico", func(w http.ResponseWriter, r *http.Request) { serveAsset(w, r, "icon.svg") })
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if page, ok := strings.CutSuffix(r.URL.EscapedPath(), "/"); ok && page != "" { // the mux has cleaned it, so it names no other host
			http.Redirect(w, r, strings.TrimSuffix(page+"?"+r.URL.RawQuery, "?"), http.StatusTemporaryRedirect)
			return
		}
		w.Header().Set("Content-Type", mediaTypes[".html"])
		w.WriteHeader(http.StatusNotFound)
		_, _ = w.Write(asset("index.html")) // a viewer may leave
	})
}

// asset is empty if there is none of that name. A checkout on Windows may have changed its line ends.
func asset(name string) []byte {
	data, _ := assets.ReadFile("assets/" + name)
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
}

func serveAsset(w http.ResponseWriter, r *http.Request, name string) {
	data := asset(name)
	if len(data) == 0 {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("Content-Type", mediaTypes[path.Ext(name)])
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", fmt.Sprintf(`"%.12x"`, sha256.Sum256(data)))
	http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
}
