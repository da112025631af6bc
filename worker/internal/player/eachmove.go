package player

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"os"
	"strings"
	"time"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/internal/game/referee"
	"github.com/outflank-reversi/outflank/internal/protocol"
	"github.com/outflank-reversi/outflank/internal/protocol/dialect"
	"github.com/outflank-reversi/outflank/worker/internal/process"
)

// lingerTime is how long a bot gets for what follows its last answer.
const lingerTime = time.Second

// eachMove plays a dialect that has a process for each move.
type eachMove struct {
	*external
	// forms are those that the bot may speak. Its first answer leaves only one.
	forms []*dialect.Script
	// runs is set once the bot is known to be able to start.
	runs bool
	// stays is set once the bot has asked to keep running. Its stdin is then left open.
	stays bool
	// known counts the game's moves up to and including the last of a process that was kept running.
	known     int
	turnFiles turnFiles
	out       []byte
}

func newEachMove(x *external) *eachMove {
	m := &eachMove{external: x}
	for i := range x.engine.Dialect {
		m.forms = append(m.forms, x.engine.Dialect[i].Compile())
	}
	return m
}

// NewGame starts no process. The bot's files are restored only now, so that what it writes lasts for a game.
func (m *eachMove) NewGame(ctx context.Context, g *GameSetup) error {
	m.game, m.clock, m.extras = *g, referee.NewClock(m.scaled.Limit), extras{}
	return m.retryStart(ctx, func() error {
		command, err := m.command(ctx)
		if err != nil || !m.engine.Dialect.NeedsMachine() {
			return err
		} else if m.sandbox != nil {
			return m.turnFiles.createInSandbox(m.sandbox)
		}
		// A wrapper may hide all but the engine's directory, or move that. A copy of its files is private already.
		wrapped := m.engine.Wrapper != nil
		if m.dir = command.Dir; !wrapped && m.files == nil {
			m.dir = os.TempDir()
		}
		return m.turnFiles.create(m.dir, wrapped)
	})
}

func (m *eachMove) Move(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	if m.process != nil && m.forms[0].AskToPass {
		for _, missed := range dialect.TurnsOf(p.Turn, m.game.Start, moves, m.known) {
			if m.process == nil {
				break
			} else if reply, err := m.ask(ctx, m.forms[0], missed.Position, moves[:missed.Plies]); err != nil {
				return reply, err
			}
		}
	}
	m.known = len(moves) + 1
	if m.runs && len(m.forms) == 1 {
		return m.ask(ctx, m.forms[0], p, moves)
	}
	return m.firstMove(ctx, p, moves)
}

// firstMove is Move for a bot that has never answered. It finds the bot's form, and tells a bot that cannot start
// at all from one that fails in this position.
func (m *eachMove) firstMove(ctx context.Context, p board.Position, moves []board.Square) (referee.Reply, error) {
	forms := m.forms
	reply, faults, err := m.tryForms(ctx, p, moves)
	if len(faults) < len(forms) {
		return reply, err
	} else if m.runs = m.runs || !allCrashed(faults); m.runs {
		return reply, inAllForms(faults)
	}
	// The position that any bot can play is the first, or else the one after it.
	game, clock := m.game, m.clock
	defer func() { m.game, m.clock = game, clock }()
	if game.Start.Empties() != 60 {
		m.game.Start = board.Othello.Start()
	}
	easy, easyMoves := m.game.Start, []board.Square(nil)
	if p == easy {
		easyMoves = []board.Square{board.Square(bits.TrailingZeros64(easy.Moves()))}
		easy, _ = easy.Play(easyMoves[0])
	}
	_, again, err := m.tryForms(ctx, easy, easyMoves)
	if _, isFault := errors.AsType[*referee.Fault](err); err != nil && !isFault {
		return reply, err
	} else if len(again) == len(forms) && allCrashed(again) {
		fault := inAllForms(again)
		return reply, &StartError{m.engine, errors.New(fault.Cause), fault.Evidence}
	} else if len(again) < len(forms) {
		return reply, faults[len(again)]
	}
	m.runs = true
	return reply, inAllForms(faults)
}

