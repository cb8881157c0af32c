package catalog

// The kinds for Fastly's optional products.
const (
	Products       = "product_enablement"
	ImageOptimizer = "image_optimizer_default_settings"
)

// Enabled is the switch of a product that has settings, and so is a block.
const Enabled = "enabled"

func blockName(value string) Field {
	return text(NameField, "Not used; accepted for the official provider's configurations.").defaultText(value).withRole(StateOnly)
}

func product(id, title string) Field {
	return boolean(id, "Whether "+title+" is on.").noDefault().withRole(Immediate)
}

func productWithSettings(id, title string, settings ...Field) Field {
	enabled := boolean(Enabled, "Whether the product is on.").noDefault().required()
	return block(id, title+".", append(Fields{enabled}, settings...)...).withRole(Immediate)
}

var products = Kind{
	Name: Products, Shape: SingleSet, Versionless: true,
	Doc: "Switches products on and off, at once and without a new version. Products that it has never named are left alone.",
	Fields: Fields{
		blockName("products"),
		product("api_discovery", "API Discovery"),
		product("brotli_compression", "Brotli compression").onlyOn(Delivery),
		product("domain_inspector", "Domain Inspector"),
		product("fanout", "Fanout").onlyOn(Compute),
		product("image_optimizer", "Image Optimizer").onlyOn(Delivery),
		product("log_explorer_insights", "Log Explorer & Insights"),
		product("origin_inspector", "Origin Inspector").onlyOn(Delivery),
		product("websockets", "WebSockets passthrough"),
		productWithSettings("bot_management", "Bot Management",
			text("contentguard", "Whether ContentGuard runs.").required().oneOf("off", "on")),
		productWithSettings("ddos_protection", "DDoS Protection",
			text("mode", "What to do about an attack.").required().oneOf("off", "log", "block")),
		productWithSettings("ngwaf", "The Next-Gen WAF",
			text("workspace_id", "ID of the workspace that inspects the traffic.").required(),
			number("traffic_ramp", "Share of the traffic to inspect, in percent.").defaultNumber(100).between(0, 100).onlyOn(Delivery)),
	},
}

func jsonBoolean(name, doc string) Field {
	return boolean(name, doc).with(func(f *Field) { f.toWire = func(v Value) any { return v.Bool } })
}

var imageOptimizer = Kind{
	Name: ImageOptimizer, Shape: SingleSet, Path: "image_optimizer_default_settings",
	Doc: "Defaults of Image Optimizer, which has to be on. Removing the block leaves the settings as they are.",
	Fields: Fields{
		blockName(ImageOptimizer),
		text("resize_filter", "Filter for resizing.").defaultText("lanczos3").oneOf("lanczos3", "lanczos2", "bicubic", "bilinear", "nearest"),
		text("jpeg_type", "Encoding of JPEG output; `auto` follows the input.").defaultText("auto").oneOf("auto", "baseline", "progressive"),
		number("jpeg_quality", "Quality of JPEG output.").defaultNumber(85).between(1, 100),
		jsonBoolean("webp", "Serve WebP to clients that take it."),
		number("webp_quality", "Quality of WebP output.").defaultNumber(85).between(1, 100),
		jsonBoolean("upscale", "Allow output larger than the input."),
		jsonBoolean("allow_video", "Allow turning a GIF into video."),
	},
}
