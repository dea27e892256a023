from ._saving import load as load
from .br import BinaryRelevance as BinaryRelevance
from .fastxml import FastXML as FastXML
from .mlcs import MLCS as MLCS
from .mlp import MLP as MLP
from .plst import PLST as PLST
