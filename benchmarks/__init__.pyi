from .planning.review import load_results as load_results