// tryForms asks in each form until the bot answers, and returns its faults in those that it did not answer in.
func (m *eachMove) tryForms(ctx context.Context, p board.Position, moves []board.Square) (reply referee.Reply, faults []*referee.Fault, err error) {
	for _, form := range m.forms {
		m.answered = false
		reply, err = m.ask(ctx, form, p, moves)
		if m.answered {
			m.forms, m.runs = []*dialect.Script{form}, true
		}
		fault, isFault := errors.AsType[*referee.Fault](err)
		if m.answered || !isFault || fault.Doubtful {
			return reply, faults, err
		}
		faults = append(faults, fault)
	}
	return reply, faults, nil
}

func allCrashed(faults []*referee.Fault) bool {
	for _, fault := range faults {
		if fault.Termination != referee.Crash {
			return false
		}
	}
	return true
}

// inAllForms joins a bot's faults in each of its forms, since nothing shows which form it was written for.
func inAllForms(faults []*referee.Fault) *referee.Fault {
	all := *faults[0]
	for _, fault := range faults[1:] {
		if fault.Cause != faults[0].Cause {
			all.Cause += "; in another form of its dialect: " + fault.Cause
		}
	}
	return &all
}

// ask gets one answer, from the process that was kept running or from a new one.
func (m *eachMove) ask(ctx context.Context, form *dialect.Script, p board.Position, moves []board.Square) (reply referee.Reply, err error) {
	turn, timed := m.game.turn(p, moves, &m.clock, m.told, m.options.Rules), m.scaled.Limit.Timed()
	// extra is time that is not charged to the bot.
	var extra time.Duration
	if m.process != nil {
		m.process.Allow(ctx, min(m.clock.Allowance(), m.watchdog.limit), timed)
		m.out = form.AppendAskAgain(m.out[:0], &turn)
		err = m.process.Send(m.out)
	} else if err = m.retryStart(ctx, func() (err error) { extra, err = m.startUp(ctx, form, &turn); return err }); err != nil {
		return reply, err
	} else if form.Anytime {
		m.process.Allow(ctx, extra, true)
		_ = m.process.AwaitOutput(m.turnFiles.answerBegun) // its time begins either way
		extra = 0
		m.process.Allow(ctx, min(turn.MoveTime, m.watchdog.limit), true)
	} else {
		m.process.Allow(ctx, min(m.clock.Allowance()+extra, m.watchdog.limit), timed)
	}
	var answer protocol.Answer
	if err == nil {
		answer, err = m.readAnswer(form, p)
	}
	reply.Move, reply.Took = answer.Move, max(1, m.process.Used())
	if err == nil {
		err = m.process.EndTurn(false)
	}
	if err != nil {
		return reply, m.explainNoAnswerFile(form, m.failMove(ctx, err, extra, 0))
	}
	if asksToStay := m.asksToStay(ctx, form); asksToStay && !m.stays {
		// Its stdin has been closed, and a new process might count on seeing its game's first turn.
		m.stays = true
		m.kill()
		return m.ask(ctx, form, p, moves)
	} else if !asksToStay {
		m.stop()
	} else {
		_ = m.endTurn() // its next move finds that it has passed a bound
	}
	m.clock.Charge(max(0, reply.Took-extra))
	return reply, nil
}

// explainNoAnswerFile adds to a fault that the bot never created its answer file. Many bots say nothing when they cannot.
func (m *eachMove) explainNoAnswerFile(form *dialect.Script, err error) error {
	if fault, ok := errors.AsType[*referee.Fault](err); ok && !m.passedBound && form.AnswersInFile() && !m.turnFiles.answerBegun() {
		fault.Cause += "; it created no answer file"
		if m.engine.Wrapper != nil {
			fault.Cause += ", for which its wrapper must let it write in {dir} (for bwrap, --bind in place of --ro-bind)"
		}
	}
	return err
}

