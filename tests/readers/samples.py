"""Small files in every format, and ways to compare what is read."""

import io

import numpy as np
from scipy import sparse

ARFF = """% a comment
@RELATION 'demo: -C -2'
@Attribute 'a b' REAL
@attribute colour {red,'dark, blue'} % another
@attribute L1 {0,1}
@attribute L2 {0,1}
@DATA
0.5,red,1,0
?,'dark, blue',0,1
{0 2.5,3 1}
"""
CSV = "id,x,größe,L1,L2\n11,0.5,1200.25,1,0\n12,-1.25,7,0,1\n13,3,0.125,1,1\n"
TAGS = 'x,words,tags\n0.5,"One, ""two""\nthree","b; a, c"\n1,Four,b\n2,Five,\n'
EXTREME = "3 5 4\n0, 2 0:1 3:0.5\n 1:2\n1\n"
LIBSVM = "0,2 1:1 4:0.5\n 2:2 # a comment\n1 3:1e-1\n"
BIOASQ = """{"articles":[
{"abstractText":"Café one","meshMajor":["B","A é"],"pmid":"1"},
{"meshMajor":["B"],"abstractText":"Two ] }"}
]}
"""


def npz(**arrays):
    file = io.BytesIO()
    np.savez(file, **arrays)
    return file.getvalue()


def csr_parts(name, matrix):
    matrix = sparse.csr_matrix(matrix)
    return {
        f"{name}_{part}": np.asarray(getattr(matrix, part)) for part in ("data", "indices", "indptr", "shape")
    }


def dense(matrix):
    return matrix.toarray() if sparse.issparse(matrix) else matrix


def assert_holds(data, X, Y):
    np.testing.assert_array_equal(dense(data.X), np.array(X, np.float32), strict=True)
    assert data.Y.format == "csr"
    assert np.array_equal(data.Y.toarray(), Y)
    assert (len(data.feature_names), len(data.label_names)) == (data.X.shape[1], data.Y.shape[1])


def noted(data, words):
    return any(words in note for note in data.notes)
