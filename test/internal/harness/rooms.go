package harness

import (
	"context"
	"encoding/json"
	"fmt"
	"math/bits"
	"net/http"
	"slices"
	"strings"

	"github.com/coder/websocket"

	"github.com/outflank-reversi/outflank/engine/board"
	"github.com/outflank-reversi/outflank/engine/record"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// RoomGame is a room's current game. It repeats the promised JSON names, so that renaming one in the
// product fails the tests.
type RoomGame struct {
	ID, Start, Moves, Waiting, Ended string
	Tie                              struct{ Settled bool }
	Rated                            bool
	Seats                            []struct {
		ID, Name string
		Free     bool
	}
}

// Position gives the position in which the next move is made, after any forced pass.
func (t RoomGame) Position() board.Position {
	start, _ := record.ParsePosition(t.Start)
	_, p, _ := record.ParseTranscript(start, t.Moves)
	if p.Moves() == 0 {
		return p.Pass()
	}
	return p
}

// FirstLegal names the first legal move of a position.
func FirstLegal(p board.Position) string {
	return board.Square(bits.TrailingZeros64(p.Moves())).String()
}

// RoomClient is a person in a room, without a browser. Its fields hold what the server last sent.
type RoomClient struct {
	Dashboard `json:"-"`
	Socket    *websocket.Conn
	Voice     [][]byte

	You     struct{ ID, Name string }
	Bots    []string
	Table   RoomGame
	People  []struct{ ID, Name string }
	Problem string `json:"error"`
	Refused string
}

// AsGuest is the JSON with which a guest opens or joins a room.
func AsGuest(name string) string {
	return fmt.Sprintf(`{"name": %q, "secret": "the secret of %[1]s, a guest"}`, name)
}

// Post sends JSON to a path below /api/v1, with a member's token or "", and expects a status.
func (s Dashboard) Post(status int, path, body, member string) string {
	s.Helper()
	reply, _ := s.Expect(status, http.MethodPost, "/api/v1"+path, body, "X-Outflank-Member", member)
	return reply
}

// Field gives one field of a JSON object, as text.
func (s Dashboard) Field(reply, name string) string {
	var fields map[string]any
	check.NoError(s, json.Unmarshal([]byte(reply), &fields))
	return fmt.Sprint(fields[name])
}

// SignUp makes a member, and gives the member's token.
func (s Dashboard) SignUp(name string) (token string) {
	s.Helper()
	return s.Field(s.Post(http.StatusOK, "/members", fmt.Sprintf(`{"name": %q, "password": "correct horse"}`, name), ""), "token")
}

// OpenRoom opens a room, and gives its ID.
func (s Dashboard) OpenRoom(body, member string) string {
	s.Helper()
	return s.Field(s.Post(http.StatusOK, "/rooms", body, member), "id")
}

// OpenReversiRoom has a guest open a room with Reversi's rules, and gives its ID.
func (s Dashboard) OpenReversiRoom(guest string) string {
	s.Helper()
	return s.OpenRoom(strings.Replace(AsGuest(guest), "{", `{"rules": "reversi", `, 1), "")
}

// AsMember is the JSON with which a member joins a room.
func AsMember(token string) string { return fmt.Sprintf(`{"member": %q}`, token) }

// JoinRoom connects to a room, and waits to be let in or refused.
func (s Dashboard) JoinRoom(room, hello string) *RoomClient {
	s.Helper()
	socket, _, err := websocket.Dial(s.Context(), s.URL+"/api/v1/rooms/"+room+"/socket", nil) //nolint:bodyclose // the socket owns the body
	check.NoError(s, err)
	s.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(1 << 20)
	v := &RoomClient{Dashboard: s, Socket: socket}
	v.Send("%s", hello)
	v.ReadUntil(func() bool { return v.You.ID != "" || v.Problem != "" })
	return v
}

// Send formats a message, and sends it to the room.
func (v *RoomClient) Send(format string, args ...any) {
	v.Helper()
	check.NoError(v, v.Socket.Write(v.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

// ReadUntil reads the room's messages into the client's fields until a condition holds.
func (v *RoomClient) ReadUntil(holds func() bool) {
	v.Helper()
	ctx, cancel := context.WithTimeout(v.Context(), check.Timeout)
	defer cancel()
	for !holds() {
		kind, data, err := v.Socket.Read(ctx)
		if err != nil {
			v.Fatalf("%s: %v; it has %s", v.You.Name, err, check.JSON(v))
		} else if kind == websocket.MessageBinary {
			v.Voice = append(v.Voice, data)
			continue
		} else if strings.Contains(string(data), `"table":`) {
			v.Table = RoomGame{}
		}
		check.NoError(v, json.Unmarshal(data, v))
	}
}

// StopListening discards the room's messages from now on. A client that does not read answers no pings, and is soon hung up on.
func (v *RoomClient) StopListening() *RoomClient {
	go func() {
		for {
			if _, _, err := v.Socket.Read(v.Context()); err != nil {
				return
			}
		}
	}()
	return v
}

// ExpectRefusal sends an action, and expects an error that contains want.
func (v *RoomClient) ExpectRefusal(action, want string) {
	v.Helper()
	v.Problem = ""
	v.Send("%s", action)
	v.ReadUntil(func() bool { return v.Problem != "" })
	check.Contains(v, v.Problem, want)
}

// ToMove reports whether it is this person's turn.
func (v *RoomClient) ToMove() bool {
	return v.Table.Ended == "" && len(v.Table.Seats) > 0 && v.Table.Seats[v.Table.Position().Turn].ID == v.You.ID
}

// Move plays the first legal move, and waits until the room shows it.
func (v *RoomClient) Move() {
	v.Helper()
	plies := len(v.Table.Moves) / 2
	v.Send(`{"type": "move", "square": %q, "ply": %d}`, FirstLegal(v.Table.Position()), plies)
	v.ReadUntil(func() bool { return len(v.Table.Moves)/2 > plies })
}

// PlayUpTo has people play each other until the game has so many moves, or ends.
func PlayUpTo(plies int, players ...*RoomClient) {
	for last := players[0]; ; last.Move() {
		for _, v := range players {
			v.ReadUntil(func() bool { return len(v.Table.Seats) > 0 && v.Table.Moves == last.Table.Moves })
		}
		if last.Table.Ended != "" || len(last.Table.Moves) >= 2*plies {
			return
		}
		last = players[slices.IndexFunc(players, (*RoomClient).ToMove)]
	}
}

// Ladder gives the members on the ladder from the top, without the bots.
func (s Dashboard) Ladder() (names []string) {
	for _, rung := range Fetch[Page[struct{ Name string }]](s, "/ladder").Items {
		if !strings.HasPrefix(rung.Name, "Level") {
			names = append(names, rung.Name)
		}
	}
	return names
}
