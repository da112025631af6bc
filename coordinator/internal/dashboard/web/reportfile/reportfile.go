// Package reportfile writes the HTML file of --report: one run's dashboard pages,
// with their scripts and data, in a single file that needs no server.
package reportfile

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io"
	"sync"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/access"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/backend"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/frontend"
)

const page = `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="%s; script-src %s; style-src %s">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>%s</title>
<style>%s</style>
<body>
<noscript><pre>%s</pre></noscript>
<div id="app"></div>
<script type="application/json" id="data">%s</script>
<script type="module">%s</script>
</html>
`

var bundledScript = sync.OnceValue(func() string { return frontend.Bundle("report-file.js") })

// Write writes the report file of run NAME or NAME@N. The anchor is the engine that is rated 0, or "" for the mean.
func Write(ctx context.Context, client *backend.Client, w io.Writer, run, anchor string) error {
	data, err := collect(ctx, client, run, anchor)
	if err != nil {
		return err
	}
	encoded, err := json.Marshal(data) // Marshal escapes every <, so no text can close the script element
	if err != nil {
		return err
	}
	script, style := bundledScript(), ""
	for _, sheet := range []string{"base.css", "components.css", "board.css"} {
		style += string(frontend.Asset(sheet))
	}
	_, err = fmt.Fprintf(w, page, access.BasePolicy, policyHash(script), policyHash(style),
		html.EscapeString(data.Report.Title()), style, html.EscapeString(data.Report.Text()), encoded, script)
	return err
}

// policyHash returns the Content-Security-Policy source that allows one inline script or style.
func policyHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
