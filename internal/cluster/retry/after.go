package retry

import (
	"net/http"
	"strconv"
	"time"
)

// maxAfter bounds the wait that a server can ask for.
const maxAfter = time.Hour

// After returns the wait that an HTTP response asks for, or 0.
func After(header http.Header, now time.Time) time.Duration {
	var seconds float64
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		seconds = ms / 1000
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		// The server's own date makes up for a difference between the two clocks.
		if date, err := http.ParseTime(header.Get("Date")); err == nil {
			now = date
		}
		seconds = at.Sub(now).Seconds()
	} else {
		seconds, _ = strconv.ParseFloat(header.Get("Retry-After"), 64)
	}
	if !(seconds > 0) {
		return 0
	}
	return time.Duration(min(seconds, maxAfter.Seconds()) * float64(time.Second))
}
