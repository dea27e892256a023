"""What is stored: run records, predictions, the results folder and the reference run."""
