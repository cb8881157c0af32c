package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly/internal/api"
	"terraform-provider-fastly/fastly/internal/input"
	"terraform-provider-fastly/fastly/internal/planjson"
	"terraform-provider-fastly/fastly/internal/review/report"
	"terraform-provider-fastly/fastly/internal/review/visitors"
	"terraform-provider-fastly/fastly/internal/service/lookup"
	"terraform-provider-fastly/fastly/internal/simulate/batch"
	"terraform-provider-fastly/fastly/internal/simulate/source"
)

const requestsHelp = `

--requests FILE simulates requests before and after, and lists those whose status, redirect, headers or caching differ,
or that reach another backend, address or URL. FILE is an access log, a HAR file, a list of URLs or a JSON list of requests.
Of a request, only the method, the host, the path and the names in the query are printed.`

// requestFlags holds --requests and the flags that go with it, which summary and diff share.
type requestFlags struct {
	path, resource string
	inputs         []string
}

func (f *requestFlags) addFlags(command *cobra.Command) {
	command.Long += requestsHelp
	command.Flags().StringVar(&f.path, "requests", "", "show what changes for the requests in this `file`, such as an access log")
	command.Flags().StringArrayVar(&f.inputs, "inputs", nil, "with --requests, read items, entries and other inputs of the simulation from this JSON `file`; can be repeated")
}

// check takes the other files that the command reads.
func (f *requestFlags) check(command *cobra.Command, others ...string) error {
	files := slices.Concat(others, f.inputs, []string{f.path})
	switch first := slices.Index(files, input.Standard); {
	case f.path == "" && command.Flags().Changed("requests"):
		return errors.New("--requests needs the name of a file")
	case f.path == "" && (f.inputs != nil || f.resource != ""):
		return errors.New("--inputs and --resource are for simulating requests: add --requests")
	case first >= 0 && slices.Contains(files[first+1:], input.Standard):
		return errors.New("standard input can be read only once: give - for one file")
	}
	return nil
}

func (f *requestFlags) comparePlan(command *cobra.Command, plan *planjson.Document, showText bool, into *report.Report) error {
	return f.compare(command, showText, into, func(options visitors.Options) (*visitors.Comparison, error) {
		return visitors.OfPlan(plan.Outcome(), into, options)
	})
}

func (f *requestFlags) compareVersions(command *cobra.Command, client *api.Client, from, to lookup.Selector, showText bool, into *report.Report) error {
	return f.compare(command, showText, into, func(options visitors.Options) (*visitors.Comparison, error) {
		before, err := source.AtFastly(command.Context(), client, from)
		if err != nil {
			return nil, err
		}
		after, err := source.AtFastly(command.Context(), client, to)
		if err != nil {
			return nil, err
		}
		return visitors.OfVersions(before, after, options)
	})
}

// compare does nothing without --requests.
func (f *requestFlags) compare(command *cobra.Command, showText bool, into *report.Report, start func(visitors.Options) (*visitors.Comparison, error)) error {
	if f.path == "" {
		return nil
	}
	options := visitors.Options{Resource: f.resource, ShowText: showText}
	for _, path := range f.inputs {
		inputs, err := source.ReadInputs(path, command.InOrStdin())
		if err != nil {
			return err
		}
		options.Inputs = options.Inputs.Merge(inputs)
	}
	file, err := batch.Open(f.path, command.InOrStdin())
	if err != nil {
		return fmt.Errorf("--requests: %w", err)
	}
	defer file.Close()
	comparison, err := start(options)
	if err != nil {
		return err
	}
	file.Progress = command.ErrOrStderr()
	if err := comparison.Run(command.Context(), file, into); err != nil {
		return fmt.Errorf("--requests: %w", err)
	}
	return nil
}
