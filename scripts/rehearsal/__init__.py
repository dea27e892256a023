"""`make rehearsal`: the paper suite on generated files, in the forms that the real hosts serve."""
