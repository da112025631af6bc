package deploy

import (
	"slices"
	"strings"

	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// localContainers runs containers' commands as local processes, with their addresses moved to loopback
// and their paths into the test's directory.
type localContainers struct {
	*harness.Dir
	// replacements holds pairs: what a container sees, and what stands in for it.
	replacements []string
}

func (r localContainers) localise(text string) string {
	r.Helper()
	text = strings.NewReplacer(r.replacements...).Replace(text)
	if strings.Contains(text, "0.0.0.0") {
		r.Fatalf("this would listen beyond loopback: %s", text)
	}
	return text
}

func (r localContainers) start(program string, args []string, env map[string]string) *harness.Process {
	r.Helper()
	// On loopback Outflank would start without the flag, so its absence would go unnoticed.
	if program == programs.Outflank(r) && !slices.Contains(args, "--allow-plaintext") {
		r.Errorf("%v lacks --allow-plaintext", args)
	}
	p := r.Command(program)
	for _, arg := range args {
		p.Cmd.Args = append(p.Cmd.Args, r.localise(arg))
	}
	for name, value := range env {
		p.Cmd.Env = append(p.Cmd.Env, name+"="+r.localise(value))
	}
	return p.Start()
}

func submitAndCompare(d *harness.Dir, url, creds string) {
	d.Helper()
	playAndCompare(d, programs.Outflank(d), "submit", "--wait", "--nats", url, "--creds", creds)
}
