package retry

import (
	"net/http"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestRetryAfterIsSecondsOrADate(t *testing.T) {
	now := time.Date(2026, 5, 4, 12, 0, 0, 0, time.UTC)
	const later = "Mon, 04 May 2026 12:00:30 GMT"
	for _, c := range []struct {
		header http.Header
		want   time.Duration
	}{
		{http.Header{}, 0},
		{http.Header{"Retry-After": {"7"}}, 7 * time.Second},
		{http.Header{"Retry-After": {"7"}, "Retry-After-Ms": {"250"}}, 250 * time.Millisecond},
		{http.Header{"Retry-After": {later}}, 30 * time.Second},
		{http.Header{"Retry-After": {later}, "Date": {"Mon, 04 May 2026 12:00:28 GMT"}}, 2 * time.Second},
		{http.Header{"Retry-After": {"Mon, 04 May 2026 11:00:00 GMT"}}, 0},
		{http.Header{"Retry-After": {"1e999"}}, time.Hour},
		{http.Header{"Retry-After": {"NaN"}}, 0},
		{http.Header{"Retry-After": {"soon"}}, 0},
	} {
		check.Equal(t, check.JSON(c.header), After(c.header, now), c.want)
	}
}
