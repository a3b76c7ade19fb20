"""Fits linkbot to a real table: what `linkbot calibrate` does."""
