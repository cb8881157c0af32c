package planjson

// AtFastly returns the resources that Fastly has before a plan's apply, and after it. Those at the addresses in stateOnly,
// such as one that is forgotten, stay as they were.
func (o *Outcome) AtFastly(stateOnly map[string]bool) (before, after *Outcome) {
	before, after = &Outcome{plan: o}, new(*o)
	after.Resources = nil
	for _, resource := range o.Resources {
		if !resource.Before.IsNull() {
			old := *resource
			old.Value, old.Removed, old.Unplanned, old.planned = old.Before, false, false, resource
			if before.Resources = append(before.Resources, &old); stateOnly[old.Address] {
				resource = &old
			}
		}
		if !resource.Removed {
			after.Resources = append(after.Resources, resource)
		}
	}
	return before, after
}

// HasPlan reports whether the resources are those of a plan, from before it or after it.
func (o *Outcome) HasPlan() bool { return o.IsPlan || o.plan != nil }
