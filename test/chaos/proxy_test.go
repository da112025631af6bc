//go:build unix

package chaos

import (
	"net"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/test/internal/check"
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

// linkState is what a proxy does to its connections. The zero value passes them on.
type linkState struct {
	// cut closes them, and any new ones.
	cut bool
	// stalled keeps them open, and delivers nothing until it ends.
	stalled bool
	delay   time.Duration
	// tap sees each chunk first, and may hold it up.
	tap func(chunk []byte)
}

// proxy is a process's way to the servers. Its ports outlive theirs, so that a
// server restarts on any free port and nobody ever reaches another test's.
type proxy struct {
	addresses []string

	mu      sync.Mutex
	changed *sync.Cond
	state   linkState
	conns   map[net.Conn]bool
}

// newProxy has a port for each target, which is "" while that server is down.
func newProxy(t testing.TB, ports int, target func(port int) string) *proxy {
	p := &proxy{conns: map[net.Conn]bool{}}
	p.changed = sync.NewCond(&p.mu)
	for i := range ports {
		p.addresses = append(p.addresses, serveLoopback(t, func(client net.Conn) { p.serve(client, target(i)) }))
	}
	t.Cleanup(func() { p.set(linkState{cut: true}) })
	return p
}

func (p *proxy) set(w linkState) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.state = w; w.cut {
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
		for room := make([]byte, 16<<10); ; {
			n, err := from.Read(room)
			if err != nil {
				return
			}
			chunks <- chunk{append([]byte(nil), room[:n]...), time.Now()}
		}
	}()
	defer to.Close()
	for c := range chunks {
		p.mu.Lock()
		for p.state.stalled {
			p.changed.Wait()
		}
		w := p.state
		p.mu.Unlock()
		if time.Sleep(time.Until(c.read.Add(w.delay))); w.tap != nil {
			w.tap(c.data)
		}
		if _, err := to.Write(c.data); err != nil {
			from.Close()
		}
	}
}
