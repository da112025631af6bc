package deploy

import (
	"encoding/json"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// Without a container engine, this runs the Dockerfile's build command on what
// .dockerignore lets through, and its entry point in an otherwise empty root.
func TestTheImageNeedsNeitherRootNorOtherFiles(t *testing.T) {
	harness.Parallel(t)
	testenv.Linux(t)
	bwrap, d := testenv.Program(t, "bwrap", "bubblewrap"), newDeployDir(t)
	for line := range strings.Lines(readRepo(t, ".dockerignore")) {
		if name, ok := strings.CutPrefix(strings.TrimSpace(line), "!"); ok {
			runTool(d, "cp", "-R", inRepo(t, name), name)
		}
	}
	dockerfile := strings.ReplaceAll(readRepo(t, "Dockerfile"), "\\\n", "")
	// The last match is that of the default image.
	instruction := func(pattern string) string {
		matches := regexp.MustCompile("(?m)^"+pattern+"$").FindAllStringSubmatch(dockerfile, -1)
		if matches == nil {
			t.Fatalf("no line of the Dockerfile matches %s", pattern)
		}
		return matches[len(matches)-1][1]
	}
	check.Contains(t, readRepo(t, "go.mod"), "\ngo "+instruction(`FROM .*golang:(\S+) AS build`))
	d.Env = append(d.Env, "TARGETOS=linux", "TARGETARCH="+runtime.GOARCH, "VERSION=v1.2.3")
	runBuild(d, "sh", "-c", instruction(`RUN (.* go build .*)`))
	runTool(d, "cp", "-R", "state/.", "image")

	var entry []string
	check.NoError(t, json.Unmarshal([]byte(instruction(`ENTRYPOINT (.*)`)), &entry))
	home := instruction(`WORKDIR (/\w+)`)
	container := append([]string{
		"--unshare-user", "--uid", instruction(`USER ([1-9]\d*):\d+`), "--die-with-parent",
		"--bind", d.Path("image"), "/", "--dev", "/dev", "--bind", d.Root, home, "--chdir", home,
	}, entry...)
	check.Equal(t, "the version", runTool(d, bwrap, append(container, "--version")...), "outflank v1.2.3\n")
	playAndCompare(d, bwrap, append(container, "run")...)
}
