package system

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
)

// table spells the promised names out again.
type table struct {
	ID, Start, Moves, Waiting, Ended string
	Tie                              struct{ Settled bool }
	Rated                            bool
	Seats                            []struct {
		ID, Name string
		Free     bool
	}
}

// position is after any pass.
func (t table) position() board.Position {
	start, _ := record.ParsePosition(t.Start)
	_, p, _ := record.ParseTranscript(start, t.Moves)
	if p.Moves() == 0 {
		return p.Pass()
	}
	return p
}

func firstLegal(p board.Position) string {
	return board.Square(bits.TrailingZeros64(p.Moves())).String()
}

// visitor is somebody in a room, without a browser. It has what it was last told.
type visitor struct {
	site   `json:"-"`
	socket *websocket.Conn
	voice  [][]byte

	You       struct{ ID, Name string }
	Bots      []string
	Table     table
	People    []struct{ ID, Name string }
	Complaint string `json:"error"`
	Refused   string
}

func guestNamed(name string) string {
	return fmt.Sprintf(`{"name": %q, "secret": "the secret of %[1]s, a guest"}`, name)
}

func (s site) post(status int, path, body, member string) string {
	s.Helper()
	reply, _ := s.expect(status, http.MethodPost, "/api/v1"+path, body, "X-Outflank-Member", member)
	return reply
}

func (s site) field(reply, name string) string {
	var fields map[string]any
	must(s, json.Unmarshal([]byte(reply), &fields))
	return fmt.Sprint(fields[name])
}

func (s site) signUp(name string) (token string) {
	s.Helper()
	return s.field(s.post(http.StatusOK, "/members", fmt.Sprintf(`{"name": %q, "password": "correct horse"}`, name), ""), "token")
}

func (s site) openRoom(body, member string) string {
	s.Helper()
	return s.field(s.post(http.StatusOK, "/rooms", body, member), "id")
}

func (s site) openReversi(guest string) string {
	s.Helper()
	return s.openRoom(strings.Replace(guestNamed(guest), "{", `{"rules": "reversi", `, 1), "")
}

func asMember(token string) string { return fmt.Sprintf(`{"member": %q}`, token) }

// visit waits to be let in or refused.
func (s site) visit(room, hello string) *visitor {
	s.Helper()
	socket, _, err := websocket.Dial(s.Context(), s.url+"/api/v1/rooms/"+room+"/socket", nil) //nolint:bodyclose // it is the socket's
	must(s, err)
	s.Cleanup(func() { _ = socket.CloseNow() })
	socket.SetReadLimit(1 << 20)
	v := &visitor{site: s, socket: socket}
	v.send("%s", hello)
	v.until(func() bool { return v.You.ID != "" || v.Complaint != "" })
	return v
}

func (v *visitor) send(format string, args ...any) {
	v.Helper()
	must(v, v.socket.Write(v.Context(), websocket.MessageText, fmt.Appendf(nil, format, args...)))
}

func (v *visitor) until(holds func() bool) {
	v.Helper()
	ctx, cancel := context.WithTimeout(v.Context(), patience)
	defer cancel()
	for !holds() {
		kind, data, err := v.socket.Read(ctx)
		if err != nil {
			v.Fatalf("%s: %v; it has %s", v.You.Name, err, asJSON(v))
		} else if kind == websocket.MessageBinary {
			v.voice = append(v.voice, data)
			continue
		} else if strings.Contains(string(data), `"table":`) {
			v.Table = table{}
		}
		must(v, json.Unmarshal(data, v))
	}
}

func (v *visitor) isRefused(action, want string) {
	v.Helper()
	v.Complaint = ""
	v.send("%s", action)
	v.until(func() bool { return v.Complaint != "" })
	contains(v, v.Complaint, want)
}

func (v *visitor) toMove() bool {
	return v.Table.Ended == "" && len(v.Table.Seats) > 0 && v.Table.Seats[v.Table.position().Turn].ID == v.You.ID
}

func (v *visitor) move() {
	v.Helper()
	plies := len(v.Table.Moves) / 2
	v.send(`{"type": "move", "square": %q, "ply": %d}`, firstLegal(v.Table.position()), plies)
	v.until(func() bool { return len(v.Table.Moves)/2 > plies })
}

// playUpTo has people play each other until the game has so many moves, or ends.
func playUpTo(plies int, players ...*visitor) {
	for last := players[0]; ; last.move() {
		for _, v := range players {
			v.until(func() bool { return len(v.Table.Seats) > 0 && v.Table.Moves == last.Table.Moves })
		}
		if last.Table.Ended != "" || len(last.Table.Moves) >= 2*plies {
			return
		}
		last = players[slices.IndexFunc(players, (*visitor).toMove)]
	}
}

// restart kills the coordinator, and starts another at its address.
func (c *cluster) restart() {
	c.env = append(c.env, "OUTFLANK_HTTP="+strings.TrimPrefix(c.coordinator.site().url, "http://"))
	c.coordinator.kill()
	c.startCoordinator()
}

// ladder gives the names from the top, without the levels.
func (s site) ladder() (names []string) {
	for _, rung := range fetch[page[struct{ Name string }]](s, "/ladder").Items {
		if !strings.HasPrefix(rung.Name, "Level") {
			names = append(names, rung.Name)
		}
	}
	return names
}
