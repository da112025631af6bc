package endpoint

import (
	"bytes"
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/outflank-reversi/outflank/internal/protocol"
)

// passing lists the statuses below 500 that waiting may mend. A 402 ends when somebody pays.
var passing = []int{http.StatusPaymentRequired, http.StatusRequestTimeout, http.StatusConflict, http.StatusTooEarly, http.StatusTooManyRequests}

func statusText(code int) string {
	return strings.TrimSpace(strconv.Itoa(code) + " " + http.StatusText(code))
}

// statusError explains a response whose status is not a success.
func statusError(code int, header http.Header, body []byte, after time.Duration) error {
	why := "answered " + statusText(code)
	if message := serverMessage(header, body); message != "" {
		why += fmt.Sprintf(" (%.200s)", message)
	}
	quota := gjson.GetManyBytes(body, "error.code", "error.type")
	switch {
	case quota[0].Str == "insufficient_quota" || quota[1].Str == "insufficient_quota":
		return &protocol.Retry{Why: "has no quota left, so add credit to its account: it " + why, After: after}
	case code >= 500 || slices.Contains(passing, code) || header.Get("X-Should-Retry") == "true":
		return &protocol.Retry{Why: why, After: after}
	case code/100 == 3:
		target, _, _ := strings.Cut(header.Get("Location"), "?")
		return fmt.Errorf("%s, and redirects are not followed; set url to where it leads: %.200s", why, target)
	case code == http.StatusUnauthorized || code == http.StatusForbidden:
		return fmt.Errorf("%s; check the key, in the variable that key_env names", why)
	case code == http.StatusNotFound || code == http.StatusMethodNotAllowed:
		return fmt.Errorf("%s; check the url, and any model's name", why)
	}
	return fmt.Errorf("%s, so it does not take the request; check its settings", why)
}

// ErrorInBody returns the error that a response reports although its status is a success, or nil. Gateways to
// language models do that when they have sent the status before the model fails.
func ErrorInBody(body []byte) error {
	reported := gjson.GetBytes(body, "error")
	if !reported.IsObject() {
		reported = gjson.GetBytes(body, "choices.0.error")
	}
	if !reported.IsObject() {
		return nil
	}
	code := int(reported.Get("code").Int())
	if code < 400 || code > 599 {
		code = http.StatusBadGateway
	}
	return statusError(code, nil, []byte(`{"error":`+reported.Raw+`}`), 0)
}

// serverMessage returns what an error's body says, on one line.
func serverMessage(header http.Header, body []byte) string {
	if isWebPage(header, body) {
		return ""
	}
	message := string(body[:min(len(body), 1000)])
	for _, field := range gjson.GetManyBytes(body, "error.message", "error", "message", "detail", "retry") {
		if field.Str != "" {
			message = field.Str
			break
		}
	}
	return strings.Join(strings.Fields(strings.ToValidUTF8(message, "?")), " ")
}

// isWebPage looks at the body too, since some frameworks call any text HTML.
func isWebPage(header http.Header, body []byte) bool {
	return strings.HasPrefix(header.Get("Content-Type"), "text/html") && bytes.HasPrefix(bytes.TrimSpace(body), []byte("<"))
}

// connectionError explains a call that got no whole response. A name that is unknown is a mistake, unless the
// service has been reached under it: a container's name goes while it restarts.
func connectionError(err error, reachedBefore bool) error {
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err // its text has the whole URL
	}
	_, badCertificate := errors.AsType[*tls.CertificateVerificationError](err)
	_, notTLS := errors.AsType[tls.RecordHeaderError](err)
	lookup, isLookup := errors.AsType[*net.DNSError](err)
	op, isOp := errors.AsType[*net.OpError](err)
	switch {
	case badCertificate:
		return fmt.Errorf("has a certificate that is not trusted (%w); mend it, or name its authority in the worker's SSL_CERT_FILE", err)
	case notTLS || errors.Is(err, http.ErrSchemeMismatch):
		return errors.New("does not speak TLS; check the port, or use http://")
	case isOp && op.Op == "remote error" && !reachedBefore:
		return fmt.Errorf("refused the TLS handshake (%w); check the url", op.Err)
	case isLookup && lookup.IsNotFound && !reachedBefore:
		return fmt.Errorf("has the unknown host %q; check the url", lookup.Name)
	case isLookup:
		return &protocol.Retry{Why: "could not be reached: looking up its host: " + lookup.Err}
	case isOp && op.Op == "dial":
		return &protocol.Retry{Why: "could not be reached: " + op.Err.Error()}
	case isOp || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return &protocol.Retry{Why: "dropped the connection"}
	}
	return &protocol.Retry{Why: fmt.Sprintf("could not be reached: %.200v", cmp.Or(errors.Unwrap(err), err))}
}
