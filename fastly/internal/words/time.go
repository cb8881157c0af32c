package words

import "time"

// Time returns a timestamp of Fastly's API as a message gives it, or "" if it cannot be read.
func Time(timestamp string) string {
	parsed, err := time.Parse(time.RFC3339, timestamp)
	if err != nil {
		return ""
	}
	return parsed.UTC().Format("2006-01-02 15:04 UTC")
}
