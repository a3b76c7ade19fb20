"""Reservoirs that understand and produce sentences."""
