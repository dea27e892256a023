# What a fit costs on one core of the standard machine, a 2.0 GHz Xeon. docs/cost.md says how good this is.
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
    seconds: {once: 1.0e-09, rows*labels: 1.0e-09}
    mb: {once: 1, labels: 1}
  prior:
    seconds: {once: 1.0e-09, rows*labels: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
    grid: 1
  br:
    seconds: {once: 1.0e-09, rows*labels: 1.0e-09, rows*values*labels: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
  plst:
    seconds: {once: 1.0e-09, rows*labels: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
  mlcs:
    seconds: {once: 1.0e-09, rows*labels: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
  fastxml:
    settings: {n_trees: 50}
    seconds: {once: 1.0e-09, rows*n_trees: 1.0e-09, rows*values*n_trees: 1.0e-09, rows*tags*n_trees: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
    grid: 3
  ml-knn:
    seconds: {once: 1.0e-09, rows*rows: 1.0e-09, rows*rows*values: 1.0e-09, rows*labels: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
    grid: 6
  classifier-chains:
    seconds: {once: 1.0e-09, rows*labels: 1.0e-09, rows*values*labels: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
  label-tree:
    seconds: {once: 1.0e-09, rows*labels: 1.0e-09, rows*values*tags: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
    grid: 4
  random-forest:
    settings: {n_trees: 100}
    seconds: {once: 1.0e-09, rows*n_trees: 1.0e-09, rows*values*n_trees: 1.0e-09, rows*labels: 1.0e-09}
    mb: {once: 400, labels: 0.1, rows*n_trees: 1.0e-05}
  mlp:
    settings: {hidden: 1024}
    seconds: {once: 1.0e-09, rows*hidden: 1.0e-09, rows*values*hidden: 1.0e-09, rows*labels*hidden: 1.0e-09, test_rows*labels: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
  mlp-matched:
    settings: {hidden: 1024}
    seconds: {once: 1.0e-09, rows*hidden: 1.0e-09, rows*values*hidden: 1.0e-09, rows*labels*hidden: 1.0e-09, test_rows*labels: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
  adios-mbc:
    settings: {hidden: 1024}
    seconds: {once: 1.0e-09, rows*hidden: 1.0e-09, rows*values*hidden: 1.0e-09, rows*labels*hidden: 1.0e-09, test_rows*labels: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
  adios-plus:
    settings: {hidden: 1024, n_networks: 4}
    seconds: {once: 1.0e-09, rows*hidden*n_networks: 1.0e-09, rows*labels*hidden*n_networks: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
    grid: 8
    gpu_seconds: {once: 10, rows*n_networks: 0.0003, rows*values: 4.0e-06, rows*labels: 3.0e-07}
  mlp-plus:
    settings: {hidden: 1024, n_networks: 4}
    seconds: {once: 1.0e-09, rows*hidden*n_networks: 1.0e-09, rows*labels*hidden*n_networks: 1.0e-09}
    mb: {once: 400, labels: 0.1, features: 0.001}
    grid: 8
    gpu_seconds: {once: 10, rows*n_networks: 0.0003, rows*values: 4.0e-06, rows*labels: 3.0e-07}
  stumps:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09, rows*landmarks: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  grids:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09, rows*landmarks: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  neural-5:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09, rows*landmarks: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  neural-20-20:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09, rows*landmarks: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  neural-100-10:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09, rows*landmarks: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  graph-smoothing:
    seconds: {once: 1.0e-09, unlabelled_rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  k-means:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  k-means-network:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
    grid: 6
  k-means-projection:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  kernel-plus:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
    grid: 6
  logistic-network:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  relabelled-network:
    seconds: {once: 1.0e-09, unlabelled_rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
  sparse-logistic:
    seconds: {once: 1.0e-09, rows*values: 1.0e-09}
    mb: {once: 400, features: 0.0001}
    grid: 5
  sparse-logistic-k-means:
    settings: {n_clusters: 100}
    seconds: {once: 1.0e-09, rows*values: 1.0e-09, rows*n_clusters: 1.0e-09}
    mb: {once: 400, features: 0.0001, rows*n_clusters: 1.0e-06}
