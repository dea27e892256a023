# The rules of judgement. None was chosen by our scores. docs/verdicts.md explains their use.
verdicts:
  # The chance that an interval misses the true effect.
  level: 0.05

  # Each fold of a seed counts as one. Two leave their spread one degree of freedom, too few to say anything by.
  min_seeds: 3

  # An effect is negligible if its whole interval lies this near to no effect. A gain is at most
  # negligible if only the upper end does.
  negligible:
    # One point of F1, of P@k or of overlap: half of the margin under `matches`.
    score: 0.01
    # Likewise half. A whole point would swallow every effect that the poster remarks on.
    auc: 0.001
    # From 1/1.25 to 1.25. The poster prints most deviations to one digit, which tells no finer ratio.
    ratio: 1.25

  # How far our value may lie from a published one and still match it.
  matches:
    # F1 and P@k. Our split is not the paper's, and P@1 on two test sets of Delicious's size
    # differs by about this much (two standard errors) from sampling alone.
    score: 0.02
    # The poster's AUCs span 0.98 to 0.996, and its repeats of one setting spread by up to 0.002.
    auc: 0.002
    # Table 5: half a place in the mean rank.
    rank: 0.5
    # Table 2, as a share of the printed value: the rounding of 2.4 labels a row is 2%.
    statistic: 0.025
    # No margin exceeds this share of the published value, or any two small scores would match.
    largest_share: 0.2

  # The least share of G1 that 30% of the training rows must recover. The paper says "only a small
  # difference": we read one label in five. Chance recovers half.
  stable: 0.8

  # The most AUC that 100 features may lose to sparse logistic regression on all features. This is
  # 1% of the distance from chance to a perfect ranking, and more than the poster's median row loses.
  nearly_all: 0.005
