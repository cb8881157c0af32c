//go:build !race

package lifecycle

import "terraform-provider-fastly/fastly/internal/acctest/fixture"

func init() {
	const (
		path        = "/api-security/v1/services/{service_id}"
		first       = `service_id = local.service_ids[0]; `
		second      = `service_id = local.service_ids[1]; `
		getOrders   = first + `method = "get"; domain = "api.example.com"; path = "/orders"; `
		tagged      = first + `method = "GET"; domain = "api.example.com"; path = "/tagged"; tag_ids = `
		firstTagID  = "fastly_api_security_operation_tag.apisecurity[0].tag_id"
		secondTagID = "fastly_api_security_operation_tag.apisecurity[1].tag_id"
	)
	replaces := []string{"service_id", "method", "domain", "path"}
	lifecycleAreas = append(lifecycleAreas, lifecycleArea{
		Name:  "apisecurity",
		Needs: `resource "fastly_api_security_operation_tag" "apisecurity" { count = 2; ` + first + `name = "needed${count.index}" }`,
		Rows: []lifecycleRow{{
			Type: fixture.OperationType, Path: path + "/operations/{operation_id}",
			Stages: []lifecycleStage{
				{Config: getOrders, Holds: `{ method = "GET", domain = "api.example.com", path = "/orders", description = null, tag_ids = null }`},
				{Config: getOrders + `description = "a & é"; tag_ids = []`, Holds: `{ description = "a & é", tag_ids = null }`},
				{Config: getOrders + `description = "second"`, Holds: `{ description = "second" }`},
			},
		}, {
			Type: fixture.OperationType, Name: "tagged", Path: path + "/operations/{operation_id}",
			Stages: []lifecycleStage{
				{Config: tagged + `[` + secondTagID + `]`, Holds: `{ tag_ids = [` + secondTagID + `] }`},
				{Config: tagged + `[` + firstTagID + `, ` + secondTagID + `]`, Holds: `{ tag_ids = toset([` + firstTagID + `, ` + secondTagID + `]) }`},
			},
		}, {
			Type: fixture.OperationType, Name: "replaced", Path: path + "/operations/{operation_id}",
			Stages: []lifecycleStage{
				{Config: first + `method = "PUT"; domain = "a.example"; path = "/a"`, Holds: `{ method = "PUT", domain = "a.example", path = "/a" }`, Replaces: replaces},
				{Config: second + `method = "POST"; domain = "Bücher.example"; path = "/b"`, Holds: `{ method = "POST", domain = "xn--bcher-kva.example", path = "/b" }`, Replaces: replaces},
			},
		}, {
			Type: fixture.OperationTagType, Path: path + "/tags/{tag_id}",
			Stages: []lifecycleStage{
				{Config: first + `name = "one"`, Holds: `{ name = "one", description = null }`},
				{Config: first + `name = "two é"; description = "a & é"`, Holds: `{ name = "two é", description = "a & é" }`},
				{Config: first + `name = "two é"; description = "second"`, Holds: `{ name = "two é", description = "second" }`},
			},
		}, {
			Type: fixture.OperationTagType, Name: "moved", Path: path + "/tags/{tag_id}",
			Stages: []lifecycleStage{
				{Config: first + `name = "moved"`, Holds: `{ name = "moved" }`, Replaces: []string{"service_id"}},
				{Config: second + `name = "moved"`, Holds: `{ name = "moved" }`, Replaces: []string{"service_id"}},
			},
		}},
	})
}
