package contests

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
)

const (
	// A server that has never answered is given up sooner than one that may be restarting.
	firstContact, restartWait = 3 * time.Second, 5 * time.Minute
	answerTimeout             = time.Minute
	maxAnswerBytes            = 32 << 20
)

// entrantLink is a client of the API behind an entrant's link. None of its errors has the link's secret in it.
type entrantLink struct {
	client            *http.Client
	api, host, secret string
	// onRetry is called after a failure that is tried again.
	onRetry func()
}

var linkPath = regexp.MustCompile(`^(.*)(/contests/[^/]+/entrants/([\w-]+))(/.*|\.)?$`)

// parseLink reads a link as it is pasted from a mail or a browser. caFile may be empty.
func parseLink(text, caFile string) (*entrantLink, error) {
	u, err := url.Parse(strings.Trim(text, " \t\r\n<>\"'"))
	var parts []string
	if err == nil && u.Host != "" && (u.Scheme == "http" || u.Scheme == "https") {
		parts = linkPath.FindStringSubmatch(u.EscapedPath())
	}
	if parts == nil {
		return nil, input.Errorf("LINK is not an entrant's link; give all of the one from the contest's host, like https://HOST/contests/NAME/entrants/SECRET")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = answerTimeout
	if caFile != "" {
		authorities := x509.NewCertPool()
		if pem, err := os.ReadFile(caFile); err != nil {
			return nil, input.Errorf("--tls-ca: %v", err)
		} else if !authorities.AppendCertsFromPEM(pem) {
			return nil, input.Errorf("--tls-ca: %s has no certificate in PEM", caFile)
		}
		transport.TLSClientConfig = &tls.Config{RootCAs: authorities, MinVersion: tls.VersionTLS12}
	}
	// A redirect would turn the upload into a GET.
	client := &http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	return &entrantLink{client: client, api: u.Scheme + "://" + u.Host + parts[1] + "/api/v1" + parts[2], host: u.Host, secret: parts[3], onRetry: func() {}}, nil
}

// view fetches the entrant's page. It tries for so long while the server does not answer.
func (l *entrantLink) view(ctx context.Context, patience time.Duration) (*report.EntrantView, error) {
	view := new(report.EntrantView)
	return view, l.call(ctx, patience, view, func() (*http.Request, error) { return http.NewRequestWithContext(ctx, http.MethodGet, l.api, nil) })
}

// handIn sends an upload. Its key lets it be sent again if the answer is lost, and still make one entry.
func (l *entrantLink) handIn(ctx context.Context, u *upload) (*report.Entry, error) {
	entry, key := new(report.Entry), rand.Text()
	return entry, l.call(ctx, restartWait, entry, func() (*http.Request, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, l.api+"/entries", bytes.NewReader(u.body))
		if err == nil {
			request.Header.Set("Content-Type", u.contentType)
			request.Header.Set("Idempotency-Key", key)
		}
		return request, err
	})
}

// errUnanswered marks a failure that may pass.
var errUnanswered = errors.New("no answer")

func (l *entrantLink) call(ctx context.Context, patience time.Duration, answer any, newRequest func() (*http.Request, error)) error {
	unanswered := func(err error) bool { return errors.Is(err, errUnanswered) }
	return l.withoutSecret(retry.Policy{If: unanswered, Within: patience, Every: time.Second}.Do(ctx, func() error {
		request, err := newRequest()
		if err == nil {
			err = l.send(request, answer)
		}
		if unanswered(err) && ctx.Err() == nil {
			l.onRetry()
		}
		return err
	}))
}

func (l *entrantLink) send(request *http.Request, answer any) error {
	response, err := l.client.Do(request)
	var body []byte
	if err == nil {
		defer response.Body.Close()
		body, err = io.ReadAll(io.LimitReader(response.Body, maxAnswerBytes))
	}
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if _, untrusted := errors.AsType[*tls.CertificateVerificationError](err); untrusted {
		return input.Errorf("%s: %v; pass --tls-ca with its authority, which the contest's host has", l.host, err)
	} else if err != nil {
		return fmt.Errorf("%w from %s (%w); is the contest being served, and can this machine reach it?", errUnanswered, l.host, err)
	} else if response.StatusCode/100 != 2 {
		return l.refusal(response, body)
	} else if json.Unmarshal(body, answer) != nil {
		return fmt.Errorf("%s did not answer as a contest's server does; check the link", l.host)
	}
	return nil
}

func (l *entrantLink) refusal(response *http.Response, body []byte) error {
	var failure struct{ Error string }
	if json.Unmarshal(body, &failure) != nil || failure.Error == "" {
		failure.Error = l.host + " answered " + response.Status // a proxy's answer is no JSON
	}
	switch status := response.StatusCode; {
	case status == http.StatusNotFound:
		return input.Errorf("%s does not know this link; copy all of it, or ask the contest's host whether it was replaced", l.host)
	case status >= http.StatusBadGateway && status <= http.StatusGatewayTimeout:
		return fmt.Errorf("%w: %s", errUnanswered, failure.Error)
	case status/100 == 3:
		return input.Errorf("%s sends this link on to another address; open it in a browser, and give the address that it ends at", l.host)
	case status/100 == 4:
		return input.Errorf("%s", failure.Error)
	}
	return errors.New(failure.Error)
}

// withoutSecret keeps the link out of the messages that entrants paste into a class's forum.
func (l *entrantLink) withoutSecret(err error) error {
	// A link that was cut short is no secret, and its few letters may be part of any word.
	const shortestSecret = 8
	if err == nil || len(l.secret) < shortestSecret || !strings.Contains(err.Error(), l.secret) {
		return err
	}
	text := strings.ReplaceAll(err.Error(), l.secret, "SECRET")
	if input.IsError(err) {
		return input.Errorf("%s", text)
	}
	return errors.New(text)
}