// startUp starts a process and gives it its turn. It returns the time to allow for starting up, which is 0 once the
// process has been seen to read.
func (m *eachMove) startUp(ctx context.Context, form *dialect.Script, turn *protocol.Turn) (extra time.Duration, err error) {
	m.out = protocol.AppendLines(m.out[:0], m.scaled.Values(m.game.Seed).ExpandAll(m.engine.Init)...)
	m.out = form.AppendAsk(m.out, turn)
	if err := m.turnFiles.prepare(form, m.out); err != nil {
		return 0, err
	}
	args := form.Arguments(turn, m.turnFiles.places)
	m.extras = extras{args: args, stdoutToLog: form.AnswersInFile(), skip: form.Skips, keepFiles: true}
	if m.process, err = m.launch(ctx); err != nil {
		return 0, err
	}
	m.process.Allow(ctx, m.options.Timeouts.Start, false)
	if len(args) > 0 {
		m.process.Record('>', []byte("(arguments) "+strings.Join(args, " ")))
	}
	seen := false
	if form.AsksInFile() {
		m.process.Record('>', m.out)
	} else if len(m.out) > 0 {
		if err = m.process.Send(m.out); err == nil {
			seen, err = m.process.AwaitReader()
		}
	}
	// Any other error means that the process has exited, and its output will show how.
	if errors.Is(err, process.ErrLate) || ctx.Err() != nil {
		return 0, errors.Join(err, ctx.Err())
	}
	if !m.stays {
		m.process.CloseInput()
	}
	// A wrapper may read the turn at once, and pass it on later.
	if seen && m.engine.Wrapper == nil {
		return 0, nil
	} else if m.engine.Wasm != "" && !m.runs {
		return max(form.Startup, m.options.Timeouts.Start), nil // it may have to be compiled first
	}
	return form.Startup, nil
}

// readAnswer reads the bot's first answer, or an anytime bot's last.
func (m *eachMove) readAnswer(form *dialect.Script, p board.Position) (protocol.Answer, error) {
	var answer dialect.Answer
	var skipped []byte
	found := false
	consider := func(line []byte) {
		if a, ok := form.Match(line, p); ok {
			answer, found = a, true
		} else if len(line) > 0 && len(skipped) < process.MaxLine {
			skipped = append(append(skipped, line...), ' ')
		}
	}
	var err error
	for err == nil && (!found || form.Anytime) {
		var line []byte
		if line, err = m.process.ReadLine(); err == nil || errors.Is(err, io.EOF) {
			consider(line)
		}
	}
	stopped := form.Anytime && errors.Is(err, process.ErrLate)
	if err != nil && !errors.Is(err, io.EOF) && !stopped {
		return protocol.Answer{}, err
	}
	if form.AnswersInFile() {
		written := m.turnFiles.answers()
		m.process.Record('<', written)
		for line := range bytes.Lines(written) {
			consider(bytes.TrimSpace(line))
		}
	}
	if stopped {
		m.process.Kill()
	}
	// An answer may be spread over all the lines, as indented JSON is.
	if skipped = bytes.TrimSpace(skipped); !found {
		answer, found = form.Match(skipped, p)
	}
	if found {
		m.answered = true
		return answer.Move()
	} else if len(skipped) > 0 && !stopped && m.process.Succeeded() {
		why := fmt.Sprintf("which is not like %q", form.Answer[0])
		return protocol.Answer{}, &protocol.Violation{Reply: string(skipped[max(0, len(skipped)-120):]), Why: why}
	}
	return protocol.Answer{}, err
}

// asksToStay reads on after an answer, and reports whether the bot asks to keep running.
func (m *eachMove) asksToStay(ctx context.Context, form *dialect.Script) bool {
	m.process.Allow(ctx, lingerTime, false)
	for form.KeepRunning != "" {
		if line, err := m.process.ReadLine(); form.AsksToKeepRunning(line) || err != nil {
			return form.AsksToKeepRunning(line)
		}
	}
	return false
}

func (m *eachMove) kill() {
	if m.process != nil {
		m.process.Kill()
		m.stop()
	}
}

func (m *eachMove) EndGame() {
	m.kill()
	m.turnFiles.remove()
	m.closeSandbox()
}

func (m *eachMove) Close() {
	m.EndGame()
	m.releaseFiles()
}
