package service

import (
	"net/http"
	"slices"

	"terraform-provider-fastly/fastly/internal/emulator/rest"
)

var settingsFields = rest.Schema{
	rest.Text("general.default_host").WithDefault(""),
	rest.Number("general.default_pci").WithDefault("0").ReadOnly(),
	rest.Number("general.default_ttl").WithDefault("3600"),
	rest.Boolean("general.stale_if_error").WithDefault("0"),
	rest.Number("general.stale_if_error_ttl").WithDefault("43200"),
}

func settingsRoutes(r *router) {
	r.addRateLimited(http.MethodGet, VersionPath+"/settings", getSettings)
	r.addRateLimited(http.MethodPut, VersionPath+"/settings", requireUnlocked(updateSettings))
}

func getSettings(c *call) (any, error) {
	return c.version.addServiceAndVersion(settingsFields.Render(c.version.settings)), nil
}

func updateSettings(c *call) (any, error) {
	values, err := settingsFields.MergeAndValidate(c.version.settings, c.Params)
	if err != nil {
		return nil, err
	}
	c.version.settings = values
	return getSettings(c)
}

// featureFields are the fields that HTTP/3 and rate limiters have in common.
var featureFields = rest.Schema{
	rest.Number("feature_revision").WithDefault("1"),
	rest.Boolean("feature_update_available").WithDefault("0").ReadOnly(),
}

func http3Routes(r *router) {
	const path = VersionPath + "/http3"
	r.addRateLimited(http.MethodGet, path, getHTTP3)
	r.addRateLimited(http.MethodPost, path, requireUnlocked(enableHTTP3))
	r.addRateLimited(http.MethodDelete, path, requireUnlocked(func(c *call) (any, error) {
		c.version.http3 = nil
		return rest.StatusOK(), nil
	}))
}

func getHTTP3(c *call) (any, error) {
	feature := c.version.http3
	if feature == nil {
		return nil, rest.MessageError(http.StatusNotFound, "Not found", "")
	}
	out := c.version.addServiceAndVersion(feature.AddTimestamps(featureFields.Render(feature.Values)))
	out["id"] = feature.ID
	return out, nil
}

func enableHTTP3(c *call) (any, error) {
	if c.version.http3 != nil {
		return nil, rest.BadRequest("HTTP/3 is already enabled")
	}
	values, err := featureFields.MergeAndValidate(nil, c.Params)
	if err != nil {
		return nil, err
	}
	c.version.http3 = &rest.Object{ID: rest.NewID(), Values: values, Timestamps: rest.TimestampsAt(c.Now)}
	return getHTTP3(c)
}

var imageOptimizerFields = rest.Schema{
	rest.Boolean("allow_video").WithDefault("0"),
	rest.Boolean("upscale").WithDefault("0"),
	rest.Boolean("webp").WithDefault("0"),
	imageQuality("jpeg_quality", "JPEG"),
	imageQuality("webp_quality", "WebP"),
	rest.Text("jpeg_type").WithDefault("auto").Required().OneOf("auto", "baseline", "progressive"),
	rest.Text("resize_filter").WithDefault("lanczos3").Required().OneOf("lanczos3", "lanczos2", "bicubic", "bilinear", "nearest"),
}

func imageQuality(name, format string) rest.Field {
	return rest.Number(name).WithDefault("85").CheckedBy(func(_, value string) error {
		switch quality := rest.Atoi(value); {
		case quality > 100:
			return imageOptimizerProblem(http.StatusBadRequest, "Bad request", format+" quality must be less than or equal to 100.")
		case quality < 1:
			return imageOptimizerProblem(http.StatusBadRequest, "Bad request", format+" quality must be greater than or equal to 1.")
		}
		return nil
	})
}

func imageOptimizerProblem(status int, title, detail string) error {
	const reference = "https://www.fastly.com/documentation/reference/api/services/image-optimizer-default-settings/"
	return rest.NewError(status, rest.ProblemType, rest.JSON{"type": reference, "title": title, "detail": detail})
}

func imageOptimizerRoutes(r *router) {
	const path = VersionPath + "/image_optimizer_default_settings"
	r.addRateLimited(http.MethodGet, path, getImageOptimizer)
	r.addRateLimited(http.MethodPatch, path, requireUnlocked(updateImageOptimizer))
}

const imageOptimizerOff = "Image Optimizer is not enabled on this service."

func getImageOptimizer(c *call) (any, error) {
	if c.service.products[imageOptimizerProduct] == nil {
		return nil, imageOptimizerProblem(http.StatusNotFound, "Not found", imageOptimizerOff)
	}
	return imageOptimizerFields.Render(c.version.imageOptimizer), nil
}

func updateImageOptimizer(c *call) (any, error) {
	if c.service.products[imageOptimizerProduct] == nil {
		return nil, imageOptimizerProblem(http.StatusBadRequest, "Bad request", imageOptimizerOff)
	}
	values, err := imageOptimizerFields.MergeAndValidate(c.version.imageOptimizer, c.Params)
	if err != nil {
		return nil, err
	}
	c.version.imageOptimizer = values
	return getImageOptimizer(c)
}

// isShielded reports whether the version has backends and all of them have a shield, as Image Optimizer needs.
func (v *version) isShielded() bool {
	backends := v.sorted(backendKind)
	return len(backends) > 0 && !slices.ContainsFunc(backends, func(backend *rest.Object) bool { return backend.Values["shield"] == "" })
}
