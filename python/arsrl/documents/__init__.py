"""Documents: raw texts with names, from rows, tables and folders. See docs/documents.md."""
