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
    seconds: {once: 0.13, rows*labels: 2.9e-08}
    mb: {once: 190.0, labels: 0.026}
  prior:
    seconds: {once: 0.34, rows*labels: 1.5e-08, rows*values: 0.0}
    mb: {once: 310.0, labels: 0.0021, features: 0.0017}
    grid: 1
  br:
    seconds: {once: 0.19, rows*labels: 9.6e-07, rows*values*labels: 5.0e-10, rows*values: 4.7e-07}
    mb: {once: 350.0, labels: 0.051, features: 0.0027}
    trial: 0.56
  plst:
    seconds: {once: 0.31, rows*labels: 1.1e-07, rows*values: 0.0}
    mb: {once: 340.0, labels: 0.025, features: 0.0021}
    trial: 0.64
  mlcs:
    seconds: {once: 0.55, rows*labels: 6.5e-07, rows*values: 0.0}
    mb: {once: 360.0, labels: 0.068, features: 0.0013}
    trial: 1.0
  fastxml:
    settings: {n_trees: 50}
    seconds: {once: 0.0, rows*n_trees: 2.6e-05, rows*values*n_trees: 0.0, rows*tags*n_trees: 2.3e-07}
    mb: {once: 360.0, labels: 0.075, features: 1.0e-05}
    grid: 3
    trial: 0.63
  ml-knn:
    seconds: {once: 0.85, rows*rows: 6.5e-10, rows*rows*values: 1.3e-09, rows*labels: 5.3e-08}
    mb: {once: 350.0, labels: 0.0, features: 2.0e-05}
    grid: 6
    trial: 0.65
  classifier-chains:
    seconds: {once: 0.0, rows*labels: 0.0, rows*values*labels: 1.5e-07}
    mb: {once: 350.0, labels: 0.054, features: 0.0025}
  label-tree:
    seconds: {once: 0.0, rows*labels: 3.0e-06, rows*values*tags: 1.7e-06}
    mb: {once: 360.0, labels: 0.071, features: 0.00081}
    grid: 4
  random-forest:
    settings: {n_trees: 100}
    seconds: {once: 0.0, rows*n_trees: 2.2e-05, rows*values*n_trees: 7.4e-08, rows*labels: 2.1e-06}
    mb: {once: 370.0, labels: 0.0, rows*n_trees: 6.9e-06}
  mlp:
    settings: {hidden: 1024}
    seconds: {once: 0.67, rows*hidden: 2.3e-07, rows*values*hidden: 0.0, rows*labels*hidden: 5.0e-10, test_rows*labels: 9.1e-07}
    mb: {once: 400.0, labels: 0.057, features: 0.012}
    trial: 1.0
  mlp-matched:
    settings: {hidden: 1024}
    seconds: {once: 0.0, rows*hidden: 1.4e-06, rows*values*hidden: 2.8e-09, rows*labels*hidden: 1.5e-09, test_rows*labels: 0.0}
    mb: {once: 410.0, labels: 0.08, features: 0.012}
    trial: 1.0
  adios-mbc:
    settings: {hidden: 1024}
    seconds: {once: 0.66, rows*hidden: 1.2e-06, rows*values*hidden: 0.0, rows*labels*hidden: 1.5e-09, test_rows*labels: 6.7e-07}
    mb: {once: 400.0, labels: 0.09, features: 0.013}
    trial: 1.0
  adios-plus:
    settings: {hidden: 1024, n_networks: 4}
    seconds: {once: 0.91, rows*hidden*n_networks: 1.7e-06, rows*labels*hidden*n_networks: 2.0e-09}
    mb: {once: 450.0, labels: 0.24, features: 0.028}
    grid: 8
    gpu_seconds: {once: 10, rows*n_networks: 0.0003, rows*values: 4.0e-06, rows*labels: 3.0e-07}
    trial: 0.26
  stumps:
    seconds: {once: 1.9, rows*values: 7.1e-07, rows*landmarks: 0.0}
    mb: {once: 350.0, features: 0.00049}
  grids:
    seconds: {once: 1.8, rows*values: 2.0e-06, rows*landmarks: 0.0}
    mb: {once: 360.0, features: 0.00059}
  neural-5:
    seconds: {once: 0.64, rows*values: 2.4e-06, rows*landmarks: 0.0}
    mb: {once: 360.0, features: 0.00012}
  neural-20-20:
    seconds: {once: 1.4, rows*values: 5.5e-07, rows*landmarks: 0.0}
    mb: {once: 360.0, features: 0.00033}
  neural-100-10:
    seconds: {once: 1.4, rows*values: 1.5e-06, rows*landmarks: 0.0}
    mb: {once: 360.0, features: 0.00042}
  graph-smoothing:
    seconds: {once: 0.0, unlabelled_rows*values: 4.3e-06}
    mb: {once: 340.0, features: 0.00013}
    trial: 1.0
  k-means:
    seconds: {once: 0.0, rows*values: 2.6e-06}
    mb: {once: 340.0, features: 5.0e-05}
    trial: 0.5
  k-means-network:
    seconds: {once: 0.0, rows*values: 1.3e-05}
    mb: {once: 370.0, features: 0.00032}
    grid: 6
    trial: 0.54
  k-means-projection:
    seconds: {once: 0.0, rows*values: 4.0e-06}
    mb: {once: 360.0, features: 3.7e-05}
    trial: 0.64
  kernel-plus:
    seconds: {once: 0.046, rows*values: 2.9e-06}
    mb: {once: 350.0, features: 2.6e-05}
    grid: 6
    trial: 0.97
  logistic-network:
    seconds: {once: 0.0, rows*values: 2.2e-06}
    mb: {once: 340.0, features: 0.00012}
    trial: 0.46
  relabelled-network:
    seconds: {once: 0.0, unlabelled_rows*values: 4.8e-06}
    mb: {once: 340.0, features: 9.8e-05}
    trial: 0.55
  sparse-logistic:
    seconds: {once: 0.14, rows*values: 1.5e-06}
    mb: {once: 330.0, features: 3.4e-08}
    grid: 5
    trial: 1.0
  sparse-logistic-k-means:
    settings: {n_clusters: 100}
    seconds: {once: 0.069, rows*values: 2.8e-06, rows*n_clusters: 4.2e-07}
    mb: {once: 350.0, features: 0.0001, rows*n_clusters: 4.5e-05}
    trial: 0.57
