package rules

import (
	"flag"
	"slices"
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
}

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
	if c.Want == nil {
		c.Want = c.Live()
		require.NotEmpty(t, c.Want, "a story that starts with nothing live cannot show that nothing is lost")
	}
	w.Config(c.Config)
	result := w.Run(append([]string{"plan", "-out=rule.tfplan"}, c.Flags...)...)
	output := result.Output
	if c.PlanRefuses == nil {
		require.Zero(t, result.Status, result.Output)
		result = w.Run("apply", "rule.tfplan")
		output += result.Output
	}
	refusal := slices.Concat(c.PlanRefuses, c.ApplyRefuses)
	require.Equal(t, refusal != nil, result.Status != 0, output)
	for _, phrase := range refusal {
		assert.Contains(t, result.Text(), phrase)
	}
	for _, text := range c.Hidden {
		assert.NotContains(t, output, text)
	}
	require.Equal(t, c.Want, c.Live(), output)
	if refusal == nil && c.Flags == nil {
		w.RequireEmptyPlan()
	}
	if c.Then != nil {
		c.Then()
	}
}
