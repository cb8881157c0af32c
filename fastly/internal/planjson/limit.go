package planjson

import (
	"bytes"
	"fmt"
	"slices"
)

// maxBlocks bounds one service. A block takes kilobytes to check however short its JSON is, and a logging endpoint's default format
// tens of kilobytes to simulate. website/docs/guides/limits.md lists the limit.
const maxBlocks = 50_000

// CheckBlocks refuses a document in which a service has too many blocks to hold in memory. The name is that of its file.
func (d *Document) CheckBlocks(name string) error {
	refuse := func(address string) error {
		return fmt.Errorf("%q has more than 50,000 blocks in %q, which is the limit for a service: split the service, or move its data to dictionaries and ACLs", name, address)
	}
	for _, resource := range Managed(slices.Concat(d.ResourceChanges, d.ResourceDrift)) {
		if IsService(resource.Type) && (resource.Change.Before.hasTooManyBlocks() || resource.Change.After.hasTooManyBlocks()) {
			return refuse(resource.Address)
		}
	}
	for _, resource := range d.State() {
		if IsService(resource.Type) && resource.Values.hasTooManyBlocks() {
			return refuse(resource.Address)
		}
	}
	for _, resource := range d.Resources {
		for _, instance := range resource.Instances {
			if IsService(resource.Type) && instance.Attributes.hasTooManyBlocks() {
				return refuse(inModule(resource.Module, resource.Type+"."+resource.Name))
			}
		}
	}
	return nil
}

// hasTooManyBlocks counts the elements of every list, since each name in a list of domains stands for a block too.
// It decodes only a value that has enough commas to separate that many.
func (e encoded) hasTooManyBlocks() bool {
	if bytes.Count(e, []byte(",")) < maxBlocks {
		return false
	}
	count := 0
	for _, attribute := range e.decode().partsIf(object) {
		count += len(attribute.partsIf(list))
	}
	return count > maxBlocks
}
