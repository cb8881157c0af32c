package emulator

// DictionaryItems returns the items of a dictionary by key. It lets a test see those of a write-only one, which the API never shows.
func (s *Server) DictionaryItems(serviceID, dictionaryID string) map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	items := map[string]string{}
	for key, member := range s.account.services[serviceID].dictionaries[dictionaryID].items.members {
		items[key] = member.value.values["item_value"]
	}
	return items
}
