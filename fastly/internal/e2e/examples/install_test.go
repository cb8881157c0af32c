package examples

import (
	"archive/zip"
	"bytes"
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/crud"
)

// writeRelease fills dist with zips that are named as make dist names them. Installing runs nothing, so each holds only a line of text.
// scripts/test-install.sh installs and runs a real one.
func writeRelease(t *testing.T, w *acctest.Workspace, build string) {
	for _, platform := range []string{"linux_amd64", "linux_arm64", "darwin_amd64", "darwin_arm64", "windows_amd64"} {
		var content bytes.Buffer
		archive := zip.NewWriter(&content)
		file, err := archive.Create("terraform-provider-fastly_v0.1.0")
		require.NoError(t, err)
		_, err = file.Write([]byte(build + " for " + platform))
		require.NoError(t, err)
		require.NoError(t, archive.Close())
		w.Write("dist/terraform-provider-fastly_0.1.0_"+platform+".zip", content.String())
	}
}

// useCLIConfig replaces the harness's development override, with which Terraform would install nothing.
func useCLIConfig(w *acctest.Workspace, config string) {
	w.Write("own.tfrc", config)
	w.Env = append(w.Env, "TF_CLI_CONFIG_FILE="+filepath.Join(w.Dir, "own.tfrc"))
}

func TestInstallingFromAMirror(t *testing.T) {
	w := acctest.New(t)
	mirror := filepath.Join(w.Dir, "mirror")
	const guideMirror, lockFile = "/srv/terraform-mirror", ".terraform.lock.hcl"
	publish := func(build string) {
		writeRelease(t, w, build)
		acctest.RunGuideCommands(t, w, "install", "cp dist/", guideMirror, mirror)
	}
	// initAfresh is terraform init in a colleague's new checkout.
	initAfresh := func(arguments ...string) acctest.Result {
		require.NoError(t, os.RemoveAll(filepath.Join(w.Dir, ".terraform")))
		return w.Run(append([]string{"init"}, arguments...)...)
	}
	requireInstalls := func(build string) {
		result := initAfresh("-lockfile=readonly")
		require.Zero(t, result.Status, result.Output)
		platform := runtime.GOOS + "_" + runtime.GOARCH
		require.Equal(t, build+" for "+platform, w.Read(filepath.Join(".terraform/providers", crud.ProviderAddress, "0.1.0", platform, "terraform-provider-fastly_v0.1.0")))
	}
	requireMismatch := func() {
		result := initAfresh()
		require.Equal(t, 1, result.Status, result.Output)
		require.Contains(t, result.Text(), "doesn't match any of the checksums previously recorded in the dependency lock file")
	}
	lock := func() { acctest.RunGuideCommands(t, w, "install", "providers lock", guideMirror, mirror) }
	publish("first")
	useCLIConfig(w, strings.ReplaceAll(acctest.GuideExample(t, "install", "filesystem_mirror"), guideMirror, mirror))

	// A lock file from another platform refuses this one's zip, until it has the hashes of all.
	another := slices.DeleteFunc([]string{"darwin_arm64", "linux_amd64"}, func(p string) bool { return strings.HasPrefix(p, runtime.GOOS) })[0]
	w.Must("providers", "lock", "-fs-mirror="+mirror, "-platform="+another)
	requireMismatch()
	lock()
	assert.Equal(t, 5, strings.Count(w.Read(lockFile), `"h1:`))
	requireInstalls("first")

	// It refuses another build of the same version too.
	publish("second")
	requireMismatch()
	require.NoError(t, os.Remove(filepath.Join(w.Dir, lockFile)))
	lock()
	requireInstalls("second")

	if runtime.GOOS != "linux" {
		t.Skip("elsewhere, Terraform cannot be told to trust the test's network mirror")
	}
	server := httptest.NewTLSServer(http.FileServer(http.Dir(mirror)))
	t.Cleanup(server.Close)
	w.Write("mirror.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	w.Env = append(w.Env, "SSL_CERT_FILE="+filepath.Join(w.Dir, "mirror.pem"))
	w.Write(filepath.Join("mirror", crud.ProviderAddress, "index.json"), acctest.GuideExample(t, "install", `"versions"`))
	w.Write(filepath.Join("mirror", crud.ProviderAddress, "0.1.0.json"), acctest.GuideExample(t, "install", `"archives"`))
	useCLIConfig(w, strings.ReplaceAll(acctest.GuideExample(t, "install", "network_mirror"), "https://mirror.example.com", server.URL))
	requireInstalls("second")
	fromFolder := w.Read(lockFile)
	require.NoError(t, os.Remove(filepath.Join(w.Dir, lockFile)))
	acctest.RunGuideCommands(t, w, "install", "providers lock", "-fs-mirror="+guideMirror, "-net-mirror="+server.URL+"/")
	assert.Equal(t, fromFolder, w.Read(lockFile))
}
