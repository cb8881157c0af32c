// Command terraform-provider-fastly is an unofficial Terraform provider for Fastly.
package main

import (
	"os"

	"terraform-provider-fastly/fastly/cli"
)

// version is declared here alone: the makefile reads this line.
var version = "0.1.0"

func main() {
	os.Exit(cli.Main(version))
}
