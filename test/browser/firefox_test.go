package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// firefoxSettings keep Firefox from reaching anything by itself. Without DNS, only pages at IP addresses load.
var firefoxSettings = object{
	"network.dns.disabled": true, "network.trr.mode": 5, "network.proxy.type": 0,
	"network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false,
	"app.update.disabledForTesting": true, "extensions.update.enabled": false, "media.gmp-manager.updateEnabled": false,
	"app.normandy.enabled": false, "datareporting.policy.dataSubmissionEnabled": false, "datareporting.healthreport.uploadEnabled": false,
	"toolkit.telemetry.enabled": false, "dom.push.connection.enabled": false, "browser.region.network.url": "",
	"browser.safebrowsing.malware.enabled": false, "browser.safebrowsing.phishing.enabled": false,
	"services.settings.server": "data:,#remote-settings-dummy/v1",
	// These save CPU.
	"ui.prefersReducedMotion": 1, "layout.frame_rate": 20, "dom.ipc.processPrelaunch.enabled": false,
	"browser.newtabpage.enabled": false, "browser.newtab.preload": false, "fission.autostart": false,
}

type object = map[string]any

// firefoxDriver speaks WebDriver BiDi, one command at a time.
type firefoxDriver struct {
	testing.TB
	socket  *websocket.Conn
	replies chan bidiMessage
	tab     string
}

// bidiMessage is a command's result, its error, or an event of the console.
type bidiMessage struct {
	Type, Message string
	Result        json.RawMessage
	Params        struct{ Level, Text string }
}

// newFirefox starts a Firefox with a fresh profile.
func newFirefox(t *testing.T) *browser {
	program, d := testenv.Program(t, "firefox-esr", "firefox-esr"), harness.NewDir(t)
	var settings []byte
	for name, value := range firefoxSettings {
		settings = fmt.Appendf(settings, "user_pref(%q, %s);\n", name, check.JSON(value))
	}
	d.Write("profile/user.js", string(settings))
	// Without the last of these, Firefox ignores services.settings.server.
	d.Env = append(d.Env, "HOME="+d.Root, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	process := d.Command(program, "--headless", "--no-remote", "--profile", "profile", "--remote-debugging-port", "0", "about:blank").Start()
	socket, _, err := websocket.Dial(t.Context(), process.AwaitStderr(`listening on (ws://\S+)\n`)+"/session", nil) //nolint:bodyclose // the socket owns the body
	check.NoError(t, err)
	socket.SetReadLimit(-1)

	f := &firefoxDriver{TB: t, socket: socket, replies: make(chan bidiMessage, 1)}
	b := &browser{TB: t, driver: f}
	go f.read(b.noteError)
	t.Cleanup(func() {
		process.Kill()
		_ = socket.CloseNow()
		for range f.replies { // waits for read to end
		}
		b.checkConsole()
	})
	f.call("session.new", object{"capabilities": object{}}, nil)
	f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil)
	var tree struct{ Contexts []struct{ Context string } }
	f.call("browsingContext.getTree", object{}, &tree)
	f.tab = tree.Contexts[0].Context
	f.setViewport(0, 0)
	return b
}

func (f *firefoxDriver) read(onConsoleError func(string)) {
	defer close(f.replies)
	for {
		var m bidiMessage
		if wsjson.Read(context.Background(), f.socket, &m) != nil {
			return
		} else if m.Type != "event" {
			f.replies <- m
		} else if m.Params.Level == "error" {
			onConsoleError(m.Params.Text)
		}
	}
}

// call sends a command, and decodes its result unless that is nil.
func (f *firefoxDriver) call(method string, params object, result any) {
	f.Helper()
	ctx, cancel := context.WithTimeout(f.Context(), check.Timeout)
	defer cancel()
	check.NoError(f, wsjson.Write(ctx, f.socket, object{"id": 1, "method": method, "params": params}))
	select {
	case <-ctx.Done():
		f.Fatalf("Firefox did not answer %s", method)
	case reply := <-f.replies:
		if reply.Type != "success" {
			f.Fatalf("%s failed in Firefox: %s", method, reply.Message)
		} else if result != nil {
			check.NoError(f, json.Unmarshal(reply.Result, result))
		}
	}
}

func (f *firefoxDriver) navigate(url string) {
	f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

func (f *firefoxDriver) runScript(script string) (string, error) {
	var reply struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	expression := "Promise.resolve(" + script + ").then((value) => JSON.stringify(value ?? null))"
	f.call("script.evaluate", object{"target": object{"context": f.tab}, "expression": expression, "awaitPromise": true}, &reply)
	if reply.ExceptionDetails != nil {
		return "", fmt.Errorf("%s, in %s", reply.ExceptionDetails.Text, script)
	}
	return reply.Result.Value, nil
}

func (f *firefoxDriver) perform(device string, actions ...object) {
	f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": device, "id": device, "actions": actions}}}, nil)
}

func (f *firefoxDriver) clickPoint(x, y float64) {
	f.perform("pointer", object{"type": "pointerMove", "x": math.Round(x), "y": math.Round(y)},
		object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
}

// sendKeys knows text and Enter.
func (f *firefoxDriver) sendKeys(keys string) {
	var actions []object
	for _, key := range keys {
		if key == '\r' {
			key = '\uE006'
		}
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	f.perform("key", actions...)
}

func (f *firefoxDriver) setFiles(selector string, paths []string) {
	var found struct{ Nodes []struct{ SharedID string } }
	f.call("browsingContext.locateNodes", object{"context": f.tab, "locator": object{"type": "css", "value": selector}}, &found)
	f.call("input.setFiles", object{"context": f.tab, "element": object{"sharedId": found.Nodes[0].SharedID}, "files": paths}, nil)
}

func (f *firefoxDriver) setViewport(width, height int64) {
	if width == 0 {
		width, height = 1280, 900
	}
	f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": width, "height": height}}, nil)
}

func (f *firefoxDriver) screenshot() []byte {
	var image struct{ Data []byte }
	f.call("browsingContext.captureScreenshot", object{"context": f.tab, "origin": "document"}, &image)
	return image.Data
}

func TestEveryPageWorksInFirefox(t *testing.T) {
	harness.Parallel(t)
	tour := newTour(newFirefox(t), harness.NewDir(t))
	tour.inspect = func(stop string) {
		tour.saveScreenshot(stop + "-firefox")
		tour.checkFitsPhone()
	}
	tour.visitAll()
}
