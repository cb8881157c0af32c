package report

// DangerType classifies a Danger. Users write it after --fail-on.
type DangerType string

// These are the types of danger.
const (
	PlanFailed       DangerType = "plan_failed"
	VCLError         DangerType = "vcl_error"
	DataLoss         DangerType = "data_loss"
	DomainRemoved    DangerType = "domain_removed"
	UndoesOutside    DangerType = "undoes_outside_change"
	WeakerProtection DangerType = "weaker_protection"
	WiderAccess      DangerType = "wider_access"
	ReleasesDraft    DangerType = "releases_draft"
	Destroys         DangerType = "destroys_resource"
	UnknownType      DangerType = "unknown_type"
	VCLUnchecked     DangerType = "vcl_unchecked"
	New5xx           DangerType = "new_5xx"
	New4xx           DangerType = "new_4xx"
	Immediate        DangerType = "immediate"
)

// DangerOrder has the types of danger, the worst first.
var DangerOrder = []DangerType{
	PlanFailed, VCLError, DataLoss, DomainRemoved, UndoesOutside, WeakerProtection, WiderAccess, ReleasesDraft, Destroys, UnknownType, New5xx, New4xx, VCLUnchecked, Immediate,
}

var dangerTitles = map[DangerType]string{
	PlanFailed: "The plan failed", VCLError: "The VCL has an error", VCLUnchecked: "Some VCL was not checked",
	DataLoss: "Data is lost", DomainRemoved: "A domain goes", UndoesOutside: "A change is undone",
	WeakerProtection: "Protection is weaker", WiderAccess: "Access is wider",
	ReleasesDraft: "A draft is released", Destroys: "A resource is destroyed", UnknownType: "A change cannot be judged",
	New5xx: "Requests newly get a 5xx", New4xx: "Requests newly get a 4xx", Immediate: "Takes effect at once",
}
