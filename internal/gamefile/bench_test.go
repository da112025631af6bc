package gamefile

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"
	"time"
)

// compare reads results beside a baseline that only splits the same bytes into fields.
func compare(b *testing.B, format string, data []byte, baseline func(io.Reader)) {
	var ours, theirs time.Duration
	games := 0
	for b.Loop() {
		began := time.Now()
		_, err := Read("-", Options{Format: format, Stdin: bytes.NewReader(data), ResultsOnly: true}, func(*Game) error {
			games++
			return nil
		})
		if err != nil {
			b.Fatal(err)
		}
		between := time.Now()
		baseline(bytes.NewReader(data))
		ours, theirs = ours+between.Sub(began), theirs+time.Since(between)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(games)/ours.Seconds(), "games/s")
	b.ReportMetric(float64(games)/theirs.Seconds(), "baseline-games/s")
	b.ReportMetric(theirs.Seconds()/ours.Seconds(), "ratio")
}

func BenchmarkTableResults(b *testing.B) {
	data, rng := []byte(header), rand.New(rand.NewPCG(1, 2))
	for range 1_000_000 {
		data = fmt.Appendf(data, "engine %d,engine %d,%g\n", rng.IntN(1000), rng.IntN(1000), float64(rng.IntN(3))/2)
	}
	compare(b, "csv", data, func(in io.Reader) {
		rows := csv.NewReader(in)
		rows.ReuseRecord = true
		for _, err := rows.Read(); err == nil; {
			_, err = rows.Read()
		}
	})
}

func BenchmarkJSONLResults(b *testing.B) {
	var data bytes.Buffer
	if _, _, err := (Target{Path: "-", Stdout: &data}).Write(each(randomGames(20_000))); err != nil {
		b.Fatal(err)
	}
	compare(b, "jsonl", data.Bytes(), func(in io.Reader) {
		var g struct {
			Pair, Black, White, Termination string
			Result, Margin                  float64
		}
		for lines := bufio.NewScanner(in); lines.Scan(); {
			if err := json.Unmarshal(lines.Bytes(), &g); err != nil {
				b.Fatal(err)
			}
		}
	})
}
