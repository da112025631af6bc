package deploy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

const workflowFile = "deploy/github/strength.yml"

// workflowScripts returns the workflow's run steps, in order.
func workflowScripts(t testing.TB) (scripts []string) {
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	check.NoError(t, yaml.Unmarshal([]byte(readRepo(t, workflowFile)), &workflow))
	for _, step := range workflow.Jobs["test"].Steps {
		if step.Run != "" {
			scripts = append(scripts, step.Run)
		}
	}
	return scripts
}

func TestActionlintAcceptsTheWorkflow(t *testing.T) {
	harness.Parallel(t)
	actionlint, d := condaProgram(t, "actionlint", "actionlint"), newDeployDir(t)
	runTool(d, actionlint, inRepo(t, workflowFile))
	for _, script := range workflowScripts(t) {
		check.Equal(t, "an expression in "+script, strings.Contains(script, "${{"), false)
	}
}

// pullRequestRepository has a branch main, whose engine gets its strength from a submodule. Each pull request removes
// that submodule, and so leaves the base needing one that a checkout does not fetch.
const pullRequestRepository = `
git init -q -b main strength
(cd strength; echo positional >builtin; git add .; git commit -qm Search)
git init -q -b main origin
cd origin
git submodule -q add ../strength strength
printf 'engine:\n\techo "#!/bin/sh" >$@; echo "exec outflank engine serve $$(cat strength/builtin)" >>$@; chmod +x $@\n' >Makefile
sed 's/-10, 0/-100, 0/' "$CONFIG" >pull-request.yaml
git add .; git commit -qm 'The base'
git checkout -qb change
git rm -q strength; mkdir strength; echo "$1" >strength/builtin
git add .; git commit -qm 'Bring the strength in'
git checkout -q --detach main
git merge -q --no-ff change -m 'Merge the pull request'
git branch merged
git clone -q --recurse-submodules --branch merged "$PWD" ../workspace
git -C ../workspace checkout -q --detach
`

func TestTheWorkflowJudgesAPullRequestAgainstItsBase(t *testing.T) {
	t.Parallel()
	for builtin, want := range map[string]struct {
		status  int
		verdict string
	}{"positional": {0, "H1"}, "random": {1, "H0"}} {
		t.Run(builtin, func(t *testing.T) {
			harness.Parallel(t)
			testenv.Linux(t)
			testenv.Program(t, "git", "git")
			testenv.Program(t, "make", "make")
			d := newDeployDir(t)
			d.Write("gitconfig", "[user]\nname = A\nemail = a@example.com\n[protocol \"file\"]\nallow = always\n")
			d.Env = append(d.Env, "GIT_CONFIG_GLOBAL="+d.Path("gitconfig"), "CONFIG="+inRepo(t, "deploy/github/pull-request.yaml"),
				"PATH="+filepath.Dir(programs.Outflank(t))+":"+os.Getenv("PATH"), "RUNNER_TEMP="+d.Root, "GITHUB_STEP_SUMMARY="+d.Path("step_summary"))
			runTool(d, "bash", "-ec", pullRequestRepository, "bash", builtin)
			step := func(script string) *harness.Process {
				d.Write("step_summary", "")
				return d.Command("bash", "-ec", "cd workspace\n"+script).Start()
			}
			scripts := workflowScripts(t)
			fetch, install, play := scripts[0], scripts[1], scripts[2]
			check.Contains(t, install, "go install "+strings.Fields(readRepo(t, "go.mod"))[1]+"@")
			step(fetch).Wait(0)
			step(play).Wait(want.status)
			summary := d.Read("step_summary")
			check.Contains(t, summary, want.verdict+" is accepted", "Merge the pull request", "The base")
			check.Contains(t, d.Read("report.html"), "<html")

			step(play).Wait(want.status).StderrHas("already stored")
			check.Contains(t, d.Read("step_summary"), want.verdict+" is accepted")
		})
	}
}
