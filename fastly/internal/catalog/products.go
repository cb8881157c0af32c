package catalog

// The kinds for Fastly's optional products.
const (
	Products       = "product_enablement"
	ImageOptimizer = "image_optimizer_default_settings"
)

// Enabled is the switch of a product that has settings, and so is a block.
const Enabled = "enabled"

func blockName(value string) Field {
	return text(NameField, "Not used; accepted for the official provider's configurations.").orText(value).as(Local)
}

func product(id, title string) Field {
	return flag(id, "Whether "+title+" is on.").noDefault().as(Live)
}

func productWithSettings(id, title string, settings ...Field) Field {
	enabled := flag(Enabled, "Whether the product is on.").noDefault().required()
	return block(id, title+".", append(Fields{enabled}, settings...)...).as(Live)
}

var products = Kind{
	Name: Products, Shape: Single, Versionless: true,
	Doc: "Switches products on and off, at once and without a new version. Products that it has never named are left alone.",
	Fields: Fields{
		blockName("products"),
		product("api_discovery", "API Discovery"),
		product("brotli_compression", "Brotli compression").only(Delivery),
		product("domain_inspector", "Domain Inspector"),
		product("fanout", "Fanout").only(Compute),
		product("image_optimizer", "Image Optimizer").only(Delivery),
		product("log_explorer_insights", "Log Explorer & Insights"),
		product("origin_inspector", "Origin Inspector").only(Delivery),
		product("websockets", "WebSockets passthrough"),
		productWithSettings("bot_management", "Bot Management",
			text("contentguard", "Whether ContentGuard runs.").required().oneOf("off", "on")),
		productWithSettings("ddos_protection", "DDoS Protection",
			text("mode", "What to do about an attack.").required().oneOf("off", "log", "block")),
		productWithSettings("ngwaf", "The Next-Gen WAF",
			text("workspace_id", "ID of the workspace that inspects the traffic.").required(),
			number("traffic_ramp", "Share of the traffic to inspect, in percent.").orNumber(100).between(0, 100).only(Delivery)),
	},
}

func jsonFlag(name, doc string) Field {
	return flag(name, doc).with(func(f *Field) { f.toWire = func(v Value) any { return v.Flag } })
}

var imageOptimizer = Kind{
	Name: ImageOptimizer, Shape: Single, Path: "image_optimizer_default_settings",
	Doc: "Defaults of Image Optimizer, which has to be on. Removing the block leaves the settings as they are.",
	Fields: Fields{
		blockName(ImageOptimizer),
		text("resize_filter", "Filter for resizing.").orText("lanczos3").oneOf("lanczos3", "lanczos2", "bicubic", "bilinear", "nearest"),
		text("jpeg_type", "Encoding of JPEG output; `auto` follows the input.").orText("auto").oneOf("auto", "baseline", "progressive"),
		number("jpeg_quality", "Quality of JPEG output.").orNumber(85).between(1, 100),
		jsonFlag("webp", "Serve WebP to clients that take it."),
		number("webp_quality", "Quality of WebP output.").orNumber(85).between(1, 100),
		jsonFlag("upscale", "Allow output larger than the input."),
		jsonFlag("allow_video", "Allow turning a GIF into video."),
	},
}
