// Package endpoint posts JSON to an engine that is a service, and decides whether a failure is worth waiting out.
package endpoint

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/version"
)

// maxIdle is how many connections to one host are kept open for later calls.
const maxIdle = 4096

// client follows no redirect, which could turn the POST into a GET or take the key elsewhere.
var client = &http.Client{
	Transport: &http.Transport{
		Proxy: http.ProxyFromEnvironment, ForceAttemptHTTP2: true, MaxIdleConnsPerHost: maxIdle, IdleConnTimeout: 90 * time.Second,
	},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Endpoint is an address that takes JSON. It is safe for concurrent use.
type Endpoint struct {
	URL *url.URL
	// Key, if set, is sent as a bearer token.
	Key string
	// MaxBody is the longest response, in bytes.
	MaxBody int64

	reached atomic.Bool
}

// Response is what came of a call. It holds as much as arrived, even with an error.
type Response struct {
	// Status is like "200 OK", and empty if there was no response.
	Status string
	Body   []byte
	// Took runs from when there was a connection.
	Took time.Duration
	// RetryAfter is the wait that the headers ask for, or 0.
	RetryAfter time.Duration

	code   int
	header http.Header
}

// Errors that the service itself caused.
var (
	ErrLate     = errors.New("did not answer in time")
	ErrLongBody = errors.New("answered with too many bytes")
)

// Post sends body, allowing one time to connect and another to answer. Its error is ErrLate, ErrLongBody, a
// *protocol.Retry, the cause of ctx, or else a mistake in the address, the key or the request, which waiting will not
// mend. An error's text is worded to follow the engine's name, and may hold secrets.
func (e *Endpoint) Post(ctx context.Context, body []byte, toConnect, toAnswer time.Duration) (r Response, err error) {
	call, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(toConnect, func() { cancel(ErrLate) })
	defer timer.Stop()
	var connected atomic.Pointer[time.Time]
	call = httptrace.WithClientTrace(call, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) {
		connected.Store(new(time.Now()))
		timer.Reset(toAnswer)
	}})

	err = e.exchange(call, body, &r)
	if since := connected.Load(); since != nil {
		r.Took = time.Since(*since)
	}
	switch late := err != nil && call.Err() != nil; {
	case ctx.Err() != nil:
		return r, context.Cause(ctx)
	case late && connected.Load() == nil:
		return r, &protocol.Retry{Why: fmt.Sprintf("could not be reached within timeouts.start of %v", toConnect)}
	case r.code != 0 && r.code/100 != 2:
		return r, statusError(r.code, r.header, r.Body, r.RetryAfter)
	case late:
		return r, ErrLate
	case err != nil:
		return r, connectionError(err, e.reached.Load())
	}
	return r, e.checkSuccess(r.header, r.Body)
}

// exchange makes the request, and reads up to one byte more than MaxBody into r.
func (e *Endpoint) exchange(ctx context.Context, body []byte, r *Response) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, e.URL.String(), bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "outflank/"+version.String())
	if e.Key != "" {
		request.Header.Set("Authorization", "Bearer "+e.Key)
	}
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	e.reached.Store(true)
	r.code, r.header = response.StatusCode, response.Header
	r.Status, r.RetryAfter = statusText(r.code), retry.After(r.header, time.Now())
	r.Body, err = io.ReadAll(io.LimitReader(response.Body, e.MaxBody+1))
	return err
}

func (e *Endpoint) checkSuccess(header http.Header, body []byte) error {
	if isWebPage(header, body) {
		return errors.New("answered with a web page; check the url, and any proxy on the way")
	} else if int64(len(body)) > e.MaxBody {
		return ErrLongBody
	}
	return nil
}
