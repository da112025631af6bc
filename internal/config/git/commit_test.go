package git

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/testrepo"
)

func open(t *testing.T, dir string) *Repo {
	t.Helper()
	r, err := Open(dir)
	check.NoError(t, err)
	return r
}

// history has the commits one, two, merge and last on main. The merge brings in side, and draft is on a branch.
func history(t *testing.T) testrepo.Repo {
	repo := testrepo.New(t, t.TempDir())
	repo.Commit("one", "a", "1")
	repo.Git("tag", "--annotate", "v1", "--message", "a tag")
	repo.Git("checkout", "-b", "feature")
	repo.Commit("side", "b", "1")
	repo.Git("checkout", "main")
	repo.Commit("two", "a", "2")
	repo.Git("merge", "--no-ff", "feature", "--message", "merge")
	repo.Commit("last\x1b[31m\n\nwith a body")
	repo.Git("checkout", "-b", "draft")
	repo.Commit("draft " + strings.Repeat("é", 300))
	return repo
}

func TestRefsNameCommits(t *testing.T) {
	t.Parallel()
	repo := history(t)
	r := open(t, repo.Dir)
	for ref, want := range map[string]string{
		"v1": "one true", "feature": "side false", "main": "last [31m true", "HEAD~2": "merge true", ":/two": "two true",
		"draft": "draft " + strings.Repeat("é", 193) + "… false", repo.Git("rev-parse", "--short", "main~2"): "two true",
	} {
		c, err := r.Commit(ref)
		check.NoError(t, err)
		check.Equal(t, ref, fmt.Sprint(c.Subject, " ", c.OnMain), want)
		check.Equal(t, "the date of "+ref, fmt.Sprint(c.Date.Unix()), repo.Git("log", "-1", "--format=%ct", c.Hash))
	}
	for ref, want := range map[string]string{
		"--all": "cannot name a commit", "^main": "cannot name a commit", "a\nb": "cannot name a commit", "master": `did you mean "main"`,
		"main:a": "has no commit", "v1..main": "has no commit", "$(false)": "has no commit",
	} {
		_, err := r.Commit(ref)
		check.Contains(t, fmt.Sprint(err), want)
	}
}

func TestBetweenFollowsFirstParents(t *testing.T) {
	t.Parallel()
	r := open(t, history(t).Dir)
	for refs, want := range map[[2]string]string{
		{"v1", "main~1"}: "two merge ", {"feature", "main~1"}: "two merge ",
		{"main", "v1"}: "not an ancestor", {"main", "draft~1"}: "the same commit", {"nothing", "main"}: "has no commit",
	} {
		commits, err := r.Between(refs[0], refs[1])
		got := ""
		for _, c := range commits {
			got += c.Subject + " "
		}
		if got != want && (err == nil || !strings.Contains(err.Error(), want)) {
			t.Errorf("%v gave %q and %v, want %q", refs, got, err, want)
		}
	}
}

func TestAShallowCloneOfAnotherBranch(t *testing.T) {
	t.Parallel()
	repo, clone := history(t), t.TempDir()
	repo.Git("clone", "--depth=1", "--no-single-branch", "file://"+repo.Dir, clone)
	r := open(t, clone)
	check.Equal(t, "the main branch, which is origin's HEAD", r.MainBranch(), "draft")
	for ref, want := range map[string]string{"main": `did you mean "origin/main"`, "HEAD~3": "git fetch --unshallow"} {
		_, err := r.Commit(ref)
		check.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAFolderOutsideARepository(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("GIT_DIR", testrepo.New(t, t.TempDir()).Path(".git")) // as in a hook
	for range 2 {
		if _, err := Open(dir); !errors.Is(err, ErrNoRepository) {
			t.Errorf("got %v", err)
		}
		t.Setenv("PATH", "") // a plain folder needs no git
	}
}
