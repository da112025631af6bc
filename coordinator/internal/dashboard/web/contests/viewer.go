package contests

import (
	"cmp"
	"context"
	"slices"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/internal/cluster/wire"
	"github.com/outflank-reversi/outflank/internal/config/spec"
	"github.com/outflank-reversi/outflank/internal/report"
	"github.com/outflank-reversi/outflank/internal/report/explain"
)

// formerEntrant stands for an opponent who has been removed, and so has no alias any more.
const formerEntrant = "a former entrant"

// viewer is an entrant, with the names under which they know the others.
type viewer struct{ wire.ContestViewer }

func (s *Server) viewerOf(ctx context.Context, q api.Query) (*viewer, error) {
	v, err := ask[viewer](ctx, s.backend, requestOf(wire.ContestViewerOf, q))
	if err == nil && (v.Entrant == "" || len(v.Runs) == 0) {
		err = api.NotFound("there is no such link")
	}
	return &v, err
}

func (v *viewer) stages() []string {
	stages := slices.Clone(v.Runs)
	copy(stages, []string{api.StageStandings, api.StageFinal})
	return stages
}

func (v *viewer) version(number int) (wire.EntryVersion, error) {
	at := slices.IndexFunc(v.Versions, func(e wire.EntryVersion) bool { return e.Version == number })
	if at < 0 {
		return wire.EntryVersion{}, api.NotFound("you have no such version")
	}
	return v.Versions[at], nil
}

// chooseRun returns the run that has the games of a stage and a version, or "" if the version has never played.
func (v *viewer) chooseRun(stage string, number int) (string, error) {
	at := slices.Index(v.stages(), cmp.Or(stage, api.StageStandings))
	if at < 0 {
		return "", api.NotFound("the contest has no stage %.70q, or not yet; it has %s", stage, spec.ListNames(v.stages()))
	} else if at > 0 || number == 0 {
		return v.Runs[at], nil
	}
	version, err := v.version(number)
	if version.InPlay {
		return v.Runs[0], nil
	} else if err != nil || version.Run == 0 {
		return "", err
	}
	return spec.RunName(v.Runs[0], version.Run), nil
}

func (v *viewer) shown(engine string) string { return cmp.Or(v.Names[engine], formerEntrant) }

// realName reverses shown. It knows no other entrant's real name where the viewer sees aliases.
func (v *viewer) realName(shown string) (string, error) {
	if shown == "" {
		return "", nil
	}
	for engine, name := range v.Names {
		if name == shown {
			return engine, nil
		}
	}
	return "", api.NotFound("you have no opponent of that name")
}

// shownNames puts the viewer first and sorts the others, since the order of the roster would give aliases away.
func (v *viewer) shownNames(engines []string) []string {
	var others []string
	for _, engine := range engines {
		if name, known := v.Names[engine]; known && engine != v.Entrant {
			others = append(others, name)
		}
	}
	slices.Sort(others)
	return append([]string{v.shown(v.Entrant)}, others...)
}

func (v *viewer) shownLine(line api.GameLine) api.GameLine {
	line.Black, line.White = v.shown(line.Black), v.shown(line.White)
	return line
}

// shownResult returns a copy, as the explainer keeps the result. It drops the links, which lead to a tournament's pages.
func (v *viewer) shownResult(shared *explain.Result) *explain.Result {
	if shared == nil {
		return nil
	}
	r := *shared
	r.Page, r.TurningMoves = "", slices.Clone(r.TurningMoves)
	for i, m := range r.TurningMoves {
		r.TurningMoves[i].Opponent, r.TurningMoves[i].Replay = v.shown(m.Opponent), ""
	}
	r.Forfeits = slices.Clone(r.Forfeits)
	for i, f := range r.Forfeits {
		r.Forfeits[i].Cause = report.CauseForEntrant(f.Cause)
	}
	return &r
}
