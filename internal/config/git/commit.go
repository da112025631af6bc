package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/outflank-reversi/outflank/internal/config/spec"
)

// maxSubject bounds a commit's subject, in characters.
const maxSubject = 200

// Commit returns the commit that ref names. Its error says what to do about a ref that names none.
func (r *Repo) Commit(ref string) (spec.Commit, error) {
	hash, err := r.resolve(ref)
	if err != nil {
		return spec.Commit{}, err
	}
	commits, err := r.log("-1", hash)
	if err != nil {
		return spec.Commit{}, err
	}
	commits[0].Ref = ref
	return commits[0], nil
}

// Between lists the commits after good up to and including bad, the oldest first. It follows first parents, so a
// merged branch counts as its merge commit. It fails unless good is an ancestor of bad, and another commit.
func (r *Repo) Between(good, bad string) ([]spec.Commit, error) {
	from, err := r.resolve(good)
	if err != nil {
		return nil, err
	}
	to, err := r.resolve(bad)
	if err != nil {
		return nil, err
	} else if from == to {
		return nil, fmt.Errorf("%.100q and %.100q are the same commit", good, bad)
	} else if _, err := r.run("merge-base", "--is-ancestor", from, to); err != nil {
		return nil, fmt.Errorf("%.100q is not an ancestor of %.100q%s", good, bad, r.shallowAdvice())
	}
	return r.log("--first-parent", "--reverse", to, "^"+from)
}

// resolve returns the full hash of the commit that ref names.
func (r *Repo) resolve(ref string) (string, error) {
	if ref == "" || strings.HasPrefix(ref, "-") || strings.HasPrefix(ref, "^") || strings.ContainsFunc(ref, unicode.IsControl) {
		return "", fmt.Errorf("%.100q cannot name a commit; write a branch, a tag or a hash", ref)
	}
	if hash := r.lookUp(ref); hash != "" {
		return hash, nil
	}
	advice := cmp.Or(r.shallowAdvice(), `; check the spelling, or run "git fetch"`)
	if r.lookUp("origin/"+ref) != "" {
		advice = fmt.Sprintf("; did you mean %q?", "origin/"+ref)
	} else if main := r.MainBranch(); main != "" && (ref == "main" || ref == "master") {
		advice = fmt.Sprintf("; did you mean %q?", main)
	}
	return "", fmt.Errorf("the repository %s has no commit %.100q%s", cmp.Or(r.top, r.gitDir), ref, advice)
}

// lookUp returns "" if ref names no commit.
func (r *Repo) lookUp(ref string) string {
	const peel = "^{commit}"
	if strings.HasPrefix(ref, ":/") { // a search of messages, which would take in the suffix
		found, _ := r.run("rev-parse", "--verify", "--quiet", ref)
		ref = strings.TrimSpace(found)
	}
	hash, err := r.run("rev-parse", "--verify", "--quiet", ref+peel)
	if err != nil {
		return ""
	}
	return strings.TrimSpace(hash)
}

func (r *Repo) shallowAdvice() string {
	if exists(filepath.Join(r.commonDir, "shallow")) {
		return `; the clone is shallow, so run "git fetch --unshallow", or in GitHub Actions check out with fetch-depth: 0`
	}
	return ""
}

// log describes the commits that rev-list finds with the arguments, of which there must be some.
func (r *Repo) log(args ...string) ([]spec.Commit, error) {
	out, err := r.run(slices.Concat([]string{"rev-list", "--encoding=UTF-8", "--format=%x00%H %ct %s"}, args, []string{"--"})...)
	if err != nil {
		return nil, err
	}
	var commits []spec.Commit
	for _, record := range strings.Split(out, "\x00")[1:] {
		line, _, _ := strings.Cut(record, "\n")
		hash, rest, _ := strings.Cut(line, " ")
		date, subject, _ := strings.Cut(rest, " ")
		seconds, _ := strconv.ParseInt(date, 10, 36) // a date that is missing or absurd is held to what JSON can write
		commits = append(commits, spec.Commit{Hash: hash, Subject: tidySubject(subject), Date: time.Unix(seconds, 0).UTC()})
	}
	if len(commits) == 0 {
		return nil, fmt.Errorf("git rev-list answered %.200q", out)
	}
	r.markMain(commits)
	return commits, nil
}

func tidySubject(subject string) string {
	runes := []rune(strings.Map(func(c rune) rune {
		if unicode.IsControl(c) {
			return ' '
		}
		return c
	}, subject))
	if len(runes) > maxSubject {
		runes = append(runes[:maxSubject-1], '…')
	}
	return strings.TrimSpace(string(runes))
}

// markMain sets OnMain in commits, of which the first is the oldest. The remote's branch counts too, as the local
// one may be behind it.
func (r *Repo) markMain(commits []spec.Commit) {
	branches := r.mainBranches()
	if len(branches) == 0 {
		return
	}
	// Leaving out the oldest commit's parents keeps the walk short.
	out, _ := r.run(slices.Concat([]string{"rev-list", "--first-parent"}, branches, []string{"--not", commits[0].Hash + "^@", "--"})...)
	onMain := map[string]bool{}
	for hash := range strings.FieldsSeq(out) {
		onMain[hash] = true
	}
	for i := range commits {
		commits[i].OnMain = onMain[commits[i].Hash]
	}
}

const localBranches, originBranches = "refs/heads/", "refs/remotes/origin/"

// MainBranch returns a ref for the main branch, such as "main" or "origin/master", or "" if there is none.
func (r *Repo) MainBranch() string {
	branches := r.mainBranches()
	if len(branches) == 0 {
		return ""
	}
	return strings.TrimPrefix(strings.TrimPrefix(branches[0], localBranches), "refs/remotes/")
}

// mainBranches returns the full names of the local main branch and of origin's, as far as they exist. The main
// branch is the one that origin's HEAD names, or else one with a usual name, or else the only one.
func (r *Repo) mainBranches() (found []string) {
	out, _ := r.run("for-each-ref", "--format=%(refname) %(symref)", localBranches, originBranches)
	targets := map[string]string{}
	var local []string
	for line := range strings.Lines(out) {
		ref, target, _ := strings.Cut(strings.TrimSpace(line), " ")
		targets[ref] = target
		if name, ok := strings.CutPrefix(ref, localBranches); ok {
			local = append(local, name)
		}
	}
	names := []string{strings.TrimPrefix(targets[originBranches+"HEAD"], originBranches), "main", "master", "trunk"}
	if len(local) == 1 {
		names = append(names, local[0])
	}
	for _, name := range names {
		for _, ref := range []string{localBranches + name, originBranches + name} {
			if _, ok := targets[ref]; ok {
				found = append(found, ref)
			}
		}
		if found != nil {
			break
		}
	}
	return found
}
