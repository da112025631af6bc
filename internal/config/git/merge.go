package git

import (
	"sort"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// Descends reports whether a commit has another among its ancestors, or is that one. Both are given by their hashes.
func (r *Repo) Descends(commit, ancestor string) bool {
	_, err := r.run("merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// Since is Between for hashes, without the commits from before good was merged, if it was made on a branch.
func (r *Repo) Since(good, bad string) ([]spec.Commit, error) {
	commits, err := r.Between(good, bad)
	if err != nil {
		return nil, err
	}
	return commits[sort.Search(len(commits)-1, func(i int) bool { return r.Descends(commits[i].Hash, good) }):], nil
}

// Merged lists the commits that a merge has brought into the line that leads from good to it, the oldest first, and
// the commit that they start from. It returns none for a commit that is no merge of two related lines.
func (r *Repo) Merged(merge, good string) (start spec.Commit, commits []spec.Commit) {
	line, branch := r.lookUp(merge+"^1"), r.lookUp(merge+"^2")
	if branch == "" || r.lookUp(merge+"^3") != "" {
		return start, nil
	} else if !r.Descends(line, good) {
		line, branch = branch, line
	}
	commits, err := r.log("--first-parent", "--reverse", branch, "^"+line)
	if err == nil {
		start, err = r.Commit(commits[0].Hash + "^1")
	}
	if err != nil {
		return start, nil
	}
	start.Ref = ""
	return start, commits
}
