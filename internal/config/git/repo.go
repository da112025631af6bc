// Package git reads commits and working trees through the user's own git program. It writes nothing to a
// repository, its index or its checkout.
package git

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoRepository is Open's error for a folder that is in no repository.
var ErrNoRepository = errors.New("is not in a git repository")

// Repo is a repository, as seen from one of its folders. It is not for use by several goroutines at once.
type Repo struct {
	// gitDir is the checkout's own, and commonDir the one that it shares with other worktrees.
	gitDir, commonDir string
	// top is the checkout's top folder. It is empty in a bare repository, and may be missing for a submodule.
	top string
	// prefix is the path from top to the folder that was opened, with slashes.
	prefix string
	// contents has the blobs that have been read, and kept counts the bytes of them that are in memory.
	contents map[blobKey]Content
	kept     int64
	// submodules has the repositories that have been opened for commits of submodules, by path and commit.
	submodules map[[2]string]*Repo
}

// Open finds the repository that the folder dir is in. The folder may be one that only other commits have.
func Open(dir string) (*Repo, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	existing := dir
	for !isDir(existing) && existing != filepath.Dir(existing) {
		existing = filepath.Dir(existing)
	}
	if existing, err = filepath.EvalSymlinks(existing); err != nil {
		return nil, err
	}
	out, err := output(gitCommand(existing, "rev-parse", "--absolute-git-dir", "--git-common-dir", "--is-inside-work-tree", "--show-cdup"))
	if errors.Is(err, errNotInstalled) && !belowDotGit(existing) || err != nil && strings.Contains(err.Error(), "not a git repository (or any") {
		return nil, fmt.Errorf("%s %w", dir, ErrNoRepository)
	} else if err != nil {
		return nil, err
	}
	lines := strings.Split(out, "\n")
	if len(lines) < 4 {
		return nil, fmt.Errorf("git rev-parse answered %.200q; is git older than 2.24?", out)
	}
	r := &Repo{gitDir: filepath.Clean(lines[0]), commonDir: fromDir(existing, lines[1])}
	if lines[2] == "true" {
		r.top = filepath.Join(existing, lines[3])
	}
	prefix, _ := filepath.Rel(cmp.Or(r.top, existing), existing) // both are absolute
	r.prefix = filepath.ToSlash(filepath.Join(prefix, missingPart(dir)))
	return r, nil
}

// missingPart returns the end of an absolute path, from its first folder that does not exist.
func missingPart(dir string) (missing string) {
	for ; !isDir(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		missing = filepath.Join(filepath.Base(dir), missing)
	}
	return missing
}

// Top returns the top folder of the checkout, or "" for a bare repository.
func (r *Repo) Top() string { return r.top }

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func belowDotGit(dir string) bool {
	return exists(filepath.Join(dir, ".git")) || dir != filepath.Dir(dir) && belowDotGit(filepath.Dir(dir))
}

func fromDir(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

// hookVariables are set while git runs a hook, and would point every command at the hook's repository.
var hookVariables = []string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}

func gitCommand(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", args...)
	cmd.Dir = dir
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(hookVariables, name)
	})
	// Without optional locks git does not refresh the index. Messages are in English because Open reads one.
	cmd.Env = append(cmd.Env, "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "LC_ALL=C")
	return cmd
}

// command prepares git to run at the top of the checkout. If there is none, the git directory stands in for it.
func (r *Repo) command(args ...string) *exec.Cmd {
	top := r.top
	if !isDir(top) {
		top = r.gitDir
	}
	return gitCommand(top, slices.Concat([]string{"--git-dir=" + r.gitDir, "--work-tree=" + top}, args)...)
}

func (r *Repo) run(args ...string) (string, error) { return output(r.command(args...)) }

// list runs a command whose records each end in a zero byte.
func (r *Repo) list(args ...string) ([]string, error) {
	out, err := r.run(args...)
	return records(out), err
}

func records(out string) []string {
	all := strings.Split(out, "\x00")
	return all[:len(all)-1]
}

var errNotInstalled = errors.New("the program git is not in PATH; install it")

func output(cmd *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	return string(out), explain(err, &stderr)
}

// explain puts git's own words in place of its exit status.
func explain(err error, stderr *bytes.Buffer) error {
	words := strings.Join(strings.Fields(strings.TrimPrefix(stderr.String(), "fatal: ")), " ")
	switch {
	case err == nil:
		return nil
	case errors.Is(err, exec.ErrNotFound):
		return errNotInstalled
	case words == "":
		return fmt.Errorf("git: %w", err)
	}
	return fmt.Errorf("git: %.500s", words)
}
