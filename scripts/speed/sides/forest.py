"""FastXML with its defaults."""

from baselines.fastxml import FastXML

from ..inputs import Input
from ..timing import Side
from .quality import of_scores


def ours(data: Input) -> Side:
    X, Y, X_val, Y_val = data.multilabel()
    return Side(
        lambda: FastXML(n_trees=50, threshold="fixed", random_state=0).fit(X, Y),
        lambda fitted: of_scores(Y_val, fitted.decision_function(X_val)),
    )
