package report

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
)

// Packed is a report on its way to a command. A thousand engines have half a million
// pairings, so those that are only to be printed stay compressed until then.
type Packed struct {
	Report
	// ZippedPairings, if set, takes the place of Pairings: their JSON, one to a line, in gzip.
	ZippedPairings []byte `json:"zipped_pairings,omitempty"`
}

// ZipPairings returns pairings in the form of Packed.ZippedPairings.
func ZipPairings(pairings iter.Seq[Pairing]) ([]byte, error) {
	var zipped bytes.Buffer
	w, _ := gzip.NewWriterLevel(&zipped, gzip.BestSpeed) // fails only for a bad level
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	for p := range pairings {
		if err := encoder.Encode(&p); err != nil {
			return nil, err
		}
	}
	err := w.Close()
	return zipped.Bytes(), err
}

// ForSummary returns the Report, with its pairing if it has only one. Markdown shows no others.
func (p *Packed) ForSummary() *Report {
	r := p.Report
	if p.ZippedPairings == nil || len(r.Standings) != 2 {
		return &r
	}
	var pairing Pairing
	if unzipped, err := gzip.NewReader(bytes.NewReader(p.ZippedPairings)); err == nil && json.NewDecoder(unzipped).Decode(&pairing) == nil {
		r.Pairings = []Pairing{pairing}
	}
	return &r
}

// WriteJSON writes the Report, with all its pairings, as indented JSON.
func (p *Packed) WriteJSON(w io.Writer) error {
	r := p.Report
	if p.ZippedPairings != nil {
		r.Pairings = []Pairing{}
	}
	var rest bytes.Buffer
	encoder := json.NewEncoder(&rest)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(&r); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10) // keeps the first error for Flush
	if p.ZippedPairings != nil {
		const start = "\n  \"pairings\": [" // no string can hold this, as JSON escapes line ends
		_, _ = out.Write(rest.Next(bytes.Index(rest.Bytes(), []byte(start)) + len(start)))
		if err := writePairings(out, p.ZippedPairings); err != nil {
			return fmt.Errorf("unpacking the report's pairings: %w", err)
		}
	}
	_, _ = out.Write(rest.Bytes())
	return out.Flush()
}

// writePairings writes what goes between the brackets of a report's list of pairings.
func writePairings(out *bufio.Writer, zipped []byte) error {
	unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return err
	}
	var indented bytes.Buffer
	lines, before, end := bufio.NewScanner(unzipped), "\n    ", ""
	for ; lines.Scan(); before, end = ",\n    ", "\n  " {
		indented.Reset()
		indented.WriteString(before)
		if err := json.Indent(&indented, lines.Bytes(), "    ", "  "); err != nil {
			return errors.Join(lines.Err(), err)
		}
		_, _ = out.Write(indented.Bytes())
	}
	_, _ = out.WriteString(end)
	return lines.Err()
}
