package service

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"terraform-provider-fastly/fastly/internal/acctest"
	"terraform-provider-fastly/fastly/internal/acctest/site"
)

func dictionaryPath(r site.Remote, name string) string {
	return "/service/" + r.ID + "/dictionary/" + r.Live("dictionary").Text(name, "id")
}

// liveKeysOfD returns the keys of the dictionary "d" of the active version.
func liveKeysOfD(r site.Remote) []string {
	return r.Get(dictionaryPath(r, "d") + "/items").Each("item_key")
}

func TestADestroyThatWouldBeRefusedDeletesNothing(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(strings.Replace(site.Config(site.Block("dictionary", "d", "")), "force_destroy = true", "", 1) + site.ItemsOfD)
	r := site.At(w, site.WWW)
	w.Emulator().ResetRequests()
	assert.Contains(t, w.Run("destroy", "-auto-approve").Text(), "version 1 is active: set force_destroy = true")
	assert.Contains(t, w.Run("apply", "-auto-approve", "-replace="+site.WWW, "-replace=fastly_service_dictionary_items.d").Text(), "version 1 is active")
	w.PlanFails("", "version 1 is active")
	assert.Empty(t, w.Writes())
	assert.Equal(t, []string{"ours"}, liveKeysOfD(r))
}

func TestADictionaryIsRemovedTogetherWithItsItems(t *testing.T) {
	w := acctest.New(t)
	w.ApplyOnly(site.Config(site.Block("dictionary", "d", "")) + site.ItemsOfD)
	assert.Contains(t, w.Apply(site.Config("")).Text(), "The apply will fail if these entries remain")
	assert.Empty(t, site.At(w, site.WWW).Live("dictionary").Items())
}
