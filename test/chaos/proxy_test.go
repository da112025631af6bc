//go:build unix

package chaos

import (
	"net"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func serveLoopback(t testing.TB, serve func(net.Conn)) (address string) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	check.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			go serve(conn)
		}
	}()
	return listener.Addr().String()
}

// linkState is what a proxy does to its connections. With the zero value they work normally.
type linkState struct {
	// cut closes the connections, and any new ones.
	cut bool
	// stalled keeps the connections open, but delivers nothing until the state changes.
	stalled bool
	delay   time.Duration
	// tap is called with each chunk before its delivery, and may block.
	tap func(chunk []byte)
}

// proxy carries one process's connections to the servers. Its ports stay open while a server restarts on
// any free port, so the process never reaches another test's server.
type proxy struct {
	addresses []string

	mu      sync.Mutex
	changed *sync.Cond
	state   linkState
	conns   map[net.Conn]bool
}

// newProxy listens on so many ports. target gives the address to which a port forwards, or "" while that
// server is down.
func newProxy(t testing.TB, ports int, target func(port int) string) *proxy {
	p := &proxy{conns: map[net.Conn]bool{}}
	p.changed = sync.NewCond(&p.mu)
	for i := range ports {
		p.addresses = append(p.addresses, serveLoopback(t, func(client net.Conn) { p.serve(client, target(i)) }))
	}
	t.Cleanup(func() { p.set(linkState{cut: true}) })
	return p
}

func (p *proxy) set(state linkState) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.state = state
	if state.cut {
		for conn := range p.conns {
			conn.Close()
		}
	}
	p.changed.Broadcast()
}

func (p *proxy) serve(client net.Conn, target string) {
	defer client.Close()
	p.mu.Lock()
	cut := p.state.cut
	p.conns[client] = true
	p.mu.Unlock()
	defer func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.conns, client)
	}()
	if cut || target == "" {
		return
	}
	if server, err := net.Dial("tcp", target); err == nil {
		go p.forward(server, client)
		p.forward(client, server)
	}
}

// forward reads ahead, so that a delay is a latency and not a limit on the rate.
func (p *proxy) forward(to, from net.Conn) {
	type chunk struct {
		data []byte
		read time.Time
	}
	chunks := make(chan chunk, 1024)
	go func() {
		defer close(chunks)
		for buffer := make([]byte, 16<<10); ; {
			n, err := from.Read(buffer)
			if err != nil {
				return
			}
			chunks <- chunk{append([]byte(nil), buffer[:n]...), time.Now()}
		}
	}()
	defer to.Close()
	for c := range chunks {
		p.mu.Lock()
		for p.state.stalled {
			p.changed.Wait()
		}
		state := p.state
		p.mu.Unlock()
		time.Sleep(time.Until(c.read.Add(state.delay)))
		if state.tap != nil {
			state.tap(c.data)
		}
		if _, err := to.Write(c.data); err != nil {
			from.Close()
		}
	}
}
