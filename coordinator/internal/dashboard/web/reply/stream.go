package reply

import (
	"net/http"
	"time"
)

// StallTimeout is how long a client may go without reading before the server drops it.
const StallTimeout = 15 * time.Second

// Stream writes a response that may last for as long as the client keeps reading.
type Stream struct{ http.ResponseWriter }

// Write extends the write deadline by StallTimeout, and then writes.
func (s Stream) Write(data []byte) (int, error) {
	_ = http.NewResponseController(s.ResponseWriter).SetWriteDeadline(time.Now().Add(StallTimeout)) // on failure the server's own deadline applies
	return s.ResponseWriter.Write(data)
}

// Send passes what has been written to the client now.
func (s Stream) Send() error { return http.NewResponseController(s.ResponseWriter).Flush() }
