package browser

import (
	"testing"

	"github.com/outflank-reversi/outflank/internal/testenv/check"
	"github.com/outflank-reversi/outflank/test/internal/harness"
)

func TestAnAdminAddsAnAuthorWhoSubmitsTheirOwn(t *testing.T) {
	harness.Parallel(t)
	b, c := newBrowser(t), harness.NewCluster(harness.DirWithConfig(t, harness.EndlessMatch))
	c.Admin("submit", "t.yaml")
	b.open(c.Coordinator.Dashboard().URL + "/admin")
	defer b.closePage()
	signIn := func(token string) {
		b.await("main", "Admin token")
		b.fill("input", token)
	}
	signIn(c.Read("outflank-data/admin.token"))
	b.fill("#new-token input", "ann\n")
	b.await("[role=status]", "Added ann.")
	ann := evaluate[string](b, `document.querySelector('#added-token').value`)
	check.Contains(t, ann, "author.ann.")
	b.checkFitsPhone()
	b.click("button", "Sign out")

	signIn(ann + "\n")
	b.await("main", "Sign out ann")
	b.click("button", "Submit")
	b.await(".runs", "by ann")
	check.Equal(t, "buttons", b.texts(".runs button"), []string{"Pause", "Cancel", "Set"})
	check.Equal(t, "forms for tokens", len(b.texts("#new-token")), 0)
	b.click("button", "Sign out")

	signIn(c.Read("outflank-data/admin.token"))
	b.click("button", "Revoke")
	check.Equal(t, "tokens shown", len(b.texts("#added-token")), 0)
	b.click("button", "Really revoke")
	b.until("the token goes", func() bool { return len(b.texts("td")) == 0 })
	check.Contains(t, c.Admin("token", "list"), "No named tokens")
}
