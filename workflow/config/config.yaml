# The defaults. A file given to --configfile is merged over every file in this folder.
suite: quick

protocol:
  version: 2 # Raise it when a metric, the resampling or the contest changes: older rows then no longer compare.
  replicates: 400 # Bootstrap resamples of the test rows.

tuning:
  candidates: 8 # Settings tried for each method, its defaults among them.
  aim: quality # Or a metric. Tuning and a method's own thresholds aim at it.

# The most that every method gets on a dataset, by its size: labelled rows × (features that are not zero + labels).
# --seeds, --folds and a `tuning.candidates` of your own override it, and [] turns it off.
size_rule:
  - {from: 1e8, candidates: 4, seeds: 3, folds: 1} # NUS-WIDE and SUN2012
  - {from: 1e9, candidates: 2, seeds: 3, folds: 1} # BioASQ. A verdict needs three seeds.

limits:
  job_minutes: 1440 # A job that is estimated to run longer is not started. One that does is ended, and has failed.
  scores_mb: null # If set, the oldest predictions of a results folder are deleted above it.
  matrix_mb: 100 # Of one score matrix. Above it, each row's 100 best labels are kept.

# `device` and `precision` for every method that has those parameters.
networks: {}

gpus: 1 # Declared by each job that can use one. With 0, none takes a GPU.

# Each suite's experiments are listed in adios.yaml and ssfl.yaml.
suites:
  demo:
    datasets: [digits, digit-parity]
    seeds: 1
    tune: false
  quick:
    # The poster's fits take six times as long on phishing-urls as on rcv1-binary.
    datasets: [delicious, bibtex, corel5k, rcv1-binary]
    seeds: 1
    tune: false
    without: [adios-plus] # Unless it is named. It costs as much as all the other rows of Table 4.
  paper:
    datasets:
      [delicious, mediamill, sun2012, nus-wide, bioasq, mediamill-part, pubmed, bibtex, corel5k,
       yeast, emotions, corel16k001, stackex-cooking, stackex-cs, stackex-chess, fasttext-cooking, rcv1subset1,
       reuters-k500, yahoo-arts, langlog, slashdot, ohsumed, 20ng, tmc2007-500, plant-pseaac, water-quality,
       foodtruck,
       ssfl, url-reputation, phishing-urls, url-reputation-sample, dorothea, rcv1-binary, yahoo-arts-binary]
    folds: 5
    seeds_in_folds: 1 # Each fold draws anew, so five folds are five trainings already.
    seeds: 5 # On a dataset with fewer folds.
    tune: true
    # For every method, in place of `tuning.candidates`. After Delicious, these datasets' trials take longest.
    trials: {mediamill-part: 4, pubmed: 4, fasttext-cooking: 4, stackex-cooking: 4, stackex-cs: 4,
             corel16k001: 4, 20ng: 4, tmc2007-500: 4}

# Every file in baselines/ is a method already. Entries here add variants, or fix settings.
methods:
  br:
    datasets: # The paper's BR is logistic regression. Elsewhere tuning may choose the squared hinge, and L1.
      delicious: &logistic {loss: logistic, penalty: l2}
      mediamill: *logistic
      sun2012: *logistic
      nus-wide: *logistic
      bioasq: *logistic
      mediamill-part: *logistic
      pubmed: *logistic
  plst: &papers-codes
    datasets: # The paper's sizes, capped at the number of labels. Elsewhere tuning chooses one.
      delicious: {n_components: 50}
      nus-wide: {n_components: 50}
      mediamill: &long-code {n_components: 500}
      sun2012: *long-code
      bioasq: *long-code
      mediamill-part: *long-code
      pubmed: *long-code
  mlcs: *papers-codes
  mlp:
    partition: true
    datasets:
      digits: {hidden: 256} # The paper's widths would only slow the demo down.
  mlp-matched:
    partition: true
    borrow: {method: adios-mbc, settings: [g1_size, hidden, h0]}
  adios-rnd:
    estimator: adios.ADIOSClassifier
    params: {partition: random}
    borrow: {method: adios-mbc}
  adios-mbc:
    estimator: adios.ADIOSClassifier
    partition: true
    defaults: {g1_size: 0.5}
    datasets:
      digits: {hidden: 256, h0: 128}
  adios-plus:
    partition: true
    ensemble: true
    needs: [lightgbm, tabm]
    developed_on: [delicious, bibtex, corel5k, mediamill-part]
    defaults: &every-member {others: [sharp-ridge, random-forest, l1, boosted-trees, tabm]}
    datasets:
      digits: {hidden: 256, h0: 128, others: [sharp-ridge, l1]}
      sun2012: &too-large-for-trees {others: []}
      nus-wide: *too-large-for-trees
      bioasq: *too-large-for-trees
  mlp-plus:
    estimator: baselines.adios_plus.ADIOSPlus
    params: {structure: mlp}
    ensemble: true
    needs: [lightgbm, tabm]
    defaults: *every-member
    datasets:
      digits: {hidden: 256, others: [sharp-ridge, l1]}
    on_request: true
  mlp-matched-plus:
    estimator: baselines.adios_plus.ADIOSPlus
    params: {structure: mlp-matched}
    ensemble: true
    needs: [lightgbm, tabm]
    borrow: {method: adios-plus}
    on_request: true
  mlp-authors: {estimator: adios.authors.AuthorsMLP, candidates: 24, on_request: true}
  adios-authors: {estimator: adios.authors.AuthorsADIOS, candidates: 24, partition: true, on_request: true}
  adios-rnd-authors:
    estimator: adios.authors.AuthorsADIOS
    params: {partition: random}
    borrow: {method: adios-authors}
    on_request: true
  mlp-asl: {on_request: true}
  ml-knn: {on_request: true}
  classifier-chains: {on_request: true}
  label-tree: {on_request: true, needs: [napkinxc]}
  random-forest: {on_request: true}
  boosted-trees: {on_request: true, needs: [lightgbm]}
  chain-ensemble: {on_request: true}
  c-gmvae: {on_request: true}
  tabm: {on_request: true, needs: [tabm]}
