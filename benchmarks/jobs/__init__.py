"""What the rules do. `fit` also tunes and builds partitions: each kind of fit is a module of `fits`."""
