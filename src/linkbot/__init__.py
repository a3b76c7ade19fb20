"""Teach a NAO or an iCub to follow spoken instructions."""
