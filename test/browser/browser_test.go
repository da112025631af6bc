package browser

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// browser is a Chromium with one tab. An error in its console fails the test.
type browser struct {
	testing.TB
	ctx context.Context

	mu       sync.Mutex
	errors   []string
	expected []string
}

// chromium prefers the headless shell, which has the same engine as the full
// browser and needs much less CPU.
func chromium(t testing.TB) string {
	// Debian's script of this name on PATH would leave the browser running when it is killed.
	if path, err := exec.LookPath("/usr/lib/chromium/chromium-headless-shell"); err == nil {
		return path
	}
	return testenv.Program(t, "chromium", "chromium-headless-shell or chromium")
}

const reducedMotion = "force-prefers-reduced-motion"

func newBrowser(t testing.TB, more ...chromedp.ExecAllocatorOption) *browser {
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(chromium(t)), chromedp.WindowSize(1280, 900), chromedp.WSURLReadTimeout(check.Timeout), chromedp.DisableGPU,
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
		// Drawing animations without a GPU would take most of a test's CPU time.
		chromedp.Flag(reducedMotion, true),
		// The full browser would otherwise spend CPU on an address bar that nobody sees.
		chromedp.Flag("disable-features", "Translate,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,SpareRendererForSitePerProcess"),
	}, more)
	allocator, free := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, end := chromedp.NewContext(allocator)
	b, messages, heard := &browser{TB: t, ctx: ctx}, chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Type == "error" {
				b.mu.Lock()
				b.errors = append(b.errors, m.Text+" at "+m.URL)
				b.mu.Unlock()
			}
		}
	}()
	t.Cleanup(func() {
		end()
		free()
		<-heard
		for _, text := range b.errors {
			if !slices.ContainsFunc(b.expected, func(part string) bool { return strings.Contains(text, part) }) {
				t.Errorf("in the console: %s", text)
			}
		}
	})
	return b
}

// closePage keeps the page from seeing its server stop at the end of the test, which would log an error.
func (b *browser) closePage() { b.open("about:blank") }

func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, check.Timeout)
	defer cancel()
	check.NoError(b, chromedp.Do(ctx, actions...))
}

func (b *browser) open(url string) {
	b.Helper()
	b.do(chromedp.Navigate(url))
}

func evaluate[T any](b *browser, script string, args ...any) T {
	b.Helper()
	for i, arg := range args {
		args[i] = check.JSON(arg)
	}
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](fmt.Sprintf(script, args...), chromedp.EvalAwaitPromise))
	check.NoError(b, err)
	return value
}

// texts gives the text of each element that a selector finds.
func (b *browser) texts(selector string) []string {
	b.Helper()
	return evaluate[[]string](b, `[...document.querySelectorAll(%s)].map((e) => e.textContent)`, selector)
}

func (b *browser) text(selector string) string { return strings.Join(b.texts(selector), "|") }

func (b *browser) until(what string, holds func() bool) {
	b.Helper()
	for deadline := time.Now().Add(check.Timeout); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.Fatalf("gave up waiting until %s; the page says: %s", what, b.text("#app"))
		}
	}
}

// await waits until the elements of a selector have all these texts among them.
func (b *browser) await(selector string, wants ...string) {
	b.Helper()
	b.until(fmt.Sprintf("%s has %q", selector, wants), func() bool {
		texts := b.texts(selector)
		return len(texts) > 0 && !slices.ContainsFunc(wants, func(want string) bool { return !strings.Contains(strings.Join(texts, "|"), want) })
	})
}

// centreOf waits for the first element of a selector that has a text, scrolls to it, and gives its
// centre.
func (b *browser) centreOf(selector, text string) (at []float64) {
	b.Helper()
	b.until(fmt.Sprintf("there is a %s with %q", selector, text), func() bool {
		at = evaluate[[]float64](b, `(() => {
			const e = [...document.querySelectorAll(%s)].find((e) => e.textContent.includes(%s));
			if (!e || document.querySelector('.loading')) return [];
			e.scrollIntoView({block: 'center'});
			const box = e.getClientRects()[0];
			return box ? [box.x + box.width / 2, box.y + box.height / 2] : [];
		})()`, selector, text)
		return len(at) == 2
	})
	return at
}

// click uses the mouse, so it fails on what is hidden or covered.
func (b *browser) click(selector, text string) {
	b.Helper()
	at := b.centreOf(selector, text)
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

func (b *browser) press(keys string) {
	b.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// fill replaces the text of a field by typing.
func (b *browser) fill(selector, text string) {
	b.Helper()
	b.click(selector, "")
	evaluate[bool](b, `(document.querySelector(%s).select(), true)`, selector)
	b.press(strings.ReplaceAll(text, "\n", "\r"))
}

// discs reads the first board as the API writes a position.
func (b *browser) discs() string {
	return evaluate[string](b, `[...document.querySelector('.board').querySelectorAll('.disc')].map((d) => d.matches('.black') ? 'X' : d.matches('.white') ? 'O' : '-').join('')`)
}

// checkFitsPhone checks that the current page needs no sideways scrolling on a phone.
func (b *browser) checkFitsPhone() {
	b.Helper()
	b.do(chromedp.EmulateViewport(375, 700))
	if width := evaluate[int](b, `document.documentElement.scrollWidth`); width > 375 {
		b.Errorf("%s is %d px wide on a phone", evaluate[string](b, `location.href`), width)
	}
	b.do(chromedp.ResetViewport())
}
