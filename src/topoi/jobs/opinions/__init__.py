"""Stance, reasons, frames and morality frames, by a rule program that is written for the user's table."""
