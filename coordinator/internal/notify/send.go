package notify

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/outflank-reversi/outflank/internal/cluster/retry"
	"github.com/outflank-reversi/outflank/internal/version"
)

const (
	postTimeout = 10 * time.Second
	// The wait between a message's tries doubles from firstWait to longestWait.
	firstWait, longestWait = 250 * time.Millisecond, time.Minute
	// A message that is older than giveUpAfter is dropped when it next fails.
	giveUpAfter = 24 * time.Hour
	// noAuthor stands for {author} in the URL if no named token submitted the run.
	noAuthor = "admin"
)

// What came of a try, as the metric has it.
const delivered, retried, refused, expired = "delivered", "retried", "refused", "expired"

// client follows no redirect, which could turn the POST into a GET, or take the message to another host.
var client = &http.Client{Timeout: postTimeout, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// sender is the part of a Notifier that posts messages, one at a time. Each has its own wait, so that one which keeps
// failing holds up no other.
type sender struct {
	posting bool
	answers chan answer
	// quietUntil has, by URL, the end of the wait that its Retry-After asked for.
	quietUntil map[string]time.Time
}

// answer is what came of a POST.
type answer struct {
	to      *unsent
	outcome string
	// cause has nothing of the URL, nor of the response's body, which may quote it.
	cause string
	after time.Duration
}

func (n *Notifier) urlOf(u *unsent) string {
	author := strings.ReplaceAll(url.QueryEscape(cmp.Or(u.Message.Author, noAuthor)), "+", "%20") // so it suits a path too
	return strings.ReplaceAll(n.config.URL, "{author}", author)
}

// send posts a message that is due, unless one is on its way. It reports whether any could be delivered before a deadline.
func (n *Notifier) send(ctx context.Context, now, deadline time.Time) (busy bool) {
	all := n.outbox.unsent()
	n.waiting.Set(float64(len(all)))
	// Those that have failed least go first, or a few that time out would take all the turns.
	slices.SortStableFunc(all, func(a, b *unsent) int { return cmp.Compare(a.tries, b.tries) })
	for _, u := range all {
		target, due := n.urlOf(u), u.next
		if quiet := n.quietUntil[target]; quiet.After(due) {
			due = quiet
		}
		busy = busy || due.Before(deadline)
		if !n.posting && !due.After(now) {
			n.posting = true
			n.running.Go(func() { n.answers <- post(ctx, target, u) })
		}
	}
	return busy || n.posting
}

// settle drops a message that is delivered or never will be, or else sets the time of its next try.
func (n *Notifier) settle(a answer, now time.Time) {
	u, log := a.to, n.config.Log.With("tournament", a.to.Message.Name)
	n.posting = false
	if a.after > 0 {
		n.quietUntil[n.urlOf(u)] = now.Add(a.after)
	}
	if a.outcome == retried && now.Sub(u.Made) > giveUpAfter {
		a.outcome = expired
	}
	n.outcomes.WithLabelValues(a.outcome).Inc()
	switch a.outcome {
	case retried:
		if u.tries == 0 {
			log.Warn("a notification was not delivered, trying again", "cause", a.cause)
		}
		u.next, u.tries = now.Add(min(firstWait<<min(u.tries, 16), longestWait)), u.tries+1
		return
	case delivered:
		log.Info("notification delivered")
	default:
		log.Warn("a notification was dropped; check the URL of --notify", "cause", a.cause)
	}
	n.outbox.remove(u)
}

func post(ctx context.Context, target string, u *unsent) answer {
	body, _ := json.Marshal(u.Message) // its numbers are finite
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, target, bytes.NewReader(body))
	if err != nil {
		return answer{to: u, outcome: refused, cause: "it is not a URL"}
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "outflank/"+version.String())
	response, err := client.Do(request)
	if err != nil {
		return answer{to: u, outcome: retried, cause: causeOf(err)}
	}
	_ = response.Body.Close() // the status says all
	code := response.StatusCode
	a := answer{to: u, outcome: refused, cause: strings.TrimSpace("it answered " + strconv.Itoa(code) + " " + http.StatusText(code))}
	switch {
	case code/100 == 2:
		a.outcome = delivered
	case code/100 == 3:
		a.cause += ", and redirects are not followed"
	case code >= 500, code == http.StatusTooManyRequests, code == http.StatusRequestTimeout, code == http.StatusTooEarly:
		a.outcome, a.after = retried, retry.After(response.Header, time.Now())
	}
	return a
}

// causeOf explains a POST that got no response. The error's own text would have the URL or its host.
func causeOf(err error) string {
	if _, is := errors.AsType[*tls.CertificateVerificationError](err); is {
		return "its certificate is not trusted; name its authority in SSL_CERT_FILE"
	} else if _, is := errors.AsType[*net.DNSError](err); is {
		return "its host could not be looked up"
	} else if errno, is := errors.AsType[syscall.Errno](err); is {
		return errno.Error()
	} else if errors.Is(err, http.ErrSchemeMismatch) {
		return "it does not speak TLS"
	} else if failure, is := errors.AsType[*url.Error](err); is && failure.Timeout() {
		return "it did not answer in time"
	}
	return "the connection failed"
}
