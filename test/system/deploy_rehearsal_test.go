package system

import (
	"net"
	"slices"
	"strings"
)

// rehearsal runs containers' commands as local processes, with their addresses
// moved to loopback and their paths into the desk.
type rehearsal struct {
	*desk
	// moves holds pairs: what a container sees, and what stands in for it.
	moves []string
}

func (r rehearsal) move(text string) string {
	r.Helper()
	if text = strings.NewReplacer(r.moves...).Replace(text); strings.Contains(text, "0.0.0.0") {
		r.Fatalf("this would listen beyond loopback: %s", text)
	}
	return text
}

func (r rehearsal) container(program string, args []string, env map[string]string) *process {
	r.Helper()
	// On loopback the program would not miss it.
	if program == outflank(r) && !slices.Contains(args, "--allow-plaintext") {
		r.Errorf("%v lacks --allow-plaintext", args)
	}
	p := r.command(program)
	for _, arg := range args {
		p.cmd.Args = append(p.cmd.Args, r.move(arg))
	}
	for name, value := range env {
		p.cmd.Env = append(p.cmd.Env, name+"="+r.move(value))
	}
	return p.start()
}

func (d *desk) playThrough(url, creds string) {
	d.Helper()
	d.playsLikeTheCheckout(outflank(d), "submit", "--wait", "--nats", url, "--creds", creds)
}

// freePorts is for programs that must know their ports before they start.
func (d *desk) freePorts(n int) (ports []string) {
	d.Helper()
	for range n {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		must(d, err)
		defer listener.Close()
		_, port, _ := net.SplitHostPort(listener.Addr().String())
		ports = append(ports, port)
	}
	return ports
}
