package command

import (
	"context"
	"encoding/json"
	"errors"
	"regexp"
	"strings"
	"testing"
)

func runBench(ctx context.Context, args ...string) (string, error) {
	cmd := benchmark{perftDepth: 6, positions: 3, midgameDepth: 3, endgameEmpties: 10}.command()
	stdout, _, err := execute(ctx, cmd, args)
	return stdout, err
}

func TestBenchCountsTheSameNodesEachTime(t *testing.T) {
	table, err := runBench(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	rows := regexp.MustCompile(`(?m)^(perft|midgame|endgame) .* ([1-9]\d+) +[\d.]+ +[\d.]+$`).FindAllStringSubmatch(table, -1)
	if len(rows) != 3 || rows[0][2] != "8200" {
		t.Fatalf("the table is\n%s", table)
	}
	lines, err := runBench(t.Context(), "--json")
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(strings.NewReader(lines))
	for _, row := range rows {
		var s struct {
			Name      string
			Nodes     json.Number
			PerSecond int64 `json:"nodes_per_second"`
		}
		if err := decoder.Decode(&s); err != nil || s.Name != row[1] || s.Nodes.String() != row[2] || s.PerSecond <= 0 {
			t.Errorf("got %+v and %v, but the table has %q", s, err, row[0])
		}
	}
}

func TestInterruptedBenchPrintsNoFigures(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if out, err := runBench(ctx); out != "" || !errors.Is(err, context.Canceled) {
		t.Errorf("got %q and %v", out, err)
	}
}
