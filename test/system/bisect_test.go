package system

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/internal/testenv/testrepo"
	"github.com/outflank-reversi/outflank/test/internal/harness"
	"github.com/outflank-reversi/outflank/test/internal/programs"
)

// engineHistory is a repository whose first commit is tagged good. Its engine is the better the nearer the number in
// the file x is to 7, and does not build without a number.
func engineHistory(t *testing.T) (*harness.Dir, testrepo.Repo) {
	d := harness.DirWithConfig(t, "engines: [{dir: repo, command: ./engine, build: sh build.sh, files: ['!README']}]")
	repo := testrepo.New(t, d.Path("repo"))
	repo.Commit("Begin", "x", "7", "comments", "", "build.sh",
		fmt.Sprintf("while [ -e '%s' ] && grep -q seven x; do sleep 0.1; done\n", d.Path("hold"))+fmt.Sprintf("grep -q '[0-9]' x && printf '#!/bin/sh\\nexec %%s %%s\\n' '%s' $(cat x) > engine && chmod +x engine\n", programs.TuneBot(t)))
	repo.Git("tag", "good")
	return d, repo
}

var bisectArgs = []string{"bisect", "t.yaml", "--good", "good", "--bad", "HEAD", "--json"}

func TestBisectNamesTheCommitAndGoesOnAfterAnInterruption(t *testing.T) {
	harness.Parallel(t)
	d, repo := engineHistory(t)
	repo.Commit("Write a manual", "README", "a")
	repo.Commit("Add a comment", "comments", "a")
	repo.Commit("Mend the manual", "README", "b")
	broken := repo.Commit("Break the build", "x", "seven")
	repo.Commit("Mend the build", "x", "7")
	culprit := repo.Commit("Prune more", "x", "15")
	repo.Commit("Add another comment", "comments", "b")
	repo.Commit("Extend the manual", "README", "c")

	d.Write("hold", "") // keeps the broken build, and so the search, from ending
	p := d.Start(bisectArgs...)
	p.AwaitStderr("Extend the manual: weaker")
	p.Signal(os.Interrupt).Wait(130).StderrHas("run the same command to go on")
	check.NoError(t, os.Remove(d.Path("hold")))
	found := harness.DecodeStdout[report.Bisection](d.Run(0, bisectArgs...))
	skipped := slices.IndexFunc(found.Tried, func(c report.TriedCommit) bool { return c.Skipped != "" })
	if found.Commit != culprit || len(found.Candidates) != 1 || found.Confidence < 0.95 || skipped < 0 || found.Tried[skipped].Commit != broken {
		t.Fatal(check.JSON(found))
	}
	for _, listed := range harness.DecodeStdout[report.Status](d.Run(0, "status", "--json")).Tournaments {
		check.Equal(t, "the run of "+listed.Name, listed.Run, 1)
	}
	d.Run(1, "bisect", "t.yaml", "--good", "good", "--bad", "HEAD~7").StderrHas("has the same source", "not shown to be weaker")
	d.Run(1, "bisect", "t.yaml", "--good", broken, "--bad", "HEAD").StderrHas("--good", "did not build")
	d.Run(2, "bisect", "t.yaml", "--good", "HEAD", "--bad", "good").StderrHas("exchange them")
}

func TestBisectOnAClusterLooksIntoAMergedBranch(t *testing.T) {
	harness.Parallel(t)
	d, repo := engineHistory(t)
	repo.Git("checkout", "-qb", "side")
	broken := repo.Commit("Begin to prune", "x", "fifteen")
	culprit := repo.Commit("Prune more", "x", "15")
	repo.Commit("Write a manual", "README", "a")
	repo.Git("checkout", "-q", "-")
	repo.Commit("Add a comment", "comments", "a")
	repo.Git("merge", "-q", "--no-edit", "side")
	c := harness.NewCluster(d)
	args := append(bisectArgs, "--set", "sprt={model: logistic, bounds: [0, 100]}")

	// Without a worker the first step cannot end, so the interruption leaves it on the cluster.
	p := c.StartAs("admin", args...)
	p.AwaitStderr("sampling")
	_, step, _ := strings.Cut(p.Signal(os.Interrupt).Wait(130).StderrHas("The cluster still plays").Stderr.String(), "outflank cancel ")
	c.StartAs("admin", "cancel", strings.TrimSpace(step)).Wait(0)

	c.StartWorker("one", "--trust")
	p = c.StartAs("admin", args...).Wait(0).StderrHas("-100 against 0 Elo")
	if found := harness.DecodeStdout[report.Bisection](p); found.Commit != culprit || found.Merge != found.Bad || len(found.Candidates) != 2 || found.Candidates[0].Hash != broken {
		t.Error(check.JSON(found))
	}
}
