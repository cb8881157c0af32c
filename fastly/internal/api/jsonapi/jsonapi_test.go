package jsonapi

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestADocumentKeepsRelationshipsApartFromAttributes(t *testing.T) {
	document, err := Document("thing", "", struct {
		ID     string       `json:"id"`
		Name   string       `json:"name"`
		Owner  Relationship `json:"owner,omitzero"`
		Parts  Relationship `json:"parts,omitzero"`
		Unsent Relationship `json:"unsent,omitzero"`
	}{Name: "a", Owner: ToOne("user", "u"), Parts: ToMany("part")})
	require.NoError(t, err)
	encoded, err := json.Marshal(document)
	require.NoError(t, err)
	assert.JSONEq(t, `{"data": {"type": "thing", "attributes": {"name": "a"},
		"relationships": {"owner": {"data": {"id": "u", "type": "user"}}, "parts": {"data": []}}}}`, string(encoded))
}

func TestADocumentWithoutDataIsAnError(t *testing.T) {
	_, err := FlattenDocument([]byte(`{"included": []}`))
	assert.EqualError(t, err, "it lacks an ID")
}
