"""The HTTP API, and the workbench page to read, label and check."""
