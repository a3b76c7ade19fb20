"""Driving the arms by a gamepad or a force stick."""
