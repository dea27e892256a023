# The experiments of the ADIOS paper, at full size. `datasets` narrows a suite's list and `seeds` caps
# its seeds; null leaves either as it is.
experiments:
  table1:
    datasets: [delicious]
  table2:
    datasets: null
  table3:
    datasets: [delicious, mediamill, nus-wide, mediamill-part]
    seeds: null
    # The paper's. On any other dataset G1 holds half of the labels.
    g1_sizes: {delicious: 500, mediamill: 50, nus-wide: 40}
  table4:
    datasets: null
    seeds: null
  table4-authors: # See docs/authors.md.
    datasets: [delicious, mediamill, sun2012, nus-wide, bioasq, mediamill-part]
    seeds: null
    # The first published test row, and the one after the last. Any other dataset keeps its first fold.
    test_rows: &published-splits {delicious: [12920, 16105], mediamill: [30993, 43907], nus-wide: [161789, 269648]}
    orders: &published-orders
      delicious:
        delicious.pkl.gz:
          sha256: f6a4ecec1877e35b34b431dc9bd0941300965503308055031768fb30518ad67e
          urls:
            - https://raw.githubusercontent.com/alshedivat/adios/242a68fd1f929b150b5c4229beed90c8acb79530/mbc/delicious.pkl.gz
      mediamill: &mediamill-order
        mediamill.pkl.gz:
          sha256: 6cab7d51de54748bb0844d3b40b56db16576c93213d4c9aa923ea1cd1a60deda
          urls:
            - https://raw.githubusercontent.com/alshedivat/adios/242a68fd1f929b150b5c4229beed90c8acb79530/mbc/mediamill.pkl.gz
      mediamill-part: *mediamill-order
  table4-walk:
    datasets: [delicious, mediamill, mediamill-part]
    seeds: null
    test_rows: *published-splits
    orders: *published-orders
  orders: # Our Algorithm 1 against the published orders.
    datasets: [delicious, mediamill, mediamill-part]
    seeds: null
    test_rows: *published-splits
    orders: *published-orders
    g1_sizes: {delicious: 500, mediamill: 50, mediamill-part: 50} # Table 3's.
    readings:
      - {gain: marginal, k: 5, neighbours: correlated}
      - {gain: exact, k: 5, neighbours: correlated}
      - {gain: marginal, k: 2, neighbours: implying}
  new-rows: # ADIOS's lead on the test rows that repeat no training row.
    datasets: [delicious]
    seeds: null
  table5:
    datasets: null
  tuning: # Every run that holds searches shows it, so no suite lists it.
    datasets: null
  figure1:
    datasets: [delicious]
  figure2:
    datasets: [delicious, mediamill, mediamill-part] # The stand-in runs only where MediaMill cannot.
    seeds: 3
    g1_fractions: [0.1, 0.25, 0.5, 0.75, 0.9]
    train_fractions: [0.1, 0.2, 0.4, 0.7, 1]
  stability:
    datasets: null
    seeds: null
    train_fractions: [0.3]
  ablation: # A study, as `chains` is: see benchmarks/experiments/study.py.
    datasets: [delicious, mediamill]
    seeds: 3
    method: adios-mbc
    beside: [mlp, mlp-matched]
    also: {plus: [adios-plus, mlp-plus, mlp-matched-plus]}
    thresholds: true
    variants:
      - {gain: exact}
      - {g1_size: 0.25}
      - {g1_size: 0.75}
      - {h0: 0}
      - {g1_link: false}
      - {l1: 0}
      - {stop_on: loss}
      - {stop_on: macro_f1}
  leaderboard:
    datasets: null
    seeds: null
    # Beside those of Table 4.
    methods: [ml-knn, classifier-chains, chain-ensemble, label-tree, random-forest, boosted-trees, mlp-asl,
              c-gmvae, tabm]
    # The gain that is drawn against the dependence among the labels.
    gain_of: adios-mbc
    gain_over: mlp-matched
  # What the paper's section 6 leaves open.
  chains:
    datasets: [delicious]
    seeds: 3
    method: adios-mbc
    variants:
      - {n_groups: 2, g1_size: 0.5}
      - {n_groups: 3, g1_size: 0.333}
      - {n_groups: 5, g1_size: 0.2}
  targets:
    datasets: [delicious]
    seeds: 3
    share: 0.2 # Of the labels.
  known-labels:
    datasets: [delicious]
    seeds: 3
    g1_size: 0.5 # Not the tuned size, under which the folds would be scored on G2s of different sizes.
    reveal: [0, 0.5]
    given: [0, 1, 3, 5]

suites:
  demo:
    experiments:
      table1: {datasets: null}
      table2: {}
      table3: {datasets: null}
      table4: {}
      table5: {}
      figure1: {datasets: null}
      figure2: {datasets: null, g1_fractions: [0.5], train_fractions: [0.3, 1]}
      stability: {}
  quick:
    experiments:
      table1: {}
      table2: {}
      table3: {}
      table4: {}
      table5: {}
      figure1: {}
      # On Delicious, each further size of G1 would add a fifth to the whole run.
      figure2: {datasets: [bibtex], g1_fractions: [0.25, 0.5, 0.75], train_fractions: [0.1, 0.4, 1]}
      stability: {datasets: [delicious]}
  paper:
    experiments:
      table1: {}
      table2: {}
      table3: {}
      table4: {}
      table4-authors: {}
      table4-walk: {}
      orders: {}
      new-rows: {}
      table5: {}
      figure1: {}
      figure2: {}
      stability: {}
      ablation: {}
      leaderboard: {}
      chains: {}
      targets: {}
      known-labels: {}
