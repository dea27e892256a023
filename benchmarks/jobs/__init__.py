"""What the rules do. `fit` also tunes and builds partitions: each kind of that work is a module of `fits`."""
