package roomsocket

import (
	"context"
	"errors"
	"time"

	"github.com/coder/websocket"
	"github.com/nats-io/nats.go"
	"golang.org/x/time/rate"

	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/api"
	"github.com/outflank-reversi/outflank/coordinator/internal/dashboard/web/reply"
)

// Limits on what one browser sends, for each second and in a burst.
const (
	textRate, textBurst   = 20, 100        // messages
	voiceRate, voiceBurst = 20_000, 40_000 // bytes
	minVoiceBytes         = 500            // a shorter voice frame counts as this long
)

// Limits on the frames that wait for one browser.
const (
	maxBacklog   = 256 // beyond this the browser is dropped
	voiceBacklog = 32  // beyond this the browser gets no voice until it catches up
)

// roomSilence is how long a room may leave heartbeats unanswered before the socket is closed.
const roomSilence = 3 * api.HeartbeatEvery

var errClosed = errors.New("the link has ended")

// pipe copies frames between one browser's socket and a room's NATS subject.
type pipe struct {
	socket      *websocket.Conn
	nats        *nats.Conn
	roomSubject string
	toBrowser   chan []byte
	ctx         context.Context
	stop        context.CancelCauseFunc
}

// enqueue takes a frame from the room. It never waits, so a stalled browser is dropped and delays nobody.
func (p *pipe) enqueue(msg *nats.Msg) {
	if len(msg.Data) == 0 || msg.Data[0] == api.FrameVoice && len(p.toBrowser) > voiceBacklog {
		return
	}
	select {
	case p.toBrowser <- msg.Data:
	default:
		p.stop(errClosed)
	}
}

func (p *pipe) write(kind websocket.MessageType, data []byte) error {
	ctx, cancel := context.WithTimeout(p.ctx, reply.StallTimeout)
	defer cancel()
	return p.socket.Write(ctx, kind, data)
}

// copyToBrowser returns when the browser has gone, or the room has ended the link or fallen silent.
func (p *pipe) copyToBrowser() {
	silence := time.NewTimer(roomSilence)
	defer silence.Stop()
	for err := error(nil); err == nil; {
		select {
		case frame := <-p.toBrowser:
			switch frame[0] {
			case api.FrameText:
				err = p.write(websocket.MessageText, frame[1:])
			case api.FrameVoice:
				err = p.write(websocket.MessageBinary, frame[1:])
			case api.FrameHeartbeat:
				silence.Reset(roomSilence)
				err = p.write(websocket.MessageText, []byte("{}"))
			default:
				return
			}
		case <-silence.C:
			return
		case <-p.ctx.Done():
			return
		}
	}
}

// sendToRoom ignores errors: while NATS is unreachable the heartbeats are lost too, which closes the socket.
func (p *pipe) sendToRoom(kind byte, data []byte) {
	_ = p.nats.Publish(p.roomSubject, append([]byte{kind}, data...))
}

// copyToRoom drops voice that comes too fast, and closes the socket if text does.
func (p *pipe) copyToRoom() error {
	texts, voice := rate.NewLimiter(textRate, textBurst), rate.NewLimiter(voiceRate, voiceBurst)
	for {
		// Cancelling a read would cut the socket before its last frames have left.
		kind, data, err := p.socket.Read(context.WithoutCancel(p.ctx))
		switch {
		case err != nil:
			return err
		case kind == websocket.MessageBinary:
			if voice.AllowN(time.Now(), max(minVoiceBytes, len(data))) {
				p.sendToRoom(api.FrameVoice, data)
			}
		case texts.Allow():
			p.sendToRoom(api.FrameText, data)
		default:
			return p.socket.Close(websocket.StatusPolicyViolation, "too many messages")
		}
	}
}

// sendHeartbeats tells the room that the browser is there, for as long as the browser answers pings and is allowed in.
func (p *pipe) sendHeartbeats(allowed func() bool) error {
	tick := time.NewTicker(api.HeartbeatEvery)
	defer tick.Stop()
	for allowed() {
		select {
		case <-tick.C:
		case <-p.ctx.Done():
			return nil
		}
		ctx, cancel := context.WithTimeout(p.ctx, 2*api.HeartbeatEvery)
		err := p.socket.Ping(ctx)
		cancel()
		if err != nil {
			return err
		}
		p.sendToRoom(api.FrameHeartbeat, nil)
	}
	return errClosed
}
