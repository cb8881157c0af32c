package rules

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"terraform-provider-fastly/fastly/internal/acctest"
)

// Each of the six rules for live data is one table. The files named rules_AREA_test.go add the rows of their types.

var rulesProvider = flag.String("rules.provider", "", "the folder of another build of the provider, to see which rows it fails")

type rule int

const (
	createTakesNothing rule = iota
	deleteRemovesOnlyDeclared
	unknownIsNoChange
	successMeansLive
	orderIsRefused
	onlyHarmlessIsPrinted
)

// ruleRow is one story. Arrange brings the account and state to where it starts, and returns the change to try.
type ruleRow struct {
	Name    string
	Arrange func(t *testing.T, w *acctest.Workspace) ruleChange
}

// ruleChange is one command, and what has to be true after it.
type ruleChange struct {
	// Name is for a change that is given to inTurn, and Before, which is optional, prepares it when its turn comes.
	Name   string
	Before func()
	Config string
	// Flags are given to the plan, as in "-refresh=false" or "-destroy".
	Flags []string
	// PlanRefuses has phrases of the error with which the plan fails, and ApplyRefuses the same for the apply.
	// With neither, the apply has to succeed and, unless there are Flags, leave an empty plan.
	PlanRefuses, ApplyRefuses []string
	// Live reads from the emulator what the story is about. That has to end as Want, or as it began if Want is nil.
	Live func() table
	Want table
	// Hidden has text that no output may hold.
	Hidden []string
	// Then, which is optional, goes on with the story, such as by taking the way out that an error names.
	Then func()

	turns []ruleChange
}

// inTurn has several changes share a row's setup, which often costs more than they do. Each is a subtest, and starts where the
// last one ended, so those that are refused go first. One that has no Live has the row's.
func inTurn(changes ...ruleChange) ruleChange { return ruleChange{turns: changes} }

var ruleRows = map[rule][]ruleRow{}

func addRows(r rule, rows ...ruleRow) { ruleRows[r] = append(ruleRows[r], rows...) }

func TestRule1ACreateNeverTakesWhatExists(t *testing.T) { testRule(t, createTakesNothing) }
func TestRule2ADeleteRemovesOnlyWhatWasDeclared(t *testing.T) {
	testRule(t, deleteRemovesOnlyDeclared)
}
func TestRule3AnUnknownIsNotAChange(t *testing.T)     { testRule(t, unknownIsNoChange) }
func TestRule4SuccessMeansLive(t *testing.T)          { testRule(t, successMeansLive) }
func TestRule5WhatNeedsAnOrderIsRefused(t *testing.T) { testRule(t, orderIsRefused) }
func TestRule6OnlyWhatIsHarmlessIsPrinted(t *testing.T) {
	testRule(t, onlyHarmlessIsPrinted)
}

func testRule(t *testing.T, r rule) {
	t.Parallel()
	for _, row := range ruleRows[r] {
		t.Run(row.Name, func(t *testing.T) {
			w := acctest.New(t)
			w.UseFolder(*rulesProvider)
			row.Arrange(t, w).check(t, w)
		})
	}
}

func (c ruleChange) check(t *testing.T, w *acctest.Workspace) {
	if c.turns == nil {
		c.try(t, w)
	}
	for _, turn := range c.turns {
		if turn.Live == nil {
			turn.Live = c.Live
		}
		t.Run(turn.Name, func(t *testing.T) { turn.try(t, w) })
	}
}

func (c ruleChange) try(t *testing.T, w *acctest.Workspace) {
	if c.Before != nil {
		c.Before()
	}
	if c.Want == nil {
		c.Want = c.Live()
		require.NotEmpty(t, c.Want, "a story that starts with nothing live cannot show that nothing is lost")
	}
	w.Config(c.Config)
	result := c.run(t, w)
	refusal := slices.Concat(c.PlanRefuses, c.ApplyRefuses)
	require.Equal(t, refusal != nil, result.Status != 0, result.Output)
	if c.ApplyRefuses != nil {
		require.Contains(t, result.Text(), "will perform the following actions", "the plan should succeed")
	}
	_, errorText, _ := strings.Cut(result.Text(), "Error: ")
	for _, phrase := range refusal {
		assert.Contains(t, errorText, phrase)
	}
	for _, text := range c.Hidden {
		assert.NotContains(t, result.Output, text)
	}
	require.Equal(t, c.Want, c.Live(), result.Output)
	if refusal == nil && c.Flags == nil {
		w.RequireEmptyPlan()
	}
	if c.Then != nil {
		c.Then()
	}
}

// run plans the change, and applies it unless the plan has to refuse it.
func (c ruleChange) run(t *testing.T, w *acctest.Workspace) acctest.Result {
	switch {
	case c.PlanRefuses != nil:
		return w.Run(append([]string{"plan"}, c.Flags...)...)
	case c.Hidden == nil:
		return w.Run(append([]string{"apply", "-auto-approve"}, c.Flags...)...)
	}
	// One command for both would not print a warning of the apply that has the title of one in the plan.
	plan := w.Run(append([]string{"plan", "-out=rule.tfplan"}, c.Flags...)...)
	require.Zero(t, plan.Status, plan.Output)
	result := w.Run("apply", "rule.tfplan")
	result.Output = plan.Output + result.Output
	return result
}
