from ._functions import macro_f1 as macro_f1
from ._functions import metric as metric
from ._functions import micro_f1 as micro_f1
from ._functions import precision_at_k as precision_at_k
