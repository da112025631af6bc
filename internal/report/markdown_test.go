package report

import (
	"strings"
	"testing"

	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/stats/rating"
	"github.com/outflank-reversi/outflank/internal/stats/sprt"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

func passedTest() *Report {
	test := &SPRT{Test: sprt.Test{Model: sprt.Discs, Bounds: [2]float64{0, 1}}, LLR: 3, Lower: -2.94, Upper: 2.94, Verdict: sprt.H1}
	return &Report{
		Progress: Progress{Name: "lmr", Run: 1, State: Finished, Games: 200, PlannedGames: 200, Author: "ann", Note: "reduce\nlater", Next: "long", SPRT: test},
		Format:   spec.Match,
		Standings: []Standing{
			{Rank: 1, Name: "dev", Record: Record{Games: 200, Points: 120}, Commit: &spec.Commit{Hash: "0123456789", Subject: "=a | b", Modified: true}},
			{Rank: 2, Name: "base", Record: Record{Games: 200, Points: 80}},
		},
		Pairings: []Pairing{{
			Engine: "dev", Opponent: "base", Record: Record{Wins: 115, Draws: 10, Losses: 75}, LOS: 0.9999,
			Estimate: rating.Estimate{Elo: new(70.4), Low: new(22.0), High: new(121.0)},
		}},
		Warnings: []string{"a <b> warning"},
	}
}

func TestMarkdownHasTheVerdictFirst(t *testing.T) {
	check.Equal(t, "the summary", passedTest().Markdown(), `## lmr: passed (H1)

H1 is accepted: dev takes more discs than base.

- **Result:** dev against base, +70.4 Elo (95% interval +22.0 to +121.0)
- **Likelihood of superiority:** \>99.9%
- **Played:** 200 of 200 games; 115 won, 10 drawn, 75 lost
- **Test:** 0 against 1 discs, LLR 3.00 (-2.94 to 2.94)
- **Author:** ann
- **Note:** reduce later
- **Then:** It passed, so long has been started.

| # | Engine | Games | Points | Commit |
| --: | --- | --: | --: | --- |
| 1 | dev | 200 | 120.0 | 0123456 =a \| b, with changes |
| 2 | base | 200 | 80.0 |  |

**Warning:** a \<b\> warning

`)
}

func TestUsersTextIsNotMarkdown(t *testing.T) {
	for text, want := range map[string]string{
		"![x](http://a.example)": `!\[x\](http\://a.example)`,
		"WWW.a.example":          `WWW\.a.example`,
		"`a` *b* _c_ ~d~ $e$":    "\\`a\\` \\*b\\* \\_c\\_ \\~d\\~ \\$e\\$",
		`\| &amp;`:               `\\\| \&amp;`,
		"@all, see #12":          `@&#8288;all, see \#&#8288;12`,
		"t@2 @2 a@b.example":     `t@2 @&#8288;2 a@&#8288;b.example`,
		"a\n# b\x1b":             `a \# b` + "\ufffd",
	} {
		check.Equal(t, text, escapeMarkdown(text), want)
	}
}

func TestACompilersWordsKeepTheirLines(t *testing.T) {
	p := Progress{Name: "t", Run: 1, State: Failed, Reason: Indented("dev did not build:\r\na.c:1: error: ```\n\tx = ;\x1b")}
	const indented = "dev did not build:\n    a.c:1: error: ```\n      x = ;\ufffd\n"
	r, status := Report{Progress: p}, Status{Tournaments: []Listed{{Progress: p}}}
	for got, want := range map[string]string{
		r.Markdown():  "## t: failed\n\nReason: dev did not build:\n\n``````text\na.c:1: error: ```\n  x = ;\ufffd\n``````\n",
		r.Text():      "\n" + indented,
		status.Text(): "dev did not build:\n\nNo workers.\n\nt: " + indented,
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestReportsNameCommitsAndAuthors(t *testing.T) {
	r := passedTest()
	var csv strings.Builder
	check.NoError(t, WriteStandings(&csv, r.Standings))
	for _, want := range []string{
		"Author: ann\nNote: reduce\n    later\nIt passed, so long has been started.\n", "dev     0123456 =a | b, with changes\n",
		"elo_high,commit,commit_subject,commit_modified\n", ",0123456789,'=a | b,true\n", "80,0,0,,,,,,\n",
	} {
		if got := r.Text() + csv.String(); !strings.Contains(got, want) {
			t.Errorf("%s\nlacks %q", got, want)
		}
	}
}
