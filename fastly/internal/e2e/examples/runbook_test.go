package examples

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/emulator"
)

// startRunbook applies the runbook's service on an emulator whose clock stands still. Edit returns that service with replacements.
func startRunbook(t *testing.T) (r site.Remote, edit func(oldAndNew ...string) string) {
	t.Parallel()
	w := acctest.On(t, emulator.New(emulator.Options{Now: func() time.Time { return time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC) }}))
	edit = func(oldAndNew ...string) string {
		return strings.NewReplacer(oldAndNew...).Replace(acctest.GuideExample(t, "incidents", `outside_changes = "refuse"`))
	}
	w.ApplyOnly(edit())
	return site.At(w, site.WWW), edit
}

func TestRunbookRollBack(t *testing.T) {
	r, edit := startRunbook(t)
	r.ApplyOnly(edit("= 80", "= 81"))
	r.Env = []string{"FASTLY_API_URL=" + r.URL, "FASTLY_API_KEY=" + acctest.Token}
	const name = "terraform-provider-fastly"
	binary := strconv.Quote(r.Sibling().UseBinary())
	acctest.RunGuideCommands(t, r.Workspace, "incidents", "versions www", name, binary)
	acctest.RunGuideCommands(t, r.Workspace, "incidents", "rollback www", name, "echo yes | "+binary)

	r.ApplyFails(edit("= 80", "= 81"), "outside this resource came with version 1 (no comment,", "port 80 -> 81")
	r.Apply(edit())
	assert.Equal(t, "1", r.Active())
	r.ApplyOnly(edit("= 80", "= 81"))
	assert.Equal(t, "81", r.Live("backend").Text("origin", "port"))
}

func TestRunbookKeepAHotfix(t *testing.T) {
	r, edit := startRunbook(t)
	r.Hotfix(func(version string) {
		r.Do("PUT", version, "comment", "Incident 7")
		r.Do("PUT", version+"/backend/origin", "port", "8080", "override_host", "hotfix.example.com")
	})

	const host = "\noverride_host = \"hotfix.example.com\""
	title, detail, _ := strings.Cut(acctest.GuideExample(t, "incidents", "Error:"), "\n")
	r.PlanFails(edit("= 80", "= 80"+host), strings.TrimSpace(title), strings.Join(strings.Fields(detail), " "))
	assert.Contains(t, r.ApplyOnly(edit("= 80", "= 8080"+host)).Text(), "Nothing changes at Fastly")
	assert.Equal(t, 2, r.Versions())

	r.ApplyOnly(edit("= 80", "= 8081"+host))
	assert.Equal(t, "8081", r.Live("backend").Text("origin", "port"), "an apply has seen that the configuration holds the hotfix")
}

func TestRunbookStageTestAndPromote(t *testing.T) {
	r, edit := startRunbook(t)
	staged := edit("= 80", "= 81", `"refuse"`, "\"refuse\"\n"+acctest.GuideExample(t, "services", "activate = false")) + acctest.GuideExample(t, "services", "fastly_staging_ips")
	promote := strings.NewReplacer("activate = false", "activate = true").Replace
	r.ApplyOnly(staged)
	assert.Equal(t, "1", r.Active())
	assert.NotEmpty(t, r.State("data.fastly_staging_ips.www").Text("domains", "www.example.com", "staging_ip"))

	r.Hotfix(func(version string) { r.Do("PUT", version+"/backend/origin", "weight", "7") })
	assert.NotContains(t, r.PlanFails(promote(staged), "weight 7 -> 100").Text(), "port 80", "the staged edit is not part of the hotfix")
	staged = strings.Replace(staged, "= 81", "= 81\nweight = 7", 1)
	r.ApplyOnly(staged)
	tested := r.State(site.WWW).Text("staged_version")

	promoted := r.ApplyOnly(promote(staged)).Text()
	assert.Contains(t, promoted, "version 4 will be activated, with 1 change from the active version 3")
	assert.NotContains(t, promoted, "outside this resource")
	assert.Equal(t, tested, r.Active())
}

func TestRunbookMoveADomain(t *testing.T) {
	r, edit := startRunbook(t)
	shop := "resource \"fastly_service\" \"shop\" {\nname = \"shop\"\n" + site.Origin + "}\n"
	linked := acctest.GuideExample(t, "domains", "# Step 3")
	withoutBlock := regexp.MustCompile(`(?s)domain \{.*?\}`).ReplaceAllString(edit(), acctest.GuideExample(t, "domains", "domains = []"))
	for _, step := range []struct {
		config string
		served table
	}{
		{edit() + linked, table{"classic www.example.com": "www", "versionless www.example.com": "www"}},
		{withoutBlock + linked, table{"versionless www.example.com": "www"}},
		{withoutBlock + strings.Replace(linked, "fastly_service.www", "fastly_service.shop", 1), table{"versionless www.example.com": "shop"}},
	} {
		r.Apply(shop + step.config)
		assert.Equal(t, step.served, site.ServedDomains(r.Workspace))
	}
}

func TestRunbookReplaceAService(t *testing.T) {
	w := acctest.New(t)
	versionless := acctest.GuideExample(t, "domains", "force_destroy = true")
	classic := strings.Replace(versionless, "backend {", "domain { name = \"www.example.com\" }\nbackend {", 1)
	replace := func(config string) acctest.Result {
		w.Config(regexp.MustCompile(`name += "www"`).ReplaceAllString(config, `name = "www-2"`))
		return w.Run("apply", "-auto-approve", "-replace="+site.WWW)
	}

	other := w.Sibling()
	other.ApplyOnly(strings.ReplaceAll(strings.Split(classic, `resource "fastly_domain"`)[0], "www.example", "classic.example"))
	kept := site.At(other, site.WWW)
	assert.Contains(t, other.Run("apply", "-auto-approve", "-replace="+site.WWW).Text(), "To a replacement under create_before_destroy: make the domain versionless first")
	assert.Equal(t, []string{"classic.example.com"}, kept.Live("domain").Each("name"))

	w.ApplyOnly(versionless)
	old := site.At(w, site.WWW)
	w.Emulator().ResetRequests()
	replaced := replace(versionless)
	require.Zero(t, replaced.Status)
	assert.Contains(t, replaced.Text(), "with no new version, unless you replace the service")
	replacement, writes := site.At(w, site.WWW), w.Writes()
	domain := "/domain-management/v1/domains/" + w.IDOf("fastly_domain.www")
	assert.Equal(t, replacement.ID, w.Get(domain).Text("service_id"))
	var order []int
	for _, write := range []string{"PUT " + replacement.Path("1") + "/activate", "PATCH " + domain, "PUT " + old.Path("1") + "/deactivate"} {
		require.Contains(t, writes, write)
		order = append(order, slices.Index(writes, write))
	}
	assert.IsIncreasing(t, order, "the domain is always on an active service")
}
