package roster

import (
	"encoding/csv"
	"fmt"
	"io"
	"slices"

	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/input/textfile"
	"github.com/outflank-reversi/outflank/internal/report"
)

const linkHeading = "link"

// Find returns the entrant of a name, in any case, or nil.
func Find(view *report.HostView, name string) *report.HostEntrant {
	name = TidyName(name)
	at := slices.IndexFunc(view.Entrants, func(e report.HostEntrant) bool { return e.Name == name })
	if at < 0 {
		at = slices.IndexFunc(view.Entrants, func(e report.HostEntrant) bool { return NameKey(e.Name) == NameKey(name) })
	}
	if at < 0 {
		return nil
	}
	return &view.Entrants[at]
}

// WriteLinks writes CSV with each entrant's name and link, and then their other columns, such as an address to mail
// it to. Without entrants, it writes all who are in the view.
func WriteLinks(w io.Writer, entrants []wire.Invitee, view *report.HostView) error {
	if entrants == nil {
		for _, e := range view.Entrants {
			entrants = append(entrants, wire.Invitee{Name: e.Name})
		}
	}
	headings := otherHeadings(entrants)
	rows := [][]string{append([]string{"name", linkHeading}, headings...)}
	for _, entrant := range entrants {
		found := Find(view, entrant.Name)
		if found == nil {
			return fmt.Errorf("%q is not among the contest's entrants", entrant.Name)
		}
		row, values := []string{found.Name, found.Link}, map[string][]string{}
		for _, c := range entrant.Columns {
			values[c.Heading] = append(values[c.Heading], c.Value)
		}
		for _, heading := range headings {
			left := append(values[heading], "")
			row, values[heading] = append(row, left[0]), left[1:]
		}
		rows = append(rows, row)
	}
	for _, row := range rows {
		for i := range row {
			row[i] = textfile.GuardCell(row[i])
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// otherHeadings lists the entrants' columns. A heading that two columns of a row share is listed twice.
func otherHeadings(entrants []wire.Invitee) (headings []string) {
	listed := map[string]int{}
	for _, entrant := range entrants {
		seen := map[string]int{}
		for _, c := range entrant.Columns {
			seen[c.Heading]++
			if seen[c.Heading] > listed[c.Heading] {
				listed[c.Heading]++
				headings = append(headings, c.Heading)
			}
		}
	}
	return headings
}
