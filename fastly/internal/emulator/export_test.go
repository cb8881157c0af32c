package emulator

import "terraform-provider-fastly/fastly/internal/emulator/rest"

// NewRouter lets the evidence tests ask which routes exist.
var NewRouter = newRouter

// Account lets a replay plant what the recorded account held and no request can make.
func (s *Server) Account() *rest.Account { return s.account }
