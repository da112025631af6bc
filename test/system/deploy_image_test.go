package system

import (
	"encoding/json"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
)

// Without a container engine, this runs the Dockerfile's build command on what
// .dockerignore lets through, and its entry point in an otherwise empty root.
func TestTheImageNeedsNeitherRootNorOtherFiles(t *testing.T) {
	testenv.Linux(t)
	bwrap, d := testenv.Program(t, "bwrap", "bubblewrap"), deployDesk(t)
	for line := range strings.Lines(readRepo(t, ".dockerignore")) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "!"); ok {
			d.tool("cp", "-R", inRepo(t, name), name)
		}
	}
	dockerfile := strings.ReplaceAll(readRepo(t, "Dockerfile"), "\\\n", "")
	instruction := func(pattern string) string {
		match := regexp.MustCompile("(?m)^" + pattern + "$").FindStringSubmatch(dockerfile)
		if match == nil {
			t.Fatalf("no line of the Dockerfile matches %s", pattern)
		}
		return match[1]
	}
	contains(t, readRepo(t, "go.mod"), "\ngo "+instruction(`FROM .*golang:(\S+) AS build`))
	d.env = append(d.env, "TARGETOS=linux", "TARGETARCH="+runtime.GOARCH, "VERSION=v1.2.3")
	d.build("sh", "-c", instruction(`RUN (.* go build .*)`))
	d.tool("cp", "-R", "state/.", "image")

	var entry []string
	must(t, json.Unmarshal([]byte(instruction(`ENTRYPOINT (.*)`)), &entry))
	home := instruction(`WORKDIR (/\w+)`)
	container := append([]string{
		"--unshare-user", "--uid", instruction(`USER ([1-9]\d*):\d+`), "--die-with-parent",
		"--bind", d.path("image"), "/", "--dev", "/dev", "--bind", d.dir, home, "--chdir", home,
	}, entry...)
	equal(t, "the version", d.tool(bwrap, append(container, "--version")...), "outflank v1.2.3\n")
	d.playsLikeTheCheckout(bwrap, append(container, "run")...)
}
