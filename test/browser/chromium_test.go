package browser

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
)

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

// newBrowser starts a Chromium.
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
	b.driver = chromiumDriver{b}
	go func() {
		defer close(heard)
		for m, err := range messages {
			if err != nil {
				return
			}
			if m.IsException() || m.Type == "error" {
				b.noteError(m.Text + " at " + m.URL)
			}
		}
	}()
	t.Cleanup(func() {
		end()
		free()
		<-heard
		b.checkConsole()
	})
	return b
}

// do runs actions that only Chromium has.
func (b *browser) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, check.Timeout)
	defer cancel()
	check.NoError(b, chromedp.Do(ctx, actions...))
}

type chromiumDriver struct{ *browser }

func (c chromiumDriver) navigate(url string)     { c.do(chromedp.Navigate(url)) }
func (c chromiumDriver) clickPoint(x, y float64) { c.do(chromedp.MouseClickXY(x, y)) }
func (c chromiumDriver) sendKeys(keys string)    { c.do(chromedp.KeyEvent(keys)) }

func (c chromiumDriver) setFiles(selector string, paths []string) {
	c.do(chromedp.SetUploadFiles(selector, paths))
}

func (c chromiumDriver) setViewport(width, height int64) {
	if width == 0 {
		c.do(chromedp.ResetViewport())
	} else {
		c.do(chromedp.EmulateViewport(width, height))
	}
}

func (c chromiumDriver) runScript(script string) (string, error) {
	value, err := chromedp.Run(c.ctx, chromedp.Evaluate[any](script, chromedp.EvalAwaitPromise))
	return check.JSON(value), err
}

func (c chromiumDriver) screenshot() []byte {
	image, err := chromedp.Run(c.ctx, chromedp.FullScreenshot(100))
	check.NoError(c, err)
	return image
}
