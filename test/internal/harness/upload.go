package harness

import (
	"encoding/json"
	"mime/multipart"
	"net/http"
	"strings"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// HandIn uploads one file at the path of an entrant's link, and gives the entry as it was acknowledged. It does not
// wait for the check.
func (s Dashboard) HandIn(linkPath, file, content string) (entry report.Entry) {
	s.Helper()
	var body strings.Builder
	form := multipart.NewWriter(&body)
	part, err := form.CreateFormFile("file", file)
	check.NoError(s, err)
	_, err = part.Write([]byte(content))
	check.NoError(s, err)
	check.NoError(s, form.Close())
	reply, _ := s.Expect(http.StatusOK, http.MethodPost, "/api/v1"+linkPath+"/entries", body.String(), "Content-Type", form.FormDataContentType())
	check.NoError(s, json.Unmarshal([]byte(reply), &entry))
	return entry
}
