package service

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func app(arguments string) string {
	return site.Config("type = \"compute\"\npackage {\n"+strings.ReplaceAll(arguments, "; ", "\n")+"\n}") + `data "fastly_package_hash" "app" { filename = "${abspath(path.root)}/app.tar.gz" }`
}

func TestPackage(t *testing.T) {
	w := acctest.New(t)
	file := fmt.Sprintf("filename = %q", w.Package("app.tar.gz", "one"))
	w.ApplyOnly(app(file))
	r := site.At(w, site.WWW)
	deployed := func() string { return r.Live("package").Text("metadata", "files_hash") }
	assert.Equal(t, deployed(), w.State("data.fastly_package_hash.app").Text("hash"))

	for i, arguments := range []string{
		file + "; source_code_hash = data.fastly_package_hash.app.hash",
		`content = filebase64("app.tar.gz"); source_code_hash = filebase64sha256("app.tar.gz")`,
	} {
		w.Package("app.tar.gz", fmt.Sprint("build ", i))
		w.Apply(app(arguments))
		assert.Equal(t, w.State("data.fastly_package_hash.app").Text("hash"), deployed(), arguments)
		assert.Equal(t, deployed(), w.State(site.WWW).Text("package", "0", "source_code_hash"))
		assert.Equal(t, i+2, r.Versions())
	}

	imported := w.Sibling()
	imported.Config(strings.Replace(site.Config("package { "+file+" }"), "force_destroy = true", "", 1))
	imported.Must("import", site.WWW, r.ID)
	imported.RequireEmptyPlan()

	waiting := fmt.Sprintf("resource \"terraform_data\" \"build\" { input = %q }\n", deployed())
	imported.Apply(waiting + site.Config("package {\n"+file+"\nsource_code_hash = terraform_data.build.output\n}"))

	code := deployed()
	w.ApplyOnly(app(file))
	w.Package("app.tar.gz", "for another tool to deploy")
	w.Config(site.Config("package { " + file + " }\nlifecycle { ignore_changes = [package] }"))
	w.Must("apply", "-auto-approve")
	w.RequireEmptyPlan()
	assert.Equal(t, code, deployed())
}

func TestBadPackages(t *testing.T) {
	w := acctest.New(t)
	w.Write("text.tar.gz", "not a package")
	w.Write("huge.tar.gz", "")
	require.NoError(t, os.Truncate(filepath.Join(w.Dir, "huge.tar.gz"), 100_000_001))
	w.Package("bomb.tar.gz", strings.Repeat("\x00", 100_000_001))
	var config string
	for _, name := range []string{"missing", "text", "huge", "bomb"} {
		config += fmt.Sprintf("resource \"fastly_service_compute\" %q {\nname = %[1]q\npackage { filename = %q }\n}\n", name, filepath.Join(w.Dir, name+".tar.gz"))
	}
	w.PlanFails(config, "no such file or directory: build the package first", `text.tar.gz" is not a Compute package`,
		`huge.tar.gz" is over Fastly's limit of 100 MB`, `bomb.tar.gz" is over Fastly's limit of 100 MB`)
}
