version: "2"

run:
  build-tags: [record]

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
            - "**/fastly/internal/computepkg/**"
            - "**/fastly/internal/emulator/**"
            - "**/fastly/internal/ledger/**"
            - "**/fastly/internal/report/**"
            - "**/fastly/internal/service/**"
            - "**/fastly/internal/vcl/**"
          deny:
            - { pkg: github.com/hashicorp/terraform, desc: &plain this package works on plain Go values }
            - { pkg: github.com/hashicorp/go-cty, desc: *plain }
            - { pkg: github.com/hashicorp/hcl, desc: *plain }
            - { pkg: github.com/zclconf/go-cty, desc: *plain }
        # Each rule below lists the packages of ours that one layer may import. They follow the table in the architecture guide.
        bottom-layer:
          files: ["!$test", "**/fastly/internal/aclmap/**", "**/fastly/internal/api/**", "**/fastly/internal/catalog/**", "**/fastly/internal/computepkg/**", "**/fastly/internal/ledger/**", "**/fastly/internal/vcl/**"]
          deny: &ours
            - { pkg: terraform-provider-fastly, desc: imports point down the table in the architecture guide }
        service:
          files: ["!$test", "**/fastly/internal/service/**"]
          list-mode: lax
          allow:
            - &api terraform-provider-fastly/fastly/internal/api
            - &catalog terraform-provider-fastly/fastly/internal/catalog
            - &computepkg terraform-provider-fastly/fastly/internal/computepkg
            - &ledger terraform-provider-fastly/fastly/internal/ledger
            - &vcl terraform-provider-fastly/fastly/internal/vcl
          deny: *ours
        crud:
          files: ["!$test", "**/fastly/internal/crud/**"]
          list-mode: lax
          allow: [*api]
          deny: *ours
        shim:
          files: ["!$test", "**/fastly/internal/shim/**"]
          list-mode: lax
          allow:
            - *api
            - *catalog
            - *ledger
            - &crud terraform-provider-fastly/fastly/internal/crud
            - &service terraform-provider-fastly/fastly/internal/service
          deny: *ours
        export-report-and-planfile:
          files: ["!$test", "**/fastly/internal/export/**", "**/fastly/internal/report/**", "**/fastly/internal/planfile/**"]
          list-mode: lax
          allow: [&aclmap terraform-provider-fastly/fastly/internal/aclmap, *api, *catalog, *crud, *service, &shim terraform-provider-fastly/fastly/internal/shim, *vcl]
          deny: *ours
        readers-of-plans:
          files: ["!$test", "**/fastly/internal/affected/**", "**/fastly/internal/check/**", "**/fastly/internal/review/**"]
          list-mode: lax
          allow:
            - *aclmap
            - *catalog
            - *service
            - *vcl
            - terraform-provider-fastly/fastly/internal/planfile
            - terraform-provider-fastly/fastly/internal/report
          deny: *ours
        resources-and-actions:
          files: ["!$test", "**/fastly/internal/resources/**", "**/fastly/internal/actions/**"]
          list-mode: lax
          allow:
            - *api
            - *catalog
            - *aclmap
            - *computepkg
            - *crud
            - *service
            - *vcl
            - *ledger
            - *shim
            - terraform-provider-fastly/fastly/internal/resources
          deny: *ours
        nothing-imports-the-cli:
          files: ["**/fastly/**", "!**/fastly/cli/**"]
          deny:
            - { pkg: terraform-provider-fastly/fastly/cli, desc: it is the top layer }
        # This rule covers the emulator's tests too, or they could check it against the provider's own beliefs.
        emulator:
          files: ["**/fastly/internal/emulator/**"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/emulator, terraform-provider-fastly/fastly/internal/acctest/testenv]
          deny: *ours
        emulator-stays-out-of-the-provider:
          files: ["!$test", "!**/fastly/cli/**", "!**/fastly/internal/acctest/**"]
          deny:
            - { pkg: terraform-provider-fastly/fastly/internal/emulator, desc: it is for tests and the emulator subcommand }
        harness-stays-in-tests:
          files: ["!$test", "!**/fastly/internal/acctest/**"]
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
