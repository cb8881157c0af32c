package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var importIDPattern = regexp.MustCompile(`^([A-Za-z0-9]+)(?:@([1-9][0-9]{0,8}))?$`)

// ParseImportID reads ID or ID@version. The version is 0 when none is given.
func ParseImportID(text string) (id string, version int, err error) {
	match := importIDPattern.FindStringSubmatch(strings.TrimSpace(text))
	if match == nil {
		return "", 0, fmt.Errorf("%q is not a service's ID: give the ID, or ID@version where version is 1 or more", text)
	}
	version, _ = strconv.Atoi(match[2])
	return match[1], version, nil
}

// PinnedID returns the ID of a pinned resource, which import takes too: service_id/version/name, or service_id/version for a
// kind without names.
func PinnedID(serviceID string, version int, name string) string {
	if name == "" {
		return fmt.Sprintf("%s/%d", serviceID, version)
	}
	return fmt.Sprintf("%s/%d/%s", serviceID, version, name)
}

// PinnedIDForm describes the form of a PinnedID, for messages and docs.
func PinnedIDForm(named bool) string {
	if named {
		return "service_id/version/name"
	}
	return "service_id/version"
}

// ParsePinnedID splits a PinnedID. All that follows the version is the name, slashes included.
func ParsePinnedID(text string, named bool) (serviceID string, version int, name string, err error) {
	serviceID, rest, _ := strings.Cut(strings.TrimRight(text, "\r\n"), "/")
	number, name, _ := strings.Cut(rest, "/")
	if serviceID, version, err = ParseImportID(serviceID + "@" + number); err != nil || named == (name == "") {
		return "", 0, "", fmt.Errorf("%q is not of the form %s", text, PinnedIDForm(named))
	}
	return serviceID, version, name, nil
}
