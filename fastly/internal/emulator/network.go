package emulator

import "net/http"

// networkRoutes describe a made-up network, on addresses that are reserved for documentation.
func networkRoutes(r *router) {
	r.add(http.MethodGet, &route{pattern: "/public-ip-list", public: true, handler: func(*call) (any, error) {
		return wire{"addresses": []string{"203.0.113.0/24", "198.51.100.0/24"}, "ipv6_addresses": []string{"2001:db8:2::/48", "2001:db8:1::/48"}}, nil
	}})
	r.classic(http.MethodGet, "/datacenters", func(*call) (any, error) {
		at := func(latitude, longitude float64) wire {
			return wire{"x": 0, "y": 0, "latitude": latitude, "longitude": longitude}
		}
		return []wire{
			{"code": "AMS", "name": "Amsterdam", "group": "Europe", "coordinates": at(52.3, 4.8), "shield": "amsterdam-nl"},
			{"code": "WDC", "name": "Ashburn", "group": "United States", "coordinates": at(39, -77.5)},
		}, nil
	})
}
