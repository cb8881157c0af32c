package emulator

import (
	"net/http"
	"slices"
)

var imageOptimizerFields = schema{
	boolean("allow_video").withDefault("0"),
	boolean("upscale").withDefault("0"),
	boolean("webp").withDefault("0"),
	imageQuality("jpeg_quality", "JPEG"),
	imageQuality("webp_quality", "WebP"),
	text("jpeg_type").withDefault("auto").required().oneOf("auto", "baseline", "progressive"),
	text("resize_filter").withDefault("lanczos3").required().oneOf("lanczos3", "lanczos2", "bicubic", "bilinear", "nearest"),
}

func imageQuality(name, format string) field {
	return number(name).withDefault("85").checkedBy(func(_, value string) error {
		switch quality := atoi(value); {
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
	return &apiError{status, problemType, jsonObject{"type": reference, "title": title, "detail": detail}}
}

func imageOptimizerRoutes(r *router) {
	const path = versionPath + "/image_optimizer_default_settings"
	r.addRateLimited(http.MethodGet, path, getImageOptimizer)
	r.addRateLimited(http.MethodPatch, path, requireUnlocked(updateImageOptimizer))
}

const imageOptimizerOff = "Image Optimizer is not enabled on this service."

func getImageOptimizer(c *call) (any, error) {
	if c.service.products[imageOptimizerProduct] == nil {
		return nil, imageOptimizerProblem(http.StatusNotFound, "Not found", imageOptimizerOff)
	}
	return imageOptimizerFields.render(c.version.imageOptimizer), nil
}

func updateImageOptimizer(c *call) (any, error) {
	if c.service.products[imageOptimizerProduct] == nil {
		return nil, imageOptimizerProblem(http.StatusBadRequest, "Bad request", imageOptimizerOff)
	}
	values, err := imageOptimizerFields.mergeAndValidate(c.version.imageOptimizer, c.params)
	if err != nil {
		return nil, err
	}
	c.version.imageOptimizer = values
	return getImageOptimizer(c)
}

// isShielded reports whether the version has backends and all of them have a shield, as Image Optimizer needs.
func (v *version) isShielded() bool {
	backends := v.sorted(backendKind)
	return len(backends) > 0 && !slices.ContainsFunc(backends, func(backend *object) bool { return backend.values["shield"] == "" })
}
