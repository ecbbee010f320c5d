"""Errors, devices, progress and safe writes."""
