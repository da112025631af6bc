package endpoint

import (
	"errors"
	"net"
	"testing"

	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func TestAnUnknownHostIsAMistakeUnlessItWasKnown(t *testing.T) {
	unknown := &net.OpError{Op: "dial", Err: &net.DNSError{Err: "no such host", Name: "bot", IsNotFound: true}}
	for _, reachedBefore := range []bool{false, true} {
		_, retry := errors.AsType[*protocol.Retry](connectionError(unknown, reachedBefore))
		check.Equal(t, "waited out", retry, reachedBefore)
	}
}
