// Package network serves the lists of Fastly's IP ranges and POPs.
package network

import (
	"fmt"
	"net/http"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

// AddRoutes serves the lists of Fastly's IP ranges and POPs. The data is made up, and its addresses are
// reserved for documentation.
func AddRoutes(r *rest.Router) {
	r.Add(http.MethodGet, &rest.Route{Pattern: "/public-ip-list", Public: true, Handler: func(*rest.Call) (any, error) {
		// Fastly has at least ten IPv4 ranges, and only three are reserved for documentation, so one of those is split.
		var addresses []string
		for part := range 16 {
			addresses = append(addresses, fmt.Sprintf("203.0.113.%d/28", part*16))
		}
		return rest.JSON{"addresses": append(addresses, "198.51.100.0/24"), "ipv6_addresses": []string{"2001:db8:2::/48", "2001:db8:1::/48"}}, nil
	}})
	r.AddRateLimited(http.MethodGet, "/datacenters", func(*rest.Call) (any, error) {
		at := func(latitude, longitude float64) rest.JSON {
			return rest.JSON{"x": 0, "y": 0, "latitude": latitude, "longitude": longitude}
		}
		return []rest.JSON{
			{"code": "AMS", "name": "Amsterdam", "group": "Europe", "coordinates": at(52.3, 4.8), "shield": "amsterdam-nl"},
			{"code": "WDC", "name": "Ashburn", "group": "United States", "coordinates": at(39, -77.5)},
		}, nil
	})
}
