package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/outflank-reversi/outflank/internal/testenv"
	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

// runAxe gives a line for each rule that the page breaks. Only contrast depends on the colours, so its argument can
// leave out the other rules. The pages' policy would refuse the requests of preload, which no default rule needs.
const runAxe = `axe.run({preload: false, resultTypes: ['violations'], ...(%v && {runOnly: ['color-contrast', 'link-in-text-block']})}).then(({violations}) =>
	violations.map(({id, nodes}) => id + ' in ' + nodes.length + ', such as ' + nodes[0].target + ' ' + nodes[0].html.slice(0, 200) + ': ' + nodes[0].failureSummary))`

// checkAccessible runs axe-core on the current page, on a desktop and a phone, in light and dark.
func (b *browser) checkAccessible(axe, page string) {
	b.Helper()
	if !evaluate[bool](b, `'axe' in window`) {
		_, err := b.driver.runScript(axe + "\n;true")
		check.NoError(b, err)
	}
	for _, width := range []int64{375, 1280} {
		b.driver.setViewport(width, 900)
		for _, scheme := range []string{"dark", "light"} {
			features := []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}} //nolint:misspell // CSS spells it so
			_, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
			check.NoError(b, err)
			name := fmt.Sprint(page, "-", width, "-", scheme)
			for _, violation := range evaluate[[]string](b, runAxe, scheme == "dark") {
				b.Errorf("%s: %s", name, violation)
			}
			b.saveScreenshot(name)
		}
	}
	b.checkFitsPhone()
}

func TestEveryPageIsAccessible(t *testing.T) {
	harness.Parallel(t)
	axe, err := os.ReadFile(filepath.Join(testenv.Root(t), ".ci/node_modules/axe-core/axe.min.js"))
	if err != nil {
		testenv.Missing(t, `needs axe-core, from "npm ci --prefix .ci"`)
	}
	tour := newTour(newBrowser(t), harness.NewDir(t))
	tour.inspect = func(stop string) { tour.checkAccessible(string(axe), stop) }
	tour.visitAll()
}
