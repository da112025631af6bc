package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

// browser is a Chromium or a Firefox with one tab. An error in its console fails the test.
type browser struct {
	testing.TB
	driver driver
	// ctx is chromedp's, and nil in Firefox.
	ctx context.Context

	mu       sync.Mutex
	errors   []string
	expected []string
}

// A driver is what differs between Chromium and Firefox.
type driver interface {
	navigate(url string)
	// runScript gives the value of an expression, or of its promise, as JSON.
	runScript(script string) (string, error)
	clickPoint(x, y float64)
	sendKeys(keys string)
	setFiles(selector string, paths []string)
	// setViewport goes back to the window's own size if width is 0.
	setViewport(width, height int64)
	// screenshot gives the whole page as a PNG.
	screenshot() []byte
}

func (b *browser) noteError(text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.errors = append(b.errors, text)
}

// checkConsole is called once the browser has ended.
func (b *browser) checkConsole() {
	for _, text := range b.errors {
		if !slices.ContainsFunc(b.expected, func(part string) bool { return strings.Contains(text, part) }) {
			b.Errorf("in the console: %s", text)
		}
	}
}

// closePage keeps the page from seeing its server stop at the end of the test, which would log an error.
func (b *browser) closePage() { b.open("about:blank") }

func (b *browser) open(url string) {
	b.Helper()
	b.driver.navigate(url)
}

func evaluate[T any](b *browser, script string, args ...any) (value T) {
	b.Helper()
	for i, arg := range args {
		args[i] = check.JSON(arg)
	}
	text, err := b.driver.runScript(fmt.Sprintf(script, args...))
	check.NoError(b, err)
	check.NoError(b, json.Unmarshal([]byte(text), &value))
	if text == "null" && check.JSON(value) != text {
		b.Fatalf("no value came from %s", script)
	}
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
	b.driver.clickPoint(at[0], at[1])
}

func (b *browser) press(keys string) {
	b.Helper()
	b.driver.sendKeys(keys)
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
	b.driver.setViewport(375, 700)
	if width := evaluate[int](b, `document.documentElement.scrollWidth`); width > 375 {
		b.Errorf("%s is %d px wide on a phone", evaluate[string](b, `location.href`), width)
	}
	b.driver.setViewport(0, 0)
}

// saveScreenshot does nothing unless OUTFLANK_TEST_SCREENSHOTS names a folder.
func (b *browser) saveScreenshot(name string) {
	if folder := os.Getenv("OUTFLANK_TEST_SCREENSHOTS"); folder != "" {
		check.NoError(b, os.MkdirAll(folder, 0o755))
		check.NoError(b, os.WriteFile(filepath.Join(folder, name+".png"), b.driver.screenshot(), 0o644))
	}
}
