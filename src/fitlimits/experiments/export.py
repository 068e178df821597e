"""Kept for programs that import the export from here. It lives in `fitlimits.collection`."""

from fitlimits.collection.export import export_tables

__all__ = ["export_tables"]
