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

func (l localContainers) localise(text string) string {
	l.Helper()
	text = strings.NewReplacer(l.replacements...).Replace(text)
	if strings.Contains(text, "0.0.0.0") {
		l.Fatalf("this would listen beyond loopback: %s", text)
	}
	return text
}

func (l localContainers) start(program string, args []string, env map[string]string) *harness.Process {
	l.Helper()
	// On loopback Outflank would start without the flag, so its absence would go unnoticed.
	if program == programs.Outflank(l) && !slices.Contains(args, "--allow-plaintext") {
		l.Errorf("%v lacks --allow-plaintext", args)
	}
	p := l.Command(program)
	for _, arg := range args {
		p.Cmd.Args = append(p.Cmd.Args, l.localise(arg))
	}
	for name, value := range env {
		p.Cmd.Env = append(p.Cmd.Env, name+"="+l.localise(value))
	}
	return p.Start()
}

func submitAndCompare(d *harness.Dir, url, creds string) {
	d.Helper()
	playAndCompare(d, programs.Outflank(d), "submit", "--wait", "--nats", url, "--creds", creds)
}
