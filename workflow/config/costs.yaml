# What a fit costs on one core of the standard machine (see planning/host.py).
# docs/cost.md says how good this is.
# scripts/fit_costs.py fits each method's `seconds`, `mb` and `trial` to measured runs. The rest is set by hand.
#
#   seconds      Products of quantities, each with its coefficient, which are summed. The quantities are: once (1),
#                rows (training), test_rows, unlabelled_rows, features, values (a row's features that are not zero),
#                labels, tags (a row's labels), and a kernel's pipelines and their landmarks.
#   settings     Further quantities: the method's settings, each with its default.
#   gpu_seconds  With a GPU. Assumed, not measured: a dozen epochs of 4 ms a batch, then thresholds on the CPU.
#   mb           Peak memory beside the dataset's arrays.
#   grid, trial  How many settings there are to try, and what one trial costs beside a fit.
#
# A method takes what it lacks from another with its estimator, or else from `other ...`. `mbc` is the partition.
costs:
  other network:
    seconds: {once: 2, rows: 0.0015, rows*labels: 3.0e-06}
    gpu_seconds: {once: 8, rows: 0.0004, rows*labels: 2.0e-07}
    mb: {once: 500, labels: 0.1}
  other multilabel:
    seconds: {once: 1, rows*values: 1.0e-05, rows*labels: 5.0e-07}
    mb: {once: 350, labels: 0.1}
  other binary:
    seconds: {once: 1, rows*values: 3.0e-06}
    mb: {once: 400}
  scoring multilabel:
    seconds: {once: 0.5, test_rows*labels: 5.0e-07}
  scoring binary:
    seconds: {once: 0.3, test_rows*pipelines: 1.0e-05}
  mbc:
    seconds: {once: 0.083, rows*labels: 0.0, labels*labels: 1.2e-06}
    mb: {once: 330.0, labels: 0.055}
  prior:
    seconds: {once: 0.23, rows*labels: 1.8e-07, rows*values: 0.0, features: 0.0001, rows: 8.9e-07}
    mb: {once: 350.0, labels: 0.063, features: 0.0}
    grid: 1
  br:
    seconds: {once: 0.17, rows*labels: 7.0e-07, rows*values*labels: 0.0, rows*values: 0.0, features: 0.00011, rows: 9.9e-06}
    mb: {once: 360.0, labels: 0.0, features: 0.002}
    trial: 0.65
  plst:
    seconds: {once: 0.11, rows*labels: 1.7e-07, rows*values: 0.0, features: 0.00035, rows: 1.1e-05, rows*values*labels: 0.0}
    mb: {once: 360.0, labels: 0.0, features: 0.0012}
    trial: 0.5
  mlcs:
    seconds: {once: 0.043, rows*labels: 9.9e-07, rows*values: 0.0, features: 0.00013, rows: 0.00013, rows*values*labels: 0.0}
    mb: {once: 370.0, labels: 0.1, features: 0.00082}
    trial: 1.0
  fastxml:
    settings: {n_trees: 50}
    seconds: {once: 0.0, rows*n_trees: 2.5e-05, rows*values*n_trees: 0.0, rows*tags*n_trees: 5.2e-07, features: 0.00018, rows: 0.0}
    mb: {once: 370.0, labels: 0.07, features: 0.0}
    grid: 4
    trial: 0.74
  ml-knn:
    seconds: {once: 0.63, rows*rows: 8.2e-09, rows*rows*values: 1.2e-10, rows*labels: 0.0, features: 2.0e-05, rows: 0.00021}
    mb: {once: 370.0, labels: 0.0, features: 0.0}
    grid: 8
    trial: 0.65
  classifier-chains:
    seconds: {once: 0.16, rows*labels: 6.0e-07, rows*values*labels: 1.8e-09, features: 9.1e-05, rows: 4.1e-05}
    mb: {once: 360.0, labels: 0.08, features: 0.0022}
  label-tree:
    seconds: {once: 0.0, rows*labels: 2.8e-06, rows*values*tags: 1.1e-06, features: 0.0001, rows: 5.8e-05}
    mb: {once: 380.0, labels: 0.093, features: 0.0}
    grid: 7
  random-forest:
    settings: {n_trees: 100}
    seconds: {once: 0.0, rows*n_trees: 1.9e-05, rows*values*n_trees: 4.0e-08, rows*labels: 2.0e-06, features: 0.0002, rows: 0.0}
    mb: {once: 390.0, labels: 0.036, rows*n_trees: 2.8e-06}
  mlp:
    settings: {hidden: 1024}
    seconds: {once: 0.24, rows*hidden: 4.0e-07, rows*values*hidden: 4.9e-10, rows*labels*hidden: 7.3e-11, test_rows*labels: 1.6e-06, features: 0.00064, rows: 0.0}
    mb: {once: 400.0, labels: 0.051, features: 0.012}
    trial: 1.0
  mlp-matched:
    settings: {hidden: 1024}
    seconds: {once: 0.0, rows*hidden: 7.0e-07, rows*values*hidden: 4.2e-09, rows*labels*hidden: 1.9e-09, test_rows*labels: 0.0, features: 0.0007, rows: 0.0}
    mb: {once: 410.0, labels: 0.069, features: 0.012}
    trial: 1.0
  adios-mbc:
    settings: {hidden: 1024}
    seconds: {once: 0.19, rows*hidden: 6.2e-07, rows*values*hidden: 6.9e-09, rows*labels*hidden: 1.3e-09, test_rows*labels: 1.4e-06, features: 0.00068, rows: 0.0}
    mb: {once: 410.0, labels: 0.092, features: 0.013}
    trial: 1.0
  adios-plus:
    settings: {hidden: 1024, n_networks: 2}
    seconds: {once: 0.0, rows*hidden*n_networks: 1.0e-06, rows*labels*hidden*n_networks: 4.2e-09, features: 0.0028, rows: 0.00046}
    mb: {once: 440.0, labels: 0.44, features: 0.028}
    grid: 18
    gpu_seconds: {once: 10, rows*n_networks: 0.0003, rows*values: 4.0e-06, rows*labels: 3.0e-07}
    trial: 0.26
  stumps:
    seconds: {once: 0.18, rows*values: 9.1e-06, rows*landmarks: 0.0}
    mb: {once: 350.0, features: 0.00051}
  grids:
    seconds: {once: 0.0, rows*values: 1.1e-05, rows*landmarks: 4.3e-09}
    mb: {once: 360.0, features: 0.00051}
  neural-5:
    seconds: {once: 0.53, rows*values: 2.0e-06, rows*landmarks: 0.0}
    mb: {once: 360.0, features: 0.00012}
  neural-20-20:
    seconds: {once: 0.16, rows*values: 6.4e-06, rows*landmarks: 0.0}
    mb: {once: 360.0, features: 0.00033}
  neural-100-10:
    seconds: {once: 0.0, rows*values: 8.3e-06, rows*landmarks: 1.1e-08}
    mb: {once: 360.0, features: 0.00045}
  graph-smoothing:
    seconds: {once: 0.0, unlabelled_rows*values: 3.6e-06}
    mb: {once: 340.0, features: 0.00013}
    trial: 1.0
  k-means:
    seconds: {once: 0.0, rows*values: 2.2e-06}
    mb: {once: 340.0, features: 5.0e-05}
    trial: 0.5
  k-means-network:
    seconds: {once: 0.0, rows*values: 1.1e-05}
    mb: {once: 370.0, features: 0.00032}
    grid: 6
    trial: 0.54
  k-means-projection:
    seconds: {once: 0.0, rows*values: 3.3e-06}
    mb: {once: 360.0, features: 3.7e-05}
    trial: 0.64
  kernel-plus:
    seconds: {once: 0.0, rows*values: 2.7e-06}
    mb: {once: 350.0, features: 0.00012}
    grid: 6
    trial: 0.97
  logistic-network:
    seconds: {once: 0.0, rows*values: 1.8e-06}
    mb: {once: 340.0, features: 0.00012}
    trial: 0.46
  relabelled-network:
    seconds: {once: 0.0, unlabelled_rows*values: 4.0e-06}
    mb: {once: 340.0, features: 9.8e-05}
    trial: 0.55
  sparse-logistic:
    seconds: {once: 0.09, rows*values: 1.4e-06}
    mb: {once: 330.0, features: 0.0001}
    grid: 5
    trial: 1.0
  sparse-logistic-k-means:
    settings: {n_clusters: 100}
    seconds: {once: 0.05, rows*values: 2.4e-06, rows*n_clusters: 3.6e-07}
    mb: {once: 350.0, features: 0.0001, rows*n_clusters: 4.5e-05}
    trial: 0.57
