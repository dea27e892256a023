"""From a suite and options to the list of fits, with their fingerprints and their cost."""
