version: "2"

linters:
  default: none
  enable:
    - bodyclose
    - depguard
    - errcheck
    - errorlint
    - gocritic
    - govet
    - ineffassign
    - misspell
    - noctx
    - nolintlint
    - staticcheck
    - testifylint
    - unparam
    - unused
  settings:
    depguard:
      rules:
        engine-knows-no-terraform:
          files:
            - "**/fastly/internal/api/**"
            - "**/fastly/internal/catalog/**"
            - "**/fastly/internal/emulator/**"
            - "**/fastly/internal/service/**"
          deny:
            - { pkg: github.com/hashicorp/terraform, desc: &plain this package works on plain Go values }
            - { pkg: github.com/hashicorp/go-cty, desc: *plain }
            - { pkg: github.com/hashicorp/hcl, desc: *plain }
            - { pkg: github.com/zclconf/go-cty, desc: *plain }
        api:
          files: ["**/fastly/internal/api/**"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/api, terraform-provider-fastly/fastly/internal/emulator]
          deny: &ours
            - { pkg: terraform-provider-fastly, desc: this package may not depend on it }
        catalog:
          files: ["**/fastly/internal/catalog/**"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/catalog, terraform-provider-fastly/fastly/internal/emulator]
          deny: *ours
        service:
          files: ["**/fastly/internal/service/**"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api
            - terraform-provider-fastly/fastly/internal/catalog
            - terraform-provider-fastly/fastly/internal/emulator
            - terraform-provider-fastly/fastly/internal/service
          deny: *ours
        emulator:
          files: ["**/fastly/internal/emulator/**"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/emulator]
          deny: *ours
        # The rules above allow the emulator for the sake of tests; this one takes it from the rest.
        emulator-stays-out-of-the-provider:
          files: ["!$test", "!**/fastly/cli/**", "!**/fastly/internal/acctest/**"]
          deny:
            - { pkg: terraform-provider-fastly/fastly/internal/emulator, desc: it is for tests and the emulator subcommand }
        harness-stays-in-tests:
          files: ["!$test"]
          deny:
            - { pkg: terraform-provider-fastly/fastly/internal/acctest, desc: it is for tests }
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch]
    nolintlint:
      require-explanation: true
      require-specific: true
    testifylint:
      disable:
        - float-compare # decoded JSON holds whole numbers as floats
        - require-error # whether a test goes on after a failed check is its author's choice

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
