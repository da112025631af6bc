package process

import (
	"bytes"
	"sync"
)

const tailSize = 1 << 10

// tail keeps the end of any amount of output.
type tail struct {
	mu   sync.Mutex
	data []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.data = append(t.data, p[max(0, len(p)-tailSize):]...)
	t.data = append(t.data[:0], t.data[max(0, len(t.data)-tailSize):]...)
	return len(p), nil
}

func (t *tail) lastLine() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := bytes.TrimSpace(t.data)
	return string(text[bytes.LastIndexByte(text, '\n')+1:])
}
