"""The browser task, its server, its database and the export."""
