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
    - forbidigo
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
    forbidigo:
      analyze-types: true
      forbid:
        - { pattern: ^schema\.ResourceDiff\.ForceNew$, msg: "it would change the schema that all plans share, so use shim.RequireReplace" }
    depguard:
      rules:
        engine-knows-no-terraform:
          files:
            - "**/fastly/internal/api/**"
            - "**/fastly/internal/catalog/**"
            - "**/fastly/internal/computepkg/**"
            - "**/fastly/internal/emulator/**"
            - "**/fastly/internal/ledger/**"
            - "**/fastly/internal/ownership/**"
            - "**/fastly/internal/parallel/**"
            - "**/fastly/internal/review/report/**"
            - "**/fastly/internal/service/**"
            - "**/fastly/internal/vcl/**"
          deny:
            - { pkg: github.com/hashicorp/terraform, desc: &plain this package works on plain Go values }
            - { pkg: github.com/hashicorp/go-cty, desc: *plain }
            - { pkg: github.com/hashicorp/hcl, desc: *plain }
            - { pkg: github.com/zclconf/go-cty, desc: *plain }
        # Each rule below lists the packages of ours that one row of the table in fastly/README.md may import. $ ends a package's path.
        bottom-layer:
          files: ["!$test", "**/fastly/internal/api/wire/*.go", "**/fastly/internal/catalog/*.go", "**/fastly/internal/computepkg/*.go", "**/fastly/internal/input/*.go", "**/fastly/internal/lcs/*.go", "**/fastly/internal/ledger/*.go", "**/fastly/internal/ownership/*.go", "**/fastly/internal/parallel/*.go", "**/fastly/internal/pemtext/*.go", "**/fastly/internal/progress/*.go", "**/fastly/internal/vcl/pcre/*.go", "**/fastly/internal/words/*.go"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/words$]
          deny: &ours
            - { pkg: terraform-provider-fastly, desc: imports point down the table in fastly/README.md }
        api-bodies:
          files: ["!$test", "**/fastly/internal/api/carryover/*.go", "**/fastly/internal/api/jsonapi/*.go"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/api/wire$]
          deny: *ours
        api:
          files: ["!$test", "**/fastly/internal/api/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api/carryover$
            - terraform-provider-fastly/fastly/internal/api/jsonapi$
            - terraform-provider-fastly/fastly/internal/api/wire$
            - terraform-provider-fastly/fastly/internal/parallel$
            - terraform-provider-fastly/fastly/internal/words$
          deny: *ours
        vcl-syntax:
          files: ["!$test", "**/fastly/internal/vcl/syntax/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/vcl/builtin$
            - terraform-provider-fastly/fastly/internal/words$
          deny: *ours
        vcl-program:
          files: ["!$test", "**/fastly/internal/vcl/program/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/vcl/builtin$
            - terraform-provider-fastly/fastly/internal/vcl/pcre$
            - terraform-provider-fastly/fastly/internal/vcl/syntax$
          deny: *ours
        vcl-check:
          files: ["!$test", "**/fastly/internal/vcl/check/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/vcl/builtin$
            - terraform-provider-fastly/fastly/internal/vcl/pcre$
            - terraform-provider-fastly/fastly/internal/vcl/program$
            - terraform-provider-fastly/fastly/internal/vcl/syntax$
            - terraform-provider-fastly/fastly/internal/words$
          deny: *ours
        vcl-builtin:
          files: ["!$test", "**/fastly/internal/vcl/builtin/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/vcl/pcre$
          deny: *ours
        vcl-run:
          files: ["!$test", "**/fastly/internal/vcl/run/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/vcl/builtin$
            - terraform-provider-fastly/fastly/internal/vcl/pcre$
            - terraform-provider-fastly/fastly/internal/vcl/program$
            - terraform-provider-fastly/fastly/internal/vcl/syntax$
            - terraform-provider-fastly/fastly/internal/words$
          deny: *ours
        model:
          files: ["!$test", "**/fastly/internal/service/model/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/lcs$
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/computepkg$
          deny: *ours
        check-and-planner:
          files: ["!$test", "**/fastly/internal/service/check/*.go", "**/fastly/internal/service/planner/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/computepkg$
            - terraform-provider-fastly/fastly/internal/vcl/check$
            - terraform-provider-fastly/fastly/internal/vcl/program$
            - terraform-provider-fastly/fastly/internal/words$
            - terraform-provider-fastly/fastly/internal/service/model$
          deny: *ours
        version:
          files: ["!$test", "**/fastly/internal/service/version/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/computepkg$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/parallel$
          deny: *ours
        engine:
          files: ["!$test", "**/fastly/internal/service/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/ledger$
            - terraform-provider-fastly/fastly/internal/vcl/check$
            - terraform-provider-fastly/fastly/internal/vcl/program$
            - terraform-provider-fastly/fastly/internal/words$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/service/check$
            - terraform-provider-fastly/fastly/internal/service/planner$
            - terraform-provider-fastly/fastly/internal/service/version$
            - terraform-provider-fastly/fastly/internal/parallel$
          deny: *ours
        lookup:
          files: ["!$test", "**/fastly/internal/service/lookup/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/parallel$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/service/version$
            - terraform-provider-fastly/fastly/internal/words$
          deny: *ours
        pinned-engine:
          files: ["!$test", "**/fastly/internal/service/pinned/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/ledger$
            - terraform-provider-fastly/fastly/internal/service$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/service/check$
            - terraform-provider-fastly/fastly/internal/service/planner$
            - terraform-provider-fastly/fastly/internal/service/version$
          deny: *ours
        crud:
          files: ["!$test", "**/fastly/internal/crud/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
          deny: *ours
        shim:
          files: ["!$test", "**/fastly/internal/shim/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/crud$
            - terraform-provider-fastly/fastly/internal/ledger$
            - terraform-provider-fastly/fastly/internal/parallel$
          deny: *ours
        servicevalue:
          files: ["!$test", "**/fastly/internal/servicevalue/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/crud$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/shim$
          deny: *ours
        planjson:
          files: ["!$test", "**/fastly/internal/planjson/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/input$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/servicevalue$
            - terraform-provider-fastly/fastly/internal/shim$
          deny: *ours
        report:
          files: ["!$test", "**/fastly/internal/review/report/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/lcs$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/vcl/check$
            - terraform-provider-fastly/fastly/internal/vcl/program$
            - terraform-provider-fastly/fastly/internal/words$
            - terraform-provider-fastly/fastly/internal/service$
            - terraform-provider-fastly/fastly/internal/service/model$
          deny: *ours
        harm:
          files: ["!$test", "**/fastly/internal/review/harm/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/review/report$
            - terraform-provider-fastly/fastly/internal/service/model$
          deny: *ours
        simulate:
          files: ["!$test", "**/fastly/internal/simulate/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/service/check$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/vcl/
            - terraform-provider-fastly/fastly/internal/words$
          deny: *ours
        simulate-subcommand:
          files: ["!$test", "**/fastly/internal/simulate/*/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/input$
            - terraform-provider-fastly/fastly/internal/planjson$
            - terraform-provider-fastly/fastly/internal/progress$
            - terraform-provider-fastly/fastly/internal/service/lookup$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/service/version$
            - terraform-provider-fastly/fastly/internal/simulate
            - terraform-provider-fastly/fastly/internal/vcl/
            - terraform-provider-fastly/fastly/internal/words$
            - terraform-provider-fastly/fastly/internal/parallel$
          deny: *ours
        subcommands:
          files: ["!$test", "**/fastly/internal/review/*.go", "**/fastly/internal/review/release/*.go", "**/fastly/internal/export/*.go", "**/fastly/internal/vclcheck/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/input$
            - terraform-provider-fastly/fastly/internal/crud$
            - terraform-provider-fastly/fastly/internal/shim$
            - terraform-provider-fastly/fastly/internal/vcl/check$
            - terraform-provider-fastly/fastly/internal/vcl/program$
            - terraform-provider-fastly/fastly/internal/words$
            - terraform-provider-fastly/fastly/internal/service$
            - terraform-provider-fastly/fastly/internal/service/lookup$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/service/check$
            - terraform-provider-fastly/fastly/internal/service/planner$
            - terraform-provider-fastly/fastly/internal/service/version$
            - terraform-provider-fastly/fastly/internal/ownership$
            - terraform-provider-fastly/fastly/internal/pemtext$
            - terraform-provider-fastly/fastly/internal/planjson$
            - terraform-provider-fastly/fastly/internal/review/harm$
            - terraform-provider-fastly/fastly/internal/review/release$
            - terraform-provider-fastly/fastly/internal/review/report$
            - terraform-provider-fastly/fastly/internal/vclcheck$
            - terraform-provider-fastly/fastly/internal/parallel$
          deny: *ours
        visitors:
          files: ["!$test", "**/fastly/internal/review/visitors/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/planjson$
            - terraform-provider-fastly/fastly/internal/review/harm$
            - terraform-provider-fastly/fastly/internal/review/report$
            - terraform-provider-fastly/fastly/internal/simulate
            - terraform-provider-fastly/fastly/internal/vcl/
            - terraform-provider-fastly/fastly/internal/words$
          deny: *ours
        resources-and-actions:
          files: ["!$test", "**/fastly/internal/resources/**", "**/fastly/internal/actions/**", "!**/resourcetest/**"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api
            - terraform-provider-fastly/fastly/internal/catalog
            - terraform-provider-fastly/fastly/internal/computepkg
            - terraform-provider-fastly/fastly/internal/crud
            - terraform-provider-fastly/fastly/internal/ledger
            - terraform-provider-fastly/fastly/internal/ownership$
            - terraform-provider-fastly/fastly/internal/pemtext$
            - terraform-provider-fastly/fastly/internal/export
            - terraform-provider-fastly/fastly/internal/resources
            - terraform-provider-fastly/fastly/internal/review/release$
            - terraform-provider-fastly/fastly/internal/review/report
            - terraform-provider-fastly/fastly/internal/service
            - terraform-provider-fastly/fastly/internal/servicevalue$
            - terraform-provider-fastly/fastly/internal/shim
            - terraform-provider-fastly/fastly/internal/vcl/check$
            - terraform-provider-fastly/fastly/internal/vcl/program$
            - terraform-provider-fastly/fastly/internal/words$
            - terraform-provider-fastly/fastly/internal/parallel$
          deny: *ours
        entries-parts:
          files: ["!$test", "**/fastly/internal/resources/entries/container/*.go", "**/fastly/internal/resources/entries/contents/*.go", "**/fastly/internal/resources/entries/kv/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/api$
            - terraform-provider-fastly/fastly/internal/crud$
            - terraform-provider-fastly/fastly/internal/shim$
          deny: *ours
        functions:
          files: ["!$test", "**/fastly/internal/functions/*.go"]
          list-mode: lax
          allow:
            - terraform-provider-fastly/fastly/internal/catalog$
            - terraform-provider-fastly/fastly/internal/crud$
            - terraform-provider-fastly/fastly/internal/service/model$
            - terraform-provider-fastly/fastly/internal/servicevalue$
            - terraform-provider-fastly/fastly/internal/shim$
            - terraform-provider-fastly/fastly/internal/simulate$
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
        # These three follow the rows in the emulator's doc.go.
        emulator-bottom:
          files: ["!$test", "**/fastly/internal/emulator/{rest,airuntime,dns,network,objectstorage,service,tls}/*.go"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/emulator/rest$]
          deny: *ours
        emulator-middle:
          files: ["!$test", "**/fastly/internal/emulator/{apisecurity,domain,legacy,purge,store,user}/*.go"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/emulator/rest$, terraform-provider-fastly/fastly/internal/emulator/service$]
          deny: *ours
        emulator-top:
          files: ["!$test", "**/fastly/internal/emulator/{ngwaf,observability}/*.go"]
          list-mode: lax
          allow: [terraform-provider-fastly/fastly/internal/emulator/rest$, terraform-provider-fastly/fastly/internal/emulator/service$, terraform-provider-fastly/fastly/internal/emulator/user$]
          deny: *ours
        emulator-stays-out-of-the-provider:
          files: ["!$test", "!**/fastly/cli/**", "!**/fastly/internal/acctest/**", "!**/fastly/internal/emulator/**", "!**/fastly/internal/resources/resourcetest/**", "!**/fastly/internal/service/servicetest/**"]
          deny:
            - { pkg: terraform-provider-fastly/fastly/internal/emulator, desc: it is for tests and the emulator subcommand }
        harness-stays-in-tests:
          files: ["!$test", "!**/fastly/internal/acctest/**", "!**/fastly/internal/emulator/apitest/**"]
          deny:
            - { pkg: terraform-provider-fastly/fastly/internal/acctest, desc: &tests it is for tests }
            - { pkg: terraform-provider-fastly/fastly/internal/emulator/apitest, desc: *tests }
            - { pkg: terraform-provider-fastly/fastly/internal/resources/resourcetest, desc: *tests }
            - { pkg: terraform-provider-fastly/fastly/internal/service/servicetest, desc: *tests }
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
