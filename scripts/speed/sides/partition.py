"""Algorithm 1, to the last label."""

from adios.partition import mbc_order

from ..inputs import Input
from ..timing import Side


def ours(data: Input) -> Side:
    Y = data.multilabel().Y
    return Side(lambda: mbc_order(Y), lambda order: {})
