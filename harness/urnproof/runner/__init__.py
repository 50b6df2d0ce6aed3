"""Runs a plan: starts each cell, executes its cases in forks, and turns what they sent into results."""
