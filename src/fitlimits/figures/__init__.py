"""Figures. Each function draws finished tables and computes nothing."""
