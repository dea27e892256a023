"""The kinds of fit."""
