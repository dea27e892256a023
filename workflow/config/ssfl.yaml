# The poster's experiments. The first four share one training run of each kernel as long as their settings agree,
# so change a setting in all four.
experiments:
  ssfl-baselines: &poster
    datasets: null
    seeds: null
    stump_rounds: [2270, 5000] # T: a prefix, then the whole model.
    grid_rounds: [1150, 2000]
    landmarks: [1000, 5000] # I_sample in ssfl-method and ssfl-stages.
    variance_landmarks: [100, 1000, 5000] # I_sample in ssfl-variance.
    draws: 10 # Of the landmarks and the projection, for each cell of ssfl-variance.
  ssfl-method: *poster
  ssfl-stages: *poster
  ssfl-variance: *poster
  ssfl-projection: # Beyond the poster, as is the next.
    datasets: null
    seeds: null
    stump_rounds: [2270] # Those of ssfl-stages.
    grid_rounds: [2000]
  ssfl-plus:
    datasets: null
    seeds: null

suites:
  demo:
    experiments:
      ssfl-baselines: &demo
        datasets: null
        stump_rounds: [50, 100]
        grid_rounds: [25, 50]
        landmarks: [100, 300]
        variance_landmarks: [30, 100, 300]
        draws: 3
      ssfl-method: *demo
      ssfl-stages: *demo
      ssfl-variance: *demo
  quick:
    experiments:
      ssfl-baselines: &quick
        draws: 3
      ssfl-method: *quick
      ssfl-stages: *quick
      ssfl-variance: *quick
  paper:
    experiments:
      ssfl-baselines: {}
      ssfl-method: {}
      ssfl-stages: {}
      ssfl-variance: {}
      ssfl-projection: {}
      ssfl-plus: {}

# The kernels of stage A come first. The experiments name them, and set their rounds.
methods:
  stumps:
    <<: &kernel {task: binary, on_request: true, search_space: {}}
    estimator: kernel_features.RankBoost
    params: {weak: stump}
  grids:
    <<: *kernel
    estimator: kernel_features.RankBoost
    params: {weak: grid}
  neural-5:
    <<: *kernel
    estimator: kernel_features.NeuralKernel
    params: {hidden: [5]}
  neural-20-20:
    <<: *kernel
    estimator: kernel_features.NeuralKernel
    params: {hidden: [20, 20]}
  neural-100-10:
    <<: *kernel
    estimator: kernel_features.NeuralKernel
    params: {hidden: [100, 10]}

  # Five batches already pass over the built-in task's rows more than once.
  k-means: &few-batches
    datasets:
      digit-parity: {n_batches: 5}
  k-means-projection: *few-batches
  k-means-network: *few-batches
  sparse-logistic-k-means: *few-batches
