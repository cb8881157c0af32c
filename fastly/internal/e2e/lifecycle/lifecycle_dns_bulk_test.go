//go:build !race

package lifecycle

import "terraform-provider-fastly/fastly/internal/acctest/fixture"

func init() {
	lifecycleAreas = append(lifecycleAreas, lifecycleArea{
		Name:  "dns",
		Needs: `resource "fastly_tsig_key" "dns" { count = 2; name = "needed${count.index}"; algorithm = "hmac-sha256"; secret = "bmVlZGVk" }`,
		Rows: []lifecycleRow{{
			Type: "fastly_dns_zone", Path: fixture.ZonesPath + "/{id}",
			Stages: []lifecycleStage{{
				Config: `name = "a.example."`,
				Holds:  `{ name = "a.example.", type = "secondary", description = null, xfr_config_inbound = { inbound_tsig_key_id = null, primaries = [] } }`,
			}, {
				Config: `name = "a.example."; description = "a & é"
					xfr_config_inbound { inbound_tsig_key_id = fastly_tsig_key.dns[0].id; primaries { address = "192.0.2.1"; description = "first" } }`,
				Holds: `{ description = "a & é"
					xfr_config_inbound = { inbound_tsig_key_id = fastly_tsig_key.dns[0].id, primaries = [{ address = "192.0.2.1", description = "first" }] } }`,
			}, {
				Config: `name = "a.example."; description = "second"
					xfr_config_inbound { inbound_tsig_key_id = fastly_tsig_key.dns[1].id
						primaries { address = "192.0.2.3"; description = "third" }; primaries { address = "192.0.2.2" } }`,
				Holds: `{ description = "second", xfr_config_inbound = { inbound_tsig_key_id = fastly_tsig_key.dns[1].id
					primaries = [{ address = "192.0.2.3", description = "third" }, { address = "192.0.2.2", description = null }] } }`,
			}},
		}, {
			// The block stays while it loses its last primary and then its key.
			Type: "fastly_dns_zone", Name: "emptied", Path: fixture.ZonesPath + "/{id}", Unreadable: []string{"xfr_config_inbound"},
			Stages: []lifecycleStage{{
				Config: `name = "c.example."; xfr_config_inbound {}`,
				Holds:  `{ xfr_config_inbound = { inbound_tsig_key_id = null, primaries = [] } }`,
			}, {
				Config: `name = "c.example."; xfr_config_inbound { primaries { address = "192.0.2.1" } }`,
				Holds:  `{ xfr_config_inbound = { primaries = [{ address = "192.0.2.1" }] } }`,
			}, {
				Config: `name = "c.example."; xfr_config_inbound { inbound_tsig_key_id = fastly_tsig_key.dns[0].id }`,
				Holds:  `{ xfr_config_inbound = { inbound_tsig_key_id = fastly_tsig_key.dns[0].id, primaries = [] } }`,
			}},
		}, {
			Type: "fastly_dns_zone", Name: "renamed", Path: fixture.ZonesPath + "/{id}",
			Stages: []lifecycleStage{
				{Config: `name = "b.example."`, Holds: `{ name = "b.example." }`, Replaces: []string{"name"}},
				{Config: `name = "Bücher.example"`, Holds: `{ name = "xn--bcher-kva.example." }`, Replaces: []string{"name"}},
			},
		}, {
			Type: "fastly_tsig_key", Path: fixture.TSIGKeysPath + "/{id}", Unreadable: []string{"secret"},
			Stages: []lifecycleStage{{
				Config: `name = "one"; algorithm = "hmac-sha256"; secret = "Zmlyc3Q=\r\n"`,
				Holds:  `{ name = "one", algorithm = "hmac-sha256", description = null }`, Sends: `"secret":"Zmlyc3Q="`,
			}, {
				Config: `name = "two"; algorithm = "hmac-sha512"; secret = "c2Vjb25k"; description = "a & é"`,
				Holds:  `{ name = "two", algorithm = "hmac-sha512", description = "a & é" }`, Sends: `"secret":"c2Vjb25k"`,
			}, {
				Config: `name = "two"; algorithm = "hmac-sha512"; secret = "c2Vjb25k"; description = "second"`,
				Holds:  `{ description = "second" }`,
			}},
		}, {
			Type: "fastly_tsig_key", Name: "write_only", Path: fixture.TSIGKeysPath + "/{id}", Unreadable: []string{"secret", "secret_wo_version"},
			Stages: []lifecycleStage{
				{Config: `name = "wo"; algorithm = "hmac-sha256"; secret = "dGhpcmQ="`, Holds: `{ name = "wo" }`, Sends: `"secret":"dGhpcmQ="`},
				{Config: `name = "wo"; algorithm = "hmac-sha256"; secret_wo = "Zm91cnRo"; secret_wo_version = 1`, Holds: `{ name = "wo" }`, Sends: `"secret":"Zm91cnRo"`},
				{Config: `name = "wo"; algorithm = "hmac-sha256"; secret_wo = "ZmlmdGg="; secret_wo_version = 2`, Holds: `{ name = "wo" }`, Sends: `"secret":"ZmlmdGg="`},
			},
		}},
	})
}
