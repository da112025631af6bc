package player

import "github.com/outflank-reversi/outflank/internal/game/referee"

// TakeLog returns the last lines that the player for game number i has printed beside its moves since the last call.
// It is empty unless the engine has KeepLog.
func (g *Group) TakeLog(i int) string {
	if !g.engine.KeepLog || i >= len(g.runners) {
		return ""
	}
	x := g.runners[i]
	if x.process != nil {
		x.keepLog(x.process.TakeStderr())
	}
	log := x.hide(x.log)
	x.log = ""
	return log
}

// keepLog adds to what the engine has printed in this game, which may be with several processes.
func (x *runner) keepLog(lines string) {
	if !x.engine.KeepLog || lines == "" {
		return
	} else if x.log != "" {
		lines = x.log + "\n" + lines
	}
	x.log = lines[max(0, len(lines)-referee.MaxEvidence):]
}
