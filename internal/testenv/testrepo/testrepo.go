// Package testrepo makes git repositories for tests, with the real git and none of the user's settings.
package testrepo

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// Repo is a folder in which a test runs git.
type Repo struct {
	testing.TB
	Dir string
}

// New makes an empty repository with the branch main, in a folder that need not exist.
func New(t testing.TB, dir string) Repo {
	t.Helper()
	testenv.Program(t, "git", "git")
	check.NoError(t, os.MkdirAll(dir, 0o755))
	r := Repo{t, dir}
	r.Git("init", "--initial-branch=main")
	return r
}

// Git runs git, which must succeed, and returns its output without the space around it.
func (r Repo) Git(args ...string) string {
	r.Helper()
	settings := []string{"-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "protocol.file.allow=always", "-c", "gc.auto=0"}
	cmd := exec.Command("git", append(settings, args...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr = r.Dir, &stderr
	cmd.Env = append(cmd.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1")
	out, err := cmd.Output()
	if err != nil {
		r.Fatalf("git %s: %v\n%s", strings.Join(args, " "), err, stderr.String())
	}
	return strings.TrimSpace(string(out))
}

// Path gives the full path of a file in the checkout.
func (r Repo) Path(name string) string { return filepath.Join(r.Dir, name) }

// Write takes pairs of a name and a content. A content of "-> TARGET" makes a link, and one that starts with "#!" is executable.
func (r Repo) Write(namesAndContents ...string) {
	r.Helper()
	for i := 0; i < len(namesAndContents); i += 2 {
		path, content := r.Path(namesAndContents[i]), namesAndContents[i+1]
		check.NoError(r, os.MkdirAll(filepath.Dir(path), 0o755))
		if target, isLink := strings.CutPrefix(content, "-> "); isLink {
			check.NoError(r, os.Symlink(target, path))
		} else if strings.HasPrefix(content, "#!") {
			check.NoError(r, os.WriteFile(path, []byte(content), 0o755))
		} else {
			check.NoError(r, os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

// Commit is Write, and then commits all that has changed. It returns the commit's hash.
func (r Repo) Commit(subject string, namesAndContents ...string) string {
	r.Helper()
	r.Write(namesAndContents...)
	r.Git("add", "--all")
	r.Git("commit", "--allow-empty", "--message", subject)
	return r.Git("rev-parse", "HEAD")
}
