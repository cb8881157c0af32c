package site

import (
	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/catalog"
	"terraform-provider-fastly/fastly/internal/service/model"
)

// Samples fills in what the shared samples cannot know: the stores that a Compute service links to.
type Samples struct {
	serviceType catalog.ServiceType
	stores      map[string]string
	code        string
}

// NewSamples makes the package and the stores that the samples of a Compute service need.
func NewSamples(w *acctest.Workspace, serviceType catalog.ServiceType) Samples {
	s := Samples{serviceType: serviceType, stores: map[string]string{}}
	if serviceType == catalog.Compute {
		s.code = w.Package("app.tar.gz", "code")
		for _, name := range []string{"resourceid0", "resourceid1"} {
			s.stores[name] = w.Do("POST", "/resources/stores/config", "name", name).Text("id")
		}
	}
	return s
}

// Blocks returns a block of every kind, filled in for a round.
func (s Samples) Blocks(round acctest.Round) model.Blocks {
	blocks := acctest.Samples(s.serviceType, round)
	for _, link := range blocks[catalog.ResourceLink] {
		link["resource_id"] = catalog.Value{Text: s.stores[link["resource_id"].Text]}
	}
	if s.code != "" {
		blocks[catalog.Package] = []catalog.Object{{"filename": {Text: s.code}}}
	}
	return blocks
}
