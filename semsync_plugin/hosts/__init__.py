"""Where results go outside the catalog: album folders and XMP sidecars, both plugins on the hooks."""
