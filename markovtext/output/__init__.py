"""Results as JSON, CSV, notebook views and pictures."""
