package roster

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/outflank-reversi/outflank/internal/input"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// links reads a roster, and writes it with the link L for everybody.
func links(text string) (string, error) {
	r, err := Read("r.csv", strings.NewReader(text))
	if err != nil {
		return "", err
	}
	var view report.HostView
	for _, e := range r.Entrants {
		view.Entrants = append(view.Entrants, report.HostEntrant{Name: e.Name, Link: "L"})
	}
	var out strings.Builder
	err = WriteLinks(&out, r.Entrants, &view)
	return out.String(), err
}

func TestRostersReadAlikeHoweverTheyWereSaved(t *testing.T) {
	const clean = "id,name\n007,\"Lee, Ann\"\n8,Zoë\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("id\tname\r\n007\tLee, Ann\r\n8\tZoë\r\n")
	for kind, text := range map[string]string{
		"clean":          clean,
		"BOM and CRLF":   "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":         utf16,
		"Windows-1252":   "id;Name\n007;Lee, Ann\n8;Zo\xeb",
		"sep=":           "sep=:\nid:NAME\n007:Lee, Ann\n8:Zoë\n",
		"title and gaps": "Othello, autumn,\n,,\nid, Full name ,\n\n007,\" Lee,  Ann\",\n,,\n8,Zo\u200ce\u0308\u200b,\nTotal,2,\n",
		"joined":         "id,name\n=\"007\",\"Lee,\nAnn\"\n\ufeffid,name\n8,Zoë\n",
		"its own links":  "name,link,id\n\"Lee, Ann\",old,007\nZoë,old,8\n",
	} {
		got, err := links(text)
		check.NoError(t, err)
		check.Equal(t, kind, got, "name,link,id\n\"Lee, Ann\",L,007\nZoë,L,8\n")
	}
}

func TestCellsKeepTheirColumnsAndStayText(t *testing.T) {
	for text, want := range map[string]string{
		"name\nLee, Ann\n":                       "name,link\n\"Lee, Ann\",L\n",
		"name,=x\n=1+1,@y\n'-2\n":                "name,link,'=x\n'=1+1,L,'@y\n'-2,L,\n",
		"name,,a,a\nann,,1,2\nbo,x,3\n":          "name,link,a,a,column 2\nann,L,1,2,\nbo,L,3,,x\n",
		"\"student\nnumber\",name\n1,ann\n":      "name,link,student number\nann,L,1\n",
		"Student name,Name,team\nAnn Lee,ann,\n": "name,link,Student name,team\nann,L,Ann Lee,\n",
	} {
		got, err := links(text)
		check.NoError(t, err)
		check.Equal(t, text, got, want)
	}
}

func TestMistakesAreNamedWithTheirLines(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "r.csv is empty",
		"name\nO'Neil\nＯ’neil\n":              "is on line 2 too",
		"name\n\n":                            "r.csv:1: no name follows",
		"\nfirst,last\nAnn,Lee\n":             `r.csv:2: no column is headed "name" in "first,last"`,
		"name,Name\na,b\n":                    "r.csv:1: two columns",
		"name,n\nAnn,\"a\nb\"\nBo\nann\n":     `r.csv:5: "ann" is on line 2 too`,
		"name,id\n,7\nLee, Ann,8\n":           "r.csv:2: the name is empty; fill it in, or remove the row\nr.csv:3: the row has 3 cells",
		"name\nann,ann@example.org\n":         "r.csv:2: the row has 2 cells",
		"name\n\"ann\nbo\n":                   "r.csv:2: a quote is not closed",
		"name\na\x1bb\n":                      "U+001B",
		"name\n" + strings.Repeat("x", 65):    "65 characters",
		"name\n" + strings.Repeat("a\n", 20):  "and 9 more",
		"PK\x03\x04\x14\x00":                  ".xlsx",
		"name\n" + strings.Repeat("a", 1<<20): "limit of 1 MiB",
	} {
		_, err := links(text)
		if !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add("sep=;\nid;name\n1;\"a\nb\"\n2;=c\n")
	f.Add("name\nLee, Ann\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := links(text); err != nil && !input.IsError(err) {
			t.Fatal(err)
		}
	})
}
