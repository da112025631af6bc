package starters

import (
	"bufio"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"
	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/cli/internal/console"
	"github.com/outflank-reversi/outflank/internal/config/git"
	"github.com/outflank-reversi/outflank/internal/input"
)

// sourceEntry is an engine of a match between the working tree and the main branch.
type sourceEntry struct {
	Name    string `yaml:"name"`
	Git     string `yaml:"git,omitempty"`
	Dir     string `yaml:"dir,omitempty"`
	Build   string `yaml:"build,omitempty"`
	Command string `yaml:"command,omitempty"`
	Python  string `yaml:"python,omitempty"`
}

// branchMatch is the match that init offers in a repository.
type branchMatch struct {
	branch string
	// engines is the config's key of that name, with its value.
	engines string
	// advice says what the user has to fill in, if the guess lacks something.
	advice string
}

// findBranchMatch plans the match for a config in the folder dir.
func findBranchMatch(dir string) (*branchMatch, error) {
	repo, err := git.Open(dir)
	if err != nil {
		return nil, input.Errorf("%v; --git is for an engine's repository", err)
	}
	branch := repo.MainBranch()
	if branch == "" || repo.Top() == "" {
		return nil, input.Errorf("--git needs a checkout, and a branch named main or master that has a commit")
	}
	entry, found := guessEntry(dir)
	if !found {
		entry, found = guessEntry(repo.Top())
		entry.Dir = pathToTop(dir, repo.Top())
	}
	changed, base := entry, entry
	changed.Name, base.Name, base.Git = "working tree", "base", branch

	var text strings.Builder
	encoder := yaml.NewEncoder(&text)
	encoder.SetIndent(2)
	err = encoder.Encode(map[string][]sourceEntry{"engines": {changed, base}})
	return &branchMatch{branch, text.String(), adviceOn(entry, found)}, err
}

// adviceOn says which of an entry's keys only stand in for what was not found.
func adviceOn(entry sourceEntry, found bool) string {
	switch {
	case !found:
		return "No build was recognised. Before you play it, set \"build\" and \"command\" in both engines.\n"
	case path.Base(entry.Command) == defaultProgram && !strings.Contains(entry.Build, defaultProgram):
		return fmt.Sprintf("If %q does not make %s, set \"command\" in both engines before you play it.\n", entry.Build, entry.Command)
	}
	return ""
}

// pathToTop returns the way up from a folder to the top of its checkout, or "" if it is the top.
func pathToTop(dir, top string) string {
	dir, _ = filepath.Abs(dir) // git.Open has done the same
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	}
	if up, err := filepath.Rel(dir, top); err == nil && up != "." {
		return filepath.ToSlash(up)
	}
	return ""
}

func (m *branchMatch) config() string { return starter("match.yaml") + m.engines }

// asComment shows the match at the end of another config.
func (m *branchMatch) asComment() string {
	lines := slices.Collect(strings.Lines("format: match\nsprt: {bounds: [0, 5]}\n" + m.engines))
	return "\n# To test this repository's working tree against its main branch, use these keys instead, or run \"outflank init --git\":\n# " + strings.Join(lines, "# ")
}

// starterConfig returns the config for a plain init. In a repository it asks a person whether to write a match against
// the main branch. A script gets the usual config with that match in a comment, and a hint to print afterwards.
func starterConfig(cmd *cobra.Command, target string) (config, hint string) {
	config = starter("tournament.yaml")
	match, err := findBranchMatch(filepath.Dir(target))
	if err != nil {
		return config, ""
	}
	if _, err := os.Lstat(target); err == nil || target == "-" || !hasPerson(cmd) {
		hint = fmt.Sprintf("This is a git repository. For a match of the working tree against %s: outflank init --git match.yaml\n", match.branch)
		return config + match.asComment(), hint
	}
	if ask(cmd, fmt.Sprintf("This is a git repository. Write a match of the working tree against %s?", match.branch)) {
		return match.config(), match.advice
	}
	return config + match.asComment(), ""
}

// answerTimeout lets a script that was started on a terminal go on, with nobody there.
const answerTimeout = 20 * time.Second

// ask reports whether the user answers yes.
func ask(cmd *cobra.Command, question string) bool {
	fmt.Fprint(cmd.ErrOrStderr(), question+" [y/N] ")
	answers := make(chan string, 1)
	go func() {
		answer, _ := bufio.NewReader(console.Stdin(cmd)).ReadString('\n') // a failed read counts as "no"
		answers <- strings.ToLower(strings.TrimSpace(answer))
	}()
	select {
	case answer := <-answers:
		return answer == "y" || answer == "yes"
	case <-time.After(answerTimeout):
		fmt.Fprintln(cmd.ErrOrStderr())
		return false
	}
}

// hasPerson reports whether somebody can see a question and answer it. CI sets its variable even where it has a terminal.
func hasPerson(cmd *cobra.Command) bool {
	isTerminal := func(stream any) bool {
		f, ok := stream.(*os.File)
		return ok && term.IsTerminal(int(f.Fd()))
	}
	return isTerminal(cmd.InOrStdin()) && isTerminal(cmd.OutOrStdout()) && isTerminal(cmd.ErrOrStderr()) && os.Getenv("CI") == ""
}
