package gamefile

import (
	"encoding/csv"
	"strconv"

	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
)

func writeTable(separator rune) func(*fileWriter, Source) error {
	return func(w *fileWriter, games Source) error {
		out := csv.NewWriter(w.out)
		out.Comma = separator
		row := append([]string(nil), columnNames[:]...)
		for _, e := range extraFields {
			row = append(row, e.key)
		}
		if err := out.Write(row); err != nil {
			return err
		}
		err := games(func(g *Game) error {
			fillRow(row, g)
			w.noteOmittedAnnotations("a table", g)
			return out.Write(row)
		})
		out.Flush()
		if err != nil {
			return err
		}
		return out.Error()
	}
}

func fillRow(row []string, g *Game) {
	clear(row)
	row[black], row[white], row[termination], row[pair] = g.Black, g.White, g.Termination, g.Pair
	row[rules], row[moves], row[event], row[date] = string(g.Rules), record.FormatTranscript(g.Moves), g.Event, g.Date
	if g.Start != g.Rules.Start() {
		row[start] = g.Start.String()
	}
	for i, e := range extraFields {
		row[int(columnCount)+i] = e.get(g)
	}
	for i, cell := range row {
		row[i] = textfile.GuardCell(cell)
	}
	if g.HasResult {
		row[result] = [...]string{"0", "0.5", "1"}[g.Halves()]
	}
	if g.HasMargin {
		row[margin] = strconv.Itoa(g.Margin)
	}
}
