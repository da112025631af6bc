package frontend

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"regexp"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/handin"
)

func TestPagesAndAssetsAreServed(t *testing.T) {
	mux := http.NewServeMux()
	Register(mux)
	get := func(path, etag string) *httptest.ResponseRecorder {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, path, nil)
		r.Header.Set("If-None-Match", etag)
		mux.ServeHTTP(w, r)
		return w
	}
	for _, c := range []struct {
		path         string
		status       int
		header, want string
	}{
		{"/tournaments/t/games/1", 200, "Content-Type", "text/html; charset=utf-8"},
		{"/contests/c/entrants/secret", 200, "Content-Type", "text/html; charset=utf-8"},
		{"/assets/main.js", 200, "Content-Type", "text/javascript; charset=utf-8"},
		{"/assets/none.js", 404, "ETag", ""},
		{"/rooms", 404, "Content-Type", "text/html; charset=utf-8"},
		{"/workers/?from=50", 307, "Location", "/workers?from=50"},
	} {
		if w := get(c.path, ""); w.Code != c.status || w.Header().Get(c.header) != c.want {
			t.Errorf("%s gives %d with %v", c.path, w.Code, w.Header())
		}
	}
	if w := get("/assets/main.js", get("/assets/main.js", "").Header().Get("ETag")); w.Code != http.StatusNotModified {
		t.Errorf("an unchanged script gives %d", w.Code)
	}
	RegisterClub(mux)
	if w := get("/rooms", ""); w.Code != http.StatusOK {
		t.Errorf("with the club, /rooms gives %d", w.Code)
	}
}

func TestEveryAssetThatIsNamedExists(t *testing.T) {
	assetURL := regexp.MustCompile(`["']/assets/([^"']+)`)
	err := fs.WalkDir(assets, "assets", func(file string, _ fs.DirEntry, err error) error {
		name := strings.TrimPrefix(file, "assets/")
		var named []string
		for _, found := range assetURL.FindAllSubmatch(Asset(name), -1) {
			named = append(named, string(found[1]))
		}
		for _, found := range importLine.FindAllSubmatch(Asset(name), -1) {
			named = append(named, path.Join(path.Dir(name), string(found[2])))
		}
		for _, other := range named {
			if len(Asset(other)) == 0 {
				t.Errorf("%s names %s, which does not exist", name, other)
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestABundleDefinesEachModuleOnceAndBeforeItsUse(t *testing.T) {
	script := Bundle("report-file.js")
	if left := regexp.MustCompile(`(?m)^(import|export)\b.*`).FindString(script); left != "" {
		t.Errorf("the bundle still has %q", left)
	}
	defined := map[string]bool{}
	for _, found := range regexp.MustCompile(`modules\["(.*?)"\]( =)?`).FindAllStringSubmatch(script, -1) {
		name, isDefinition := found[1], found[2] != ""
		if defined[name] == isDefinition {
			t.Errorf("%s is defined twice, or used before it is defined", name)
		}
		defined[name] = true
	}
	if !defined["dom.js"] || defined["main.js"] {
		t.Errorf("the bundle has the modules %v", defined)
	}
}

func TestThePageHasTheServersLimitsOnAnEntry(t *testing.T) {
	want := fmt.Sprintf("[maxUploadMiB, maxFiles] = [%d, %d]", handin.MaxUploadMiB, handin.MaxFiles)
	if !strings.Contains(string(Asset("contests/files.js")), want) {
		t.Errorf("contests/files.js lacks %s", want)
	}
}
