"""One reader for each format: `read(data)` gives Markdown, with a form feed between pages."""
