from .analysis.loading import load_results as load_results
