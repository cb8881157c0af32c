NAME    := terraform-provider-fastly
VERSION := $(shell sed -n 's/^.* version = "\(.*\)"$$/\1/p' main.go)
ADDRESS := terraform.local/unofficial/fastly
EXE      = $(shell go env GOEXE)
PLATFORM = $(shell go env GOOS)_$(shell go env GOARCH)
PLUGINS  = $(if $(EXE),$(APPDATA)/terraform.d,$(HOME)/.terraform.d)/plugins
# To scripts/tool.sh, "cli" is the user's own Terraform or OpenTofu, and "terraform" is the pinned release.
TOOL     = cli
GO_TEST  = cli=$$(scripts/tool.sh $(TOOL)) && FASTLY_TEST_TERRAFORM=$$cli go test

.PHONY: build test race lint demo bench bench-quick docs docs-check install dist

build:
	go build -o bin/$(NAME)$(EXE) .

# Go's test cache cannot see Terraform or the built provider change, hence -count.
# go test runs a package on each core. Tests spend part of their time waiting, so each package runs two at once.
test:
	export GOGC=400; $(GO_TEST) -count=1 -parallel 2 -timeout 30m $(TESTFLAGS) $(or $(PACKAGES),./...)

race:
	cli=$$(scripts/tool.sh cli) && FASTLY_TEST_TERRAFORM=$$cli scripts/race.sh

lint:
	linter=$$(scripts/tool.sh golangci-lint) && "$$linter" run

demo:
	@scripts/demo.sh

# Terraform's speed differs between releases, so the benchmark uses the pinned one, as the published figures do.
bench: TOOL = $(if $(FASTLY_TEST_TERRAFORM),cli,terraform)
bench:
	$(GO_TEST) -run '^$$' -bench '$(or $(CASES),Published)' -benchtime 1x -timeout 0 ./fastly/internal/e2e/bench

bench-quick:
	$(MAKE) bench CASES=Quick

docs:
	scripts/docs.sh

docs-check:
	scripts/docs.sh --check

install:
	go build -o "$(PLUGINS)/$(ADDRESS)/$(VERSION)/$(PLATFORM)/$(NAME)_v$(VERSION)$(EXE)" .
	@echo 'Installed $(VERSION). This is an unofficial provider, not the one that Fastly publishes.'
	@echo 'Ask for it in required_providers: fastly = { source = "$(ADDRESS)" }'
	@echo 'Where an earlier build of $(VERSION) was in use, delete its entry from .terraform.lock.hcl before terraform init.'

# With GPG_FINGERPRINT set, that key signs the checksums.
dist:
	releaser=$$(scripts/tool.sh goreleaser) && VERSION=$(VERSION) "$$releaser" release --snapshot --clean $(if $(GPG_FINGERPRINT),,--skip=sign)
	cp terraform-registry-manifest.json dist/$(NAME)_$(VERSION)_manifest.json
