package service

import (
	"fmt"
	"slices"
	"time"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
	"terraform-provider-fastly/fastly/internal/words"
)

// Only the reply to a write says how much of the hourly write limit remains, and a plan never writes. So a plan goes by what
// the last applies left in the private state of its services, and otherwise assumes a whole hour of Fastly's default limit.

// plannedWrites is what the services of one Terraform run know of each other's writes.
type plannedWrites struct {
	limit api.WriteLimit
	// writes and services count what has been planned so far. Resets is the most resets that a warning has told of.
	writes, services, resets int
}

// WarnOfWrites tells of an unfinished draft, and of a plan that needs more writes than remain. It sends no request.
func (e Engine) WarnOfWrites(prior model.State, proposal Proposal) {
	subject := fmt.Sprintf("service %q", proposal.Planned.Name())
	if proposal.Planned.Name() == "" {
		subject = "this service"
	}
	switch draft := prior.Private.Unfinished.Version; {
	case proposal.usesUnfinished:
		e.Warn(fmt.Sprintf("The apply continues from version %d of %s", draft, subject),
			fmt.Sprintf("An earlier apply stopped in that draft. What it wrote is not written again, which leaves about %s.", words.Count(proposal.Writes, "write")))
	case proposal.whyNotContinued != "":
		e.Warn(fmt.Sprintf("The apply does not continue from version %d of %s", draft, subject),
			fmt.Sprintf("An earlier apply stopped in that draft, but %s. The draft stays as it is, and the apply writes all of its changes to a new one.", proposal.whyNotContinued))
	}
	for id, failed := range e.Account.failedCreatesNamed(proposal.Planned.Name()) {
		if prior.ID == "" && failed.Private.Unfinished.IsFirstVersion() {
			e.Warn("This plan starts "+subject+" again, although its create could continue", fmt.Sprintf(
				"The create of service %s stopped partway, so Terraform marked it as tainted and replaces it. %s.", id, untaintAdvice))
		}
	}
	e.Account.mutex.Lock()
	defer e.Account.mutex.Unlock()
	delete(e.Account.failedCreates, prior.ID)
	planned := &e.Account.writes
	planned.limit = planned.limit.Merge(prior.Private.WriteLimit)
	if title, detail := planned.add(subject, proposal.Writes, e.Client.Now(), e.Client.MaxLimitWait()); title != "" {
		e.Warn(title, detail)
	}
}

// budget returns the limit that the plan goes by, and a sentence that says where it comes from.
func (p *plannedWrites) budget(now time.Time) (limit api.WriteLimit, source string) {
	limit = p.limit
	if limit.PerHour = max(limit.PerHour, api.DefaultWritesPerHour); limit.Reset.After(now) {
		return limit, fmt.Sprintf("The last apply left %s until %s, and the limit is taken to be %d an hour after that.",
			words.Count(limit.Remaining, "write"), limit.Reset.UTC().Format("15:04 UTC"), limit.PerHour)
	}
	limit.Remaining, limit.Reset = limit.PerHour, now.Truncate(time.Hour).Add(time.Hour)
	return limit, fmt.Sprintf("A plan cannot ask Fastly how many writes remain, so this assumes a limit of %d an hour, with none used yet.", limit.PerHour)
}

// add counts one service's writes. It returns a warning if they make the apply wait for one more reset than the services before.
func (p *plannedWrites) add(subject string, writes int, now time.Time, maxWait time.Duration) (title, detail string) {
	if writes == 0 {
		return "", ""
	}
	p.writes, p.services = p.writes+writes, p.services+1
	limit, source := p.budget(now)
	resets := (p.writes - limit.Remaining + limit.PerHour - 1) / limit.PerHour
	if resets <= p.resets {
		return "", ""
	}
	p.resets = resets
	needs := fmt.Sprintf("The changes to %s need about %s.", subject, words.Count(writes, "write"))
	if p.services > 1 {
		needs += fmt.Sprintf(" The %d services planned so far need about %d together, and share the limit.", p.services, p.writes)
	}
	firstWait := limit.Reset.Sub(now)
	wait := roughly(firstWait + time.Duration(resets-1)*time.Hour)
	if firstWait > maxWait || resets > 1 && maxWait < time.Hour {
		return fmt.Sprintf("The apply needs about %s, and will stop at Fastly's hourly write limit", words.Count(p.writes, "write")), fmt.Sprintf(
			"%s %s If it starts now, the apply would have to wait about %s, which the provider's max_rate_limit_wait does not allow.\n\n"+
				"The next apply continues in the same draft. To finish in one apply, raise max_rate_limit_wait and the resource's timeouts, "+
				"or ask Fastly's support to raise the limit.", needs, source, wait)
	}
	return fmt.Sprintf("The apply needs about %s, and will wait for Fastly's hourly write limit", words.Count(p.writes, "write")), fmt.Sprintf(
		"%s %s If it starts now, the apply will wait about %s.\n\nAn apply stops where a wait would pass the resource's timeouts, "+
			"and the next one continues in the same draft. To finish in one apply, raise the timeouts, or ask Fastly's support to raise the limit.",
		needs, source, wait)
}

func roughly(wait time.Duration) string {
	minutes := max(int(wait.Round(time.Minute).Minutes()), 1)
	if minutes < 60 {
		return fmt.Sprintf("%d min", minutes)
	}
	return fmt.Sprintf("%d h %d min", minutes/60, minutes%60)
}

// countWrites returns how many of an apply's requests count against the hourly limit. Products have a limit of their own.
func (p Proposal) countWrites(prior model.State, c *continuation) int {
	changes := model.VersionedChanges(p.Changes)
	opensDraft := prior.ID == "" || len(changes) > 0
	if c != nil {
		changes, opensDraft = c.remaining, c.clones
	}
	return writesOf(changes) + countTrue(opensDraft) + p.writesAfterDraft(p.Changes)
}

// writesAfterDraft counts the writes that release a draft, and those that take effect outside any version.
func (r Release) writesAfterDraft(changes []model.Change) int {
	writes := countTrue(r.Stages, r.Activates)
	for _, change := range changes {
		writes += countTrue(model.ChangesContent(change))
		if change.Kind.Name == catalog.Service {
			writes += countTrue(change.Touches(catalog.NameField) || change.Touches("comment"), change.Touches(model.VersionCommentField))
		}
	}
	return writes
}

// writesOf returns about how many requests write the changes to a draft.
func writesOf(changes []model.Change) (writes int) {
	for _, change := range changes {
		writes += countTrue(!change.OnlyLinks(), change.Action == model.Recreate, model.PromotesVCL(change))
		if change.Kind.Name != catalog.Director || change.Action == model.Delete {
			continue
		}
		before, after := change.Before[model.DirectorBackends].List, change.After[model.DirectorBackends].List
		if change.Action != model.Update {
			before = nil
		}
		for _, backend := range slices.Concat(before, after) {
			writes += countTrue(slices.Contains(before, backend) != slices.Contains(after, backend))
		}
	}
	return writes
}

func countTrue(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}
