"""The supplement's study of under-fitting by marginal likelihood."""
