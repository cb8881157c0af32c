package service

import (
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
	"terraform-provider-fastly/fastly/internal/catalog"
)

// The tests here are for arguments and values that the official provider gained after v9.5.1.

// forgetPublicKey rewrites state as a release wrote it whose logging_gcs had no public_key.
func forgetPublicKey(t *testing.T, w *acctest.Workspace) { forget(t, w, `"public_key": *"[^"]*",`) }

// forget rewrites state as a release wrote it that lacked what the pattern matches.
func forget(t *testing.T, w *acctest.Workspace, pattern string) {
	state := w.Read("terraform.tfstate")
	private := w.Parse([]byte(state)).Text("resources", "0", "instances", "0", "private")
	decoded, err := base64.StdEncoding.DecodeString(private)
	require.NoError(t, err)
	older := base64.StdEncoding.EncodeToString([]byte(strings.Replace(string(decoded), catalog.Hash(), "an older catalog", 1)))
	require.Regexp(t, pattern, state)
	w.Write("terraform.tfstate", regexp.MustCompile(pattern).ReplaceAllString(strings.Replace(state, private, older, 1), ""))
}

func TestAGCSPublicKeyThatStateLacksIsNotLostUnseen(t *testing.T) {
	t.Parallel()
	const key = `public_key = "set by hand"`
	t.Run("service", func(t *testing.T) {
		w := acctest.New(t)
		config := func(arguments string) string {
			return site.Config(site.Block("logging_gcs", "logs", `bucket_name = "b"; `+arguments))
		}
		w.ApplyOnly(config(key))
		r := site.At(w, site.WWW)

		forgetPublicKey(t, w)
		w.RequireEmptyPlan()
		assert.Regexp(t, `logging_gcs "logs".{0,20}public_key`, w.Plan(config("")).Text())

		w.Config(config("period = 60"))
		assert.Regexp(t, `plan again without -refresh=false.*public_key`, w.Run("apply", "-auto-approve", "-refresh=false").Text())
		assert.Equal(t, "set by hand", r.Live("logging/gcs").Text("logs", "public_key"))

		// Such state needs no refresh if it lacks nothing.
		w.ApplyOnly(config(""))
		forgetPublicKey(t, w)
		w.Config(config("period = 60"))
		w.Must("apply", "-auto-approve", "-refresh=false")
		assert.Equal(t, []string{"", "60"}, []string{r.Live("logging/gcs").Text("logs", "public_key"), r.Live("logging/gcs").Text("logs", "period")})
	})
	t.Run("pinned", func(t *testing.T) {
		w := acctest.New(t)
		service := w.Do("POST", "/service", "name", "www").Text("id")
		config := func(arguments string) string {
			return fmt.Sprintf("resource \"fastly_service_logging_gcs\" \"x\" {\nservice_id = %q\nversion = 1\nname = \"logs\"\nbucket_name = \"b\"\n%s\n}", service, arguments)
		}
		w.ApplyOnly(config(key))

		forgetPublicKey(t, w)
		w.RequireEmptyPlan()
		assert.Regexp(t, `public_key += "set by hand" -> `, w.Plan(config("")).Text())

		w.Config(config("period = 60"))
		assert.Contains(t, w.Run("plan", "-refresh=false").Text(), "Fastly has a value for public_key that state lacks")
		assert.Equal(t, "set by hand", w.Get("/service/"+service+"/version/1/logging/gcs/logs").Text("public_key"))
	})
}

func TestIAMAndAnEndpointThatStateLacksAreNotLostUnseen(t *testing.T) {
	w := acctest.New(t)
	config := func(arguments, blocks string) string {
		return site.Config(site.Block("backend", "bucket", `address = "bucket.example.net"; `+arguments) + blocks)
	}
	w.ApplyOnly(config(`iam_vendor = "aws"`, site.Block("logging_fos", "logs", `bucket_name = "b"; region = "us-east"`)))
	forget(t, w, `"iam_\w+": *("[^"]*"|null),|"logging_fos": *\[(?s:.*?)\}\s*\],`)
	w.RequireEmptyPlan()

	plan := w.Plan(config("port = 81", "")).Text()
	assert.Regexp(t, `backend "bucket".{0,60}iam_vendor`, plan)
	assert.Contains(t, plan, `logging_fos "logs"`)
	refused := w.Run("apply", "-auto-approve", "-refresh=false").Text()
	assert.Regexp(t, `plan again without -refresh=false.*iam_vendor.*logging_fos`, refused)
	assert.Equal(t, "aws", site.At(w, site.WWW).Live("backend").Text("bucket", "iam_vendor"))
}
