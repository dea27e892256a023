"""A model to use: fitted on a user's data, saved with its preprocessing, and applied to new files."""
